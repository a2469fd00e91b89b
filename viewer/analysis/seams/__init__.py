"""Finding the breaks that come from how a world was cut up. docs/reference/seams.md explains the method."""

from viewer.analysis.seams.finding import Evidence, Finding, Scan, SeamSeverity
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.scanning import scan

__all__ = ["Evidence", "Finding", "Scan", "SeamKind", "SeamSeverity", "scan"]
