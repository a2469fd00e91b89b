"""A world whose layers are expression graphs."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from viewer.compute.evaluate import Program, exact_integers, program
from viewer.compute.graph import Node, at_y
from viewer.core.layer import NO_CATEGORY, Kind, Layer
from viewer.core.problems import InputError, Problem
from viewer.core.world import Samples, World

_SPREAD = range(-500_000, 500_000, 15_731)  # a prime step, which no noise shares


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class GraphWorld(World):
    """A world that computes its layers from expression graphs."""

    nodes: Mapping[str, Node]
    """By layer name. A categorical layer's node gives an index, or NaN."""
    surface: Node
    """The whole y at which layers that use y are taken when none is asked for."""
    y_limits: range
    """The y that may be asked for."""
    faults: tuple[tuple[Node, Problem], ...] = ()
    """Each problem, after the truth node that says where it occurs."""

    def faults_at(self, x: int, z: int, y: int | None = None) -> list[Problem]:
        if not self.faults or not self.bounds.contains(x, z):
            return []
        holds = self._program((where for where, _ in self.faults), y).at_points([x], [z], y or 0)[:, 0]
        return list(dict.fromkeys(self.faults[index][1] for index in np.flatnonzero(holds == 1)))

    def common_faults(self) -> list[Problem]:
        if not self.faults:
            return []
        holds = self._program((where for where, _ in self.faults), None).on_grid(_SPREAD, _SPREAD) == 1
        found: dict[Problem, Problem] = {}
        for (_, problem), where in zip(self.faults, holds, strict=True):
            if where.any():
                z, x = (_SPREAD[index] for index in divmod(int(where.argmax()), len(_SPREAD)))
                found.setdefault(problem, replace(problem, cause=f"{problem.cause}, as at x {x}, z {z}"))
        return list(found.values())

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        if not layers:
            return {}
        dtype = np.float64 if precise else np.float32
        columns = _within(xs, self.bounds.x, self.bounds.width)
        rows = _within(zs, self.bounds.z, self.bounds.height)
        if xs[columns] == xs and zs[rows] == zs:
            return as_samples(layers, self._on_grid(layers, xs, zs, y, dtype))
        values = np.full((len(layers), len(zs), len(xs)), np.nan, dtype)
        if xs[columns] and zs[rows]:
            values[:, rows, columns] = self._on_grid(layers, xs[columns], zs[rows], y, dtype)
        return as_samples(layers, values)

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        if not layers:
            return {}
        program = self._program(self._nodes_of(layers, y), y)
        columns, rows, area = exact_integers(xs), exact_integers(zs), self.bounds
        inside = (columns >= area.x) & (columns < area.x + area.width)
        inside &= (rows >= area.z) & (rows < area.z + area.height)
        values = np.full((len(layers), len(xs)), np.nan)
        values[:, inside] = program.at_points(columns[inside], rows[inside], y or 0)
        return as_samples(layers, values)

    def _on_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, dtype: DTypeLike
    ) -> NDArray[Any]:
        """Evaluates blocks inside the bounds, into an array [layer, z, x]."""
        return self._program(self._nodes_of(layers, y), y).on_grid(xs, zs, y or 0, dtype)

    def _nodes_of(self, layers: Sequence[Layer], y: int | None) -> list[Node]:
        return [self.nodes[layer.name] for layer in layers]

    def _program(self, nodes: Iterable[Node], y: int | None) -> Program:
        if y is None:
            return program(tuple(at_y(self.surface, node) for node in nodes))
        if y not in self.y_limits:
            first, last = self.y_limits[0], self.y_limits[-1]
            raise InputError(f"y is outside {self.name}, which reaches from {first:.6g} to {last:.6g}")
        return program(tuple(nodes))


def layer_digest(node: Node, surface: Node, categories: Sequence[str] = ()) -> str:
    """A hash of all that a layer's values depend on. For one that uses y, that includes the surface."""
    if not node.uses_y and not categories:
        return node.digest.hex()
    content = node.digest + (surface.digest if node.uses_y else b"") + b"%a" % (tuple(categories),)
    return blake2b(content, digest_size=16).hexdigest()


def _within(blocks: range, start: int, size: int) -> slice:
    return slice(bisect_left(blocks, start), bisect_left(blocks, start + size))


def as_samples(layers: Sequence[Layer], values: NDArray[Any]) -> Samples:
    return {
        layer.name: _as_indexes(array) if layer.kind is Kind.CATEGORY else array
        for layer, array in zip(layers, values, strict=True)
    }


def _as_indexes(values: NDArray[Any]) -> NDArray[np.int16]:
    with np.errstate(invalid="ignore"):
        indexes = values.astype(np.int16)
    indexes[np.isnan(values)] = NO_CATEGORY
    return indexes
