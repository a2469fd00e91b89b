"""What a diagnosis says, as values, tables and JSON."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from viewer.core.formatting import counted
from viewer.core.problems import Problem
from viewer.core.table import Table
from viewer.engines.minecraft.climate.model import AXES, SCALE, Integers
from viewer.engines.minecraft.mods.formatting import LEAST_SHARE, change_text, share_text, some


class ConflictKind(StrEnum):
    """What can be wrong with a biome list."""

    REPLACED = "replaced list"
    OVERLAP = "overlap"
    GAP = "gap"
    NEVER_WINS = "never wins"
    SPECKS = "specks"


@dataclass(frozen=True, eq=False)
class Conflict:
    """One finding about a biome list, and where it shows."""

    kind: ConflictKind
    text: str
    biomes: tuple[str, ...] = ()
    packs: tuple[str, ...] = ()
    share: float = 0.0
    """The share of the surface that it affects."""
    place: tuple[int, int] | None = None
    """A block where it shows, or else the one with the most similar climate."""
    box: Integers | None = None
    """A part of climate space where it shows."""

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "text": self.text,
            "biomes": self.biomes,
            "packs": self.packs,
            "share": self.share,
            "place": self.place and dict(zip("xz", map(str, self.place), strict=True)),
            "box": None if self.box is None else dict(zip(AXES, (self.box / SCALE).tolist(), strict=True)),
        }


@dataclass(frozen=True)
class Diagnosis:
    """All that was found in one world's biome list, and what was not examined."""

    findings: tuple[Conflict, ...]
    information: tuple[Conflict, ...]
    """What vanilla has too, and what was found to be in order."""
    contested: float
    areas: dict[str, tuple[float, float]]
    """By biome: its share of the surface in vanilla, and now."""
    places: dict[str, tuple[int, int]]
    """By biome: a block near the origin that has it."""
    samples: int
    unread: tuple[Problem, ...] = ()
    gaps_cut_short: bool = False
    """Whether the search for gaps at the surface stopped before its end."""

    @property
    def omissions(self) -> list[str]:
        """A short phrase for each part that was not examined."""
        files = [problem.shared().file for problem in self.unread]
        unread = f"{some(files)} {'was' if len(files) == 1 else 'were'} not read"
        return [unread] * bool(files) + ["the search for gaps was cut short"] * self.gaps_cut_short

    @property
    def passed(self) -> bool:
        return not (self.findings or self.omissions)

    @property
    def verdict(self) -> str:
        """The result in one line. It says "No conflicts" only if nothing was found or left out."""
        count = "No conflicts" if self.passed else counted(len(self.findings), "finding")
        contested = f"{share_text(self.contested)} of the map is contested."
        if self.omissions:
            return (
                f"Not everything was examined: {'; '.join(self.omissions)}. In the rest, {count}; {contested}"
            )
        return f"{count}; {contested}"

    def tables(self) -> list[Table]:
        rows = [
            (str(number), each.kind, share_text(each.share), " ".join(map(str, each.place or ())), each.text)
            for number, each in enumerate(self.findings, 1)
        ]
        findings = Table("Findings", ("#", "Kind", "Of the map", "At x z", "What"), tuple(rows))
        facts = Table(
            "Information", ("Kind", "What"), tuple((each.kind, each.text) for each in self.information)
        )
        parts = tuple((each.shared().file, each.cause) for each in self.unread)
        unread = Table("Not read", ("Part", "Why"), parts)
        return [table for table in (unread, findings, self.area_table(), facts) if table.rows]

    def changes(self) -> list[str]:
        """The biomes that come, go, or change their area measurably, the greatest change first."""
        sizes = {
            biome: abs(now - before)
            for biome, (before, now) in self.areas.items()
            if abs(now - before) >= LEAST_SHARE or bool(now) != bool(before)
        }
        return sorted(sizes, key=lambda biome: -sizes[biome])

    def area_table(self) -> Table:
        rows = []
        for biome in self.changes():
            before, now = self.areas[biome]
            rows.append((biome, share_text(before), share_text(now), change_text(now - before)))
        note = (
            f"Shares of the surface, at {self.samples:,} places. "
            f"The other biomes keep their area, within {LEAST_SHARE:.2%} of the map."
        )
        return Table("Area against vanilla", ("Biome", "Vanilla", "Now", "Change"), tuple(rows), note)

    def to_json(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "verdict": self.verdict,
            "omissions": self.omissions,
            "unread": [{"file": each.file, "cause": each.cause} for each in self.unread],
            "contested": self.contested,
            "samples": self.samples,
            "findings": [each.to_json() for each in self.findings],
            "information": [each.to_json() for each in self.information],
            "areas": {biome: {"vanilla": before, "now": now} for biome, (before, now) in self.areas.items()},
        }
