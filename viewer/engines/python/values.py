"""Whatever a program passes as a layer's values, checked and copied into the arrays that worlds hold."""

import colorsys
import re
import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import NO_CATEGORY, Kind, Layer, Rgb, Role
from viewer.core.problems import InputError, did_you_mean
from viewer.engines.roles import role_of

IdNames = Sequence[str] | Mapping[Any, str] | type[Enum]
"""A list that the ids index, a dict by id, or an enum whose values are the ids. It may be empty."""
Categories = Mapping[str, IdNames]
"""For each layer of ids, their names."""

DEFAULT_LAYER = "height"
MAX_CATEGORIES = 4096
_ID_NAME = re.compile(r"(^|[\W_])(biome|block|material|id)s?([\W_]?(id|index|map|type)s?)?$", re.IGNORECASE)
_GOLDEN_TURN = 0.381966  # between hues, so that no two neighbours in the list look alike
_SHADES = ((0.55, 0.85), (0.7, 0.6), (0.35, 0.72))  # saturation and brightness


def named_arrays(given: object, what: str) -> dict[str, NDArray[Any]]:
    """Return two-dimensional arrays by layer name. `what` names their origin in errors."""
    named = given if isinstance(given, Mapping) else {DEFAULT_LAYER: given}
    if not named:
        raise InputError(f"{what} has no layers")
    arrays = {}
    for name, values in named.items():
        if not (name and isinstance(name, str)):
            raise InputError(f"{what} has a layer called {name!r}, but a layer's name must be a text")
        try:
            array = np.asanyarray(values)
        except ValueError as error:
            raise InputError(f"{what} has rows of different lengths in {name!r}", detail=str(error)) from None
        if array.ndim != 2 or not array.size:
            found = f"the shape {array.shape}" if array.ndim else f"a {type(values).__name__}"
            raise InputError(f"{what} must give {name!r} as a 2D array [z, x], but gives {found}")
        arrays[name] = np.array(values, object) if _loses_ids(values, array) else array
    return arrays


def _loses_ids(values: Any, array: NDArray[Any]) -> bool:
    """Whether NumPy has made numbers of a nested list's enums, or texts of its enums and NaNs."""
    if not isinstance(values, list | tuple) or not isinstance(values[0], list | tuple):
        return False
    kinds = {kind for row in values for kind in map(type, row)}
    return array.dtype.kind in "SU" or any(issubclass(kind, Enum) for kind in kinds)


class LayerReader:
    """Converts one layer's arrays. Its first array decides whether it holds numbers or categories.

    Categories are numbered as they turn up, so `layer` may gain some with each array.
    """

    def __init__(self, name: str, first: NDArray[Any], names: IdNames | None) -> None:
        self._titles = {} if names is None else _titles_by_id(name, names)
        self._indexes: dict[str, int] = {}
        self.layer = Layer(name, "", has_gaps=True)
        has_ids = first.dtype.kind in "iu" and _ID_NAME.search(name)
        if names is not None or has_ids or not _holds_numbers(first):
            self.layer = replace(self.layer, kind=Kind.CATEGORY)
            self._number(self._titles)
        elif first.dtype.kind == "b":
            self.layer = replace(self.layer, kind=Kind.MASK, value_range=(0.0, 1.0))
        elif role_of(self.layer) is Role.HEIGHT:
            self.layer = replace(self.layer, kind=Kind.HEIGHT)

    def read(self, array: NDArray[Any], what: str) -> NDArray[Any]:
        """Return a copy as floats or as category indexes. What is masked, None or NaN has no value."""
        name, data, hidden = self.layer.name, np.asarray(array), np.ma.getmaskarray(array)
        if data.dtype.kind not in "biufOSUT":
            raise InputError(f"{what} gives {name!r} as {data.dtype}, which is neither real numbers nor ids")
        if self.layer.kind is Kind.CATEGORY:
            indexes = np.full(data.shape, NO_CATEGORY, np.int16)
            indexes[~hidden] = self._index(data[~hidden])
            return indexes
        if not _holds_numbers(array):
            raise InputError(f"{what} gives {name!r} as ids, but it began as a layer of numbers")
        numbers = np.full(data.shape, np.nan, np.float32 if np.can_cast(data.dtype, np.float32) else float)
        numbers[~hidden] = data[~hidden]
        return numbers

    def _index(self, ids: NDArray[Any]) -> NDArray[np.int16]:
        if ids.dtype.kind == "O":  # which may not be sortable
            places: dict[Hashable, int] = {}
            try:
                inverse = np.array([places.setdefault(each, len(places)) for each in ids], np.intp)
            except TypeError:
                raise InputError(f"the layer {self.layer.name!r} must hold one id for each block") from None
            return self._number(places)[inverse]
        distinct, inverse = np.unique(ids, return_inverse=True)
        return self._number(distinct.tolist())[inverse]

    def _number(self, ids: Iterable[Any]) -> NDArray[np.int16]:
        """Return each id's index, and add those that are new to the layer."""
        texts = [None if each is None or each != each else self._text(each) for each in ids]
        if new := [text for text in dict.fromkeys(texts) if text is not None and text not in self._indexes]:
            known = (*self._indexes, *new)
            if len(known) > MAX_CATEGORIES:
                raise InputError(
                    f"the layer {self.layer.name!r} has more than {MAX_CATEGORIES:,} different ids; "
                    "if they are amounts, give them as floats"
                )
            self._indexes = {text: index for index, text in enumerate(known)}
            colors = tuple(map(_color, range(len(known))))
            self.layer = replace(self.layer, categories=known, category_colors=colors)
        return np.array([NO_CATEGORY if text is None else self._indexes[text] for text in texts], np.int16)

    def _text(self, id: Any) -> str:
        if id in self._titles:
            id = self._titles[id]
        if isinstance(id, Enum):
            return id.name
        return id.decode(errors="replace") if isinstance(id, bytes) else str(id)


def readers_for(first: Mapping[str, NDArray[Any]], categories: Categories | None) -> dict[str, LayerReader]:
    """Return a reader for each layer, given its first array."""
    categories = {} if categories is None else categories
    if not isinstance(categories, Mapping):
        raise InputError(f"categories must be a dict by layer, such as {{{next(iter(first))!r}: [...]}}")
    for name in categories.keys() - first.keys():
        raise InputError(f"categories are given for {name!r}, which is no layer{did_you_mean(name, first)}")
    return {name: LayerReader(name, array, categories.get(name)) for name, array in first.items()}


def _titles_by_id(layer: str, names: object) -> dict[Any, Any]:
    if isinstance(names, Mapping):
        return dict(names)
    if isinstance(names, type) and issubclass(names, Enum):
        return {member.value: member for member in names}
    if isinstance(names, str | bytes | Set) or not isinstance(names, Iterable):  # a set has no order
        raise InputError(
            f"the categories of {layer!r} must be a list of names, a dict by id or an enum, "
            f"not {reprlib.repr(names)}"
        )
    return dict(enumerate(names))


def _holds_numbers(array: NDArray[Any]) -> bool:
    if array.dtype.kind != "O":
        return array.dtype.kind not in "SUT"
    items = np.ma.compressed(array)
    return all(each is None or (isinstance(each, Real) and not isinstance(each, Enum)) for each in items)


def _color(index: int) -> Rgb:
    red, green, blue = colorsys.hsv_to_rgb((0.3 + index * _GOLDEN_TURN) % 1, *_SHADES[index % len(_SHADES)])
    return round(red * 255), round(green * 255), round(blue * 255)
