"""One surveyed layer, as every search for seams receives it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import RULES, SeamKind
from viewer.analysis.seams.lines import LineSurvey
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.core.grid import Area, GridLevel

MOST_STRETCHES = 12
"""How many stretches of a seam are read to name and measure it."""


@dataclass(frozen=True)
class ScannedLayer:
    """A layer with its survey and its known grids. Searches add to its `notes` and `lattices`."""

    probe: Probe
    survey: LineSurvey
    levels: Sequence[GridLevel]
    discover: bool
    """Whether lines off the known grids are tested too."""
    notes: list[str] = field(default_factory=list)
    has_jpeg_blocks: bool = False
    lattices: list[GridLevel] = field(default_factory=list)
    """The discovered grids that proved to be a noise's lattice, so that no later search finds them again."""

    @property
    def corner(self) -> tuple[int, int]:
        """The map's north-west corner, from which its chunks usually start."""
        area = self.probe.world.extent or self.probe.world.bounds
        return area.x, area.z

    def finding(
        self,
        kind: SeamKind,
        level: GridLevel | None,
        stretches: Sequence[Stretch],
        extent: Area,
        edges: int,
        chance: float = 0.0,
        whole_grid: bool = False,
    ) -> Finding:
        """Measure a seam at the worst spot of its stretches."""
        return Finding(
            layer=self.probe.layer.name,
            kind=kind,
            level=level,
            extent=extent,
            whole_grid=whole_grid,
            edges=edges,
            confidence=1 - chance,
            evidence=Evidence.KNOWN_BORDER if level in self.levels else Evidence.DISCOVERED,
            categorical=self.probe.categorical,
            **self.probe.worst_spot(stretches, RULES[kind].shape)._asdict(),
        )
