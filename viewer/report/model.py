"""A report as one value. It is also what is stored in a report's file, beside the pictures."""

from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b
from typing import Annotated, Literal

from pydantic import Field

from viewer.core.formatting import in_words
from viewer.core.grid import Area
from viewer.core.problems import InputError
from viewer.core.stored import ExactInteger, Items
from viewer.core.table import Table
from viewer.render.marks import Mark
from viewer.render.recipe import Recipe

MAX_ENTRIES = 500
MAX_ISSUES = 10_000
MAX_SHOT_PIXELS = 1 << 25
MAX_REPORT_BYTES = 512 << 20
MAX_MANIFEST_BYTES = 32 << 20
_MAX_PIXELS = 1 << 31  # of all shots together

ImageStore = dict[str, bytes]
"""PNG files, by `picture_name`."""
PictureName = Annotated[str, Field(pattern=r"^[0-9a-f]{16}\.png$")]


def picture_name(content: bytes) -> str:
    """Name a picture by its content, so that a report never replaces a picture of an earlier one."""
    return f"{blake2b(content, digest_size=8).hexdigest()}.png"


class Topic(StrEnum):
    """The kind of an issue."""

    ERROR = "error"
    SEAM = "seam"
    TARGET = "missed target"
    UNEXAMINED = "unexamined part"
    WARNING = "warning"


class Status(StrEnum):
    """What a recheck found had become of an issue."""

    UNSOUGHT = "not checked before"
    NEW = "new"
    STILL = "still there"
    UNCHECKED = "not checked"
    INTENDED = "intended"
    FIXED = "fixed"


@dataclass(frozen=True)
class Seam:
    """Enough of a finding to look for it again."""

    layer: str
    crease: bool
    grid: str
    """As `parse_grid` reads it, without a name. Empty if the seam lies on no grid."""
    place: tuple[ExactInteger, ExactInteger]
    extent: tuple[ExactInteger, ExactInteger, ExactInteger, ExactInteger] | None
    """x, z, width and height. None for a whole grid."""

    def is_like(self, other: "Seam") -> bool:
        """Whether both are one fault. Its kind, size and worst spot may change as the pack does."""
        if (self.layer, self.crease) != (other.layer, other.crease):
            return False
        if self.extent and other.extent:
            return Area(*self.extent).intersection(Area(*other.extent)) is not None
        return self.grid == other.grid


@dataclass(frozen=True)
class Issue:
    """One thing that is wrong."""

    topic: Topic
    text: str
    key: str = ""
    """What tells it from the others of its topic, in any version of the pack. Seams have `seam` for that."""
    seam: Seam | None = None
    cause: str = ""
    status: Status | None = None
    remark: str = ""
    """What a recheck has to add, such as the earlier figure."""
    severity: str = ""
    """How much a seam stands out, such as "glaring"."""
    files: Items[str] = ()
    """The files that a seam lies in, the likeliest culprit first. Their names are relative to the world."""

    @property
    def is_open(self) -> bool:
        return self.status not in (Status.FIXED, Status.INTENDED)

    def is_like(self, other: "Issue") -> bool:
        if self.seam and other.seam:
            return self.seam.is_like(other.seam)
        return (self.topic, self.key) == (other.topic, other.key)


@dataclass(frozen=True)
class Line:
    """The layer and the line that a profile plots."""

    layer: str
    start: tuple[ExactInteger, ExactInteger]
    end: tuple[ExactInteger, ExactInteger]


@dataclass(frozen=True)
class Figure:
    """A shot, which has a recipe, or a profile, which has a line."""

    picture: PictureName
    caption: str = ""
    recipe: Recipe | None = None
    line: Line | None = None
    arguments: Items[str] = ()
    """Those of `seamscope render` that draw the shot, if any do without its recipe."""
    is_locator: bool = False
    """Whether it is the small map that shows where a seam lies."""

    @property
    def pixel_count(self) -> int:
        return self.recipe.width * self.recipe.height if self.recipe else 0


Figures = Annotated[Items[Figure], Field(max_length=16)]


@dataclass(frozen=True)
class Entry:
    """One section of a report: a title, the author's note, and its figures and tables."""

    title: str
    note: str = ""
    figures: Figures = ()
    tables: Items[Table] = ()
    issue: Issue | None = None
    before: Figures = ()
    """After a recheck, the earlier form of each figure."""
    remark: str = ""
    """The viewer's own words, as `note` is the user's."""
    raster: str = ""
    """Where the raster that it shows lies. A recipe does not say, if the files do."""

    @property
    def recipes(self) -> list[Recipe]:
        return [figure.recipe for figure in self.figures if figure.recipe]

    @property
    def marks(self) -> list[Mark]:
        """The labelled notes that the author drew. Those on a seam's pictures are the viewer's own."""
        notes = () if self.issue else (mark for each in self.recipes for mark in each.view.notes)
        return [mark for mark in dict.fromkeys(notes) if mark.label and not mark.automatic]

    @property
    def words(self) -> list[str]:
        """What the author wrote, in the note and on the map, each on one line."""
        labels = dict.fromkeys(f"{mark.shape.capitalize()}: “{mark.label}”" for mark in self.marks)
        return list(filter(None, (" ".join(text.split()) for text in (self.note, *labels))))

    @property
    def pictures(self) -> list[str]:
        return [figure.picture for figure in (*self.before, *self.figures)]


@dataclass(frozen=True, kw_only=True)
class Report:
    """A whole report, without the bytes of its pictures."""

    version: Literal[1] = 1
    title: str
    """The author's. Without one, `heading` names the worlds."""
    made: str
    """The date."""
    subject: Recipe
    """Names the world that it is about."""
    overview: Entry | None = None
    """The picture of the first page, on which findings carry the numbers of their entries."""
    entries: Items[Entry] = ()
    issues: Items[Issue] = ()
    """All of them, those of the entries too."""
    checked: str = ""
    """What was examined, if the whole world was."""
    verdict: str = ""
    """The result of that examination, as `seamscope check` gives it."""
    tables: Items[Table] = ()
    """The figures of that examination."""
    since: str = ""
    """For a recheck, a sentence on the earlier report."""
    reading: Items[str] = ()
    """The reader's notes on how it took the world's files, where that is not plain."""

    def __post_init__(self) -> None:
        if len(self.entries) > MAX_ENTRIES or len(self.issues) > MAX_ISSUES:
            raise InputError(f"a report may have {MAX_ENTRIES} entries and {MAX_ISSUES:,} findings")
        sizes = [figure.pixel_count for entry in self.all_entries for figure in entry.figures]
        if max(sizes, default=0) > MAX_SHOT_PIXELS or sum(sizes) > _MAX_PIXELS:
            raise InputError(f"a shot may have {MAX_SHOT_PIXELS:,} pixels, and a report {_MAX_PIXELS:,}")

    @property
    def all_entries(self) -> list[Entry]:
        """The overview, if there is one, and then the entries."""
        return [*filter(None, [self.overview]), *self.entries]

    @property
    def recipes(self) -> list[Recipe]:
        """Its subject, and then those of its shots."""
        return [self.subject, *(recipe for entry in self.all_entries for recipe in entry.recipes)]

    @property
    def heading(self) -> str:
        if self.since:
            return self.title or f"Recheck of {self.subject.world.name}"
        return self.title or f"Report on {in_words(list(dict.fromkeys(r.world.name for r in self.recipes)))}"

    @property
    def shots(self) -> list[tuple[str, Recipe]]:
        """The shots in order, each with its title. Shot 1 is the first."""
        return [
            (": ".join(filter(None, (entry.title, figure.caption))), figure.recipe)
            for entry in self.all_entries
            for figure in entry.figures
            if figure.recipe
        ]

    @property
    def pictures(self) -> list[str]:
        return list(dict.fromkeys(name for entry in self.all_entries for name in entry.pictures))
