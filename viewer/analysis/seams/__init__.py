"""Finding the breaks that come from how a world was cut up. docs/reference/seams.md describes the results.

One pass (`survey`) reads each layer at its own cell size, in patches. It keeps a few numbers for each line
between two rows or columns, the straight runs of jumps, and the chains of sharp jumps in any direction.
`judging` tests those. Only borders that prove faulty are sampled again, so that `kinds` can name the fault.
The gaps between tiles are not read, and the separate pieces of a layer are judged together.

Differences below about 5 parts in 10 million of the value are ignored, and in a pack those below 1e-9. Packs
are not searched for tears, cuts or uneven pitches, because their noise is the engine's own.
"""

from viewer.analysis.seams.finding import Evidence, Finding, Scan, SeamSeverity
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.scanning import scan

__all__ = ["Evidence", "Finding", "Scan", "SeamKind", "SeamSeverity", "scan"]
