"""What varies among file names, and which two of the varying numbers are a tile's place.

A name is cut into fields (numbers, dates and hashes) and the texts around them. Names with the same texts
have one pattern, in which each field is a column of values:

    Terrain_0_1_6bd92e60_splat_0        "Terrain_" 0 "_" 1 "_" 6bd92e60 "_splat_" 0
    Terrain_1_1_2a4527bf_splat_0        "Terrain_" 1 "_" 1 "_" 2a4527bf "_splat_" 0

The place is the pair of columns that is labelled like x and y, or else the nearby pair that varies most.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import combinations
from typing import NamedTuple

from viewer.engines.raster.formats import suffix_of


class Convention(Enum):
    """What a kind of name says about the way its two indexes grow."""

    XY = "x and y"
    """They are labelled x and y, so which is which is certain. Tools disagree on the way that y grows."""
    SOUTHWARD = "columns and rows"
    NORTHWARD = "east and north"
    UNLABELLED = "two numbers"
    ON_A_MAP = "map coordinates"
    """The files themselves say where they lie."""

    @property
    def order(self) -> str:
        return "east-north" if self is Convention.NORTHWARD else "east-south"

    @property
    def states(self) -> tuple[bool, bool]:
        """For each index, whether the names can be trusted for the way that it grows."""
        return self is not Convention.UNLABELLED, self not in (Convention.UNLABELLED, Convention.XY)


_LABELS = {
    **dict.fromkeys([("x", "y"), ("x", "z")], Convention.XY),
    **dict.fromkeys([("c", "r"), ("col", "row"), ("column", "row"), ("h", "v")], Convention.SOUTHWARD),
    **dict.fromkeys([("u", "v"), ("lon", "lat")], Convention.NORTHWARD),
}
_ALONE, _END = r"(?<![^\W_])", r"(?![^\W_])"
_DAY, _TIME = r"20[0-9]{2}-[01][0-9]-[0-3][0-9]", r"(?:[ _T-]+| at )[0-9]{1,2}(?:[.-]?[0-9]{2}){1,2}"
_DATE = rf"(?<![0-9])(?:{_DAY}(?:{_TIME})?|20[0-9]{{6}}[ _T-]+[0-9]{{6}})(?![0-9])"
_GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_HASH = rf"{_ALONE}(?![cC][0-9]+{_END})(?=[a-fA-F]*[0-9])(?=[0-9]*[a-fA-F])[0-9a-fA-F]{{6,}}{_END}"
# A dash is a minus sign after another separator or an axis's name, and otherwise only a separator.
_SIGN = rf"(?:(?:{_ALONE}|(?<=[xyzuvXYZUV])(?<![^\W\d_]{{2}})|(?<=[a-z][XYZ])|(?<=lon)|(?<=lat))-)?"
_DECIMAL = r"(?<![0-9.])[0-9]+\.[0-9]+(?!\.?[0-9])"
_FIELD = re.compile(rf"({_GUID}|{_DATE}|{_HASH}|{_SIGN}[0-9]+)")
_FIELD_WITH_DECIMALS = re.compile(rf"({_GUID}|{_DATE}|{_HASH}|{_SIGN}(?:{_DECIMAL}|[0-9]+))")
_DECIMALS = re.compile(f"{_DECIMAL}.*?{_DECIMAL}")
_COMMA_POSITION = re.compile(r"\((-?[0-9]+),([0-9]+, -?[0-9]+),([0-9]+, -?[0-9]+),([0-9]+)\)")
_NUMBER = re.compile(r"-?[0-9]{1,60}(\.[0-9]+)?")
_LABEL = re.compile(r"([A-Z]?[a-z]+|[A-Z]+)[ _=.-]?$")
_SEPARATOR = re.compile(r"[ _.,;/()\[\]-]+|x")
_DEGREES = re.compile(
    r"(?<![a-z])(?P<a>[nsew])(?P<m>[0-9]+)(?:_00)?[ _.-]?(?P<b>[nsew])(?P<n>[0-9]+)(?:_00)?"
    r"|(?<![0-9])(?P<m2>[0-9]+)(?P<a2>[nsew])[ _.-]?(?P<n2>[0-9]+)(?P<b2>[nsew])(?![a-z])",
    re.IGNORECASE,
)
_FIRST_UDIM, _UDIM_ROW = 1001, 10
_DEEPEST_ZOOM = 30


class SplitName(NamedTuple):
    """A file's name without its suffix. `texts` has one more item than `fields`, which lie between them."""

    file: str
    texts: list[str]
    fields: list[str]


@dataclass(frozen=True)
class NamePattern:
    """Names that differ only in their fields, and the fields that give each its place."""

    names: list[SplitName]
    columns: tuple[int, ...]
    """The fields that hold the first and the second index. A UDIM number holds both."""
    convention: Convention
    is_labelled: bool = False

    def place(self, name: SplitName) -> tuple[float, float]:
        if len(self.columns) == 1:
            return divmod(int(name.fields[self.columns[0]]) - _FIRST_UDIM, _UDIM_ROW)[::-1]
        first, second = (name.fields[column] for column in self.columns)
        return float(first) if "." in first else int(first), float(second) if "." in second else int(second)

    @property
    def zoom_column(self) -> int | None:
        """The field that is the z of z/x/y, if there is one."""
        labels = [_label(text) for text in self.names[0].texts[:-1]]
        column = next((n for n, label in enumerate(labels) if label in ("z", "zoom")), min(self.columns) - 1)
        if column < 0 or column in self.columns or len(self.columns) == 1:
            return None
        for name in self.names:
            zoom = (
                int(text) if (text := name.fields[column]).isdigit() and len(text) < 3 else _DEEPEST_ZOOM + 1
            )
            if zoom > _DEEPEST_ZOOM or not all(0 <= index < 2**zoom for index in self.place(name)):
                return None
        return column

    def around(self, name: SplitName, dropped: Iterable[int]) -> tuple[str, str]:
        """Return what a name says before its place and after it, without the `dropped` fields."""
        texts, fields, first = list(name.texts), list(name.fields), min(self.columns)
        for column in self.columns if self.is_labelled else ():
            label = _label(texts[column])
            texts[column] = re.sub(
                rf"{'x' if label.endswith('x') else label}[ _=.-]?$", "", texts[column], flags=re.I
            )
        for column in {
            *self.columns,
            *dropped,
            *(() if self.is_labelled else range(first, max(self.columns))),
        }:
            texts[column], fields[column] = texts[column].rstrip(" _.,;/([-"), ""
            texts[column + 1] = texts[column + 1].lstrip(")]")
        if _SEPARATOR.fullmatch(texts[max(self.columns)]):
            texts[max(self.columns)] = ""
        parts = [text + field for text, field in zip(texts, [*fields, ""], strict=True)]
        return "".join(parts[: first + 1]), "".join(parts[first + 1 :])


def find_patterns(files: Iterable[str]) -> Iterator[NamePattern]:
    """Yield each pattern among the names that has a place in it."""
    alike = defaultdict(list)
    for name in map(_split, files):
        alike["\0".join(name.texts).casefold()].append(name)
    for names in alike.values():
        columns = list(zip(*(name.fields for name in names), strict=True))
        numbers = {n: column for n, column in enumerate(columns) if all(map(_NUMBER.fullmatch, set(column)))}
        if pattern := _labelled(names, numbers) or _udim(names, numbers) or _unlabelled(names, numbers):
            yield pattern


def _split(file: str) -> SplitName:
    stem = _DEGREES.sub(_as_lon_lat, file[: -len(suffix_of(file))].replace("@2x", ""))
    stem = _COMMA_POSITION.sub(r"(\1.\2.\3.\4)", stem)  # as written in a locale with decimal commas
    parts = (_FIELD_WITH_DECIMALS if _DECIMALS.search(stem) else _FIELD).split(stem)
    return SplitName(file, parts[::2], parts[1::2])


def _as_lon_lat(found: re.Match[str]) -> str:
    """Rewrite N46W007 as lon=-007_lat=46, so that the names of all hemispheres have one pattern."""
    degrees = {}
    for side, number in ("a", "m"), ("b", "n"):
        letter = (found[side] or found[f"{side}2"]).lower()
        degrees["lat" if letter in "ns" else "lon"] = "-" * (letter in "sw") + (
            found[number] or found[f"{number}2"]
        )
    return "lon={lon}_lat={lat}".format(**degrees) if len(degrees) == 2 else found[0]


def _label(text: str) -> str:
    return found[1].lower() if (found := _LABEL.search(text)) else ""


def _count(numbers: Mapping[int, Sequence[str]], columns: Iterable[int]) -> int:
    """Count the different values that these columns have together."""
    return len(set(zip(*(numbers[column] for column in columns), strict=True)))


def _labelled(names: list[SplitName], numbers: Mapping[int, Sequence[str]]) -> NamePattern | None:
    labels = {_label(names[0].texts[column]): column for column in numbers}
    for label, column in list(labels.items()):
        if label.endswith("x") and labels.get("y") == column + 1:  # as in tilex3y4
            labels["x"] = column
    found = [
        NamePattern(names, (labels[first], labels[second]), convention, is_labelled=True)
        for (first, second), convention in _LABELS.items()
        if first in labels and second in labels
    ]
    return max(found, key=lambda pattern: _count(numbers, pattern.columns), default=None)


def _udim(names: list[SplitName], numbers: Mapping[int, Sequence[str]]) -> NamePattern | None:
    for column, values in numbers.items():
        is_apart = not any(
            other in numbers and _are_joined(names[0], column, other) for other in (column - 1, column + 1)
        )
        if (
            is_apart
            and all(re.fullmatch("1[0-9]{3}", value) for value in values)
            and "1001" <= min(values) < "1024"
        ):
            return NamePattern(names, (column,), Convention.NORTHWARD)
    return None


def _are_joined(name: SplitName, column: int, other: int) -> bool:
    """Whether only separators lie between two fields."""
    low, high = sorted((column, other))
    return all(_SEPARATOR.fullmatch(text) for text in name.texts[low + 1 : high + 1])


def _is_web_tile(pattern: NamePattern) -> bool:
    """Whether the place is the x and y of z/x/y."""
    zoom = pattern.zoom_column
    return zoom is not None and _are_joined(pattern.names[0], zoom, pattern.columns[0])


def _unlabelled(names: list[SplitName], numbers: Mapping[int, Sequence[str]]) -> NamePattern | None:
    name = names[0]
    pairs = [(a, b) for a, b in combinations(numbers, 2) if b - a <= 2 and _are_joined(name, a, b)]
    # The number that ends a word, as in map2_0_0, belongs to that word.
    pairs = [pair for pair in pairs if not name.texts[pair[0]][-1:].isalpha()] or pairs
    for first, last in pairs:
        if last - first == 2 and name.texts[first].endswith("(") and name.texts[last + 1].startswith(")"):
            return NamePattern(names, (first, last), Convention.NORTHWARD)  # a position in a game: (x, y, z)

    def rank(pair: tuple[int, int]) -> tuple[int, ...]:
        counts = [_count(numbers, [column]) for column in pair]
        # A serial number differs in every name, as an index does only in a single row.
        varying = sum(1 < count < len(names) for count in counts), sum(count > 1 for count in counts)
        is_web_tile = pair[1] - pair[0] == 1 and _is_web_tile(NamePattern(names, pair, Convention.UNLABELLED))
        return (
            is_web_tile and max(counts) > 1,
            *varying,
            pair[1] - pair[0] == 1,
            not name.texts[pair[0]][-1:].isalpha(),
            pair[1],
        )

    if not (pair := max(pairs, key=rank, default=None)):
        return None
    return NamePattern(
        names, pair, Convention.NORTHWARD if "." in name.fields[pair[0]] else Convention.UNLABELLED
    )
