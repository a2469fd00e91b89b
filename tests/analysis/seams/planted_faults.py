"""Each kind of seam, made by the mistake that makes it in an engine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import ndimage

from tests.analysis.seams.fields import Array, ArrayWorld, array_world, finish, ground
from viewer.analysis.seams import SeamKind


@dataclass(frozen=True)
class Engine:
    """Generates a square of chunks about the origin. Each method is one way of getting that wrong."""

    make: str
    style: str
    size: int
    pitch: int
    seed: int
    late: bool = False
    """Whether the fault acts on finished values, rather than before they are rounded or clamped."""

    @property
    def origin(self) -> int:
        return -(self.size // 2 // self.pitch) * self.pitch

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, 0])

    @cached_property
    def source(self) -> Array:
        """The true ground, with room for a stride that is too long."""
        return self._ground(1)

    @cached_property
    def older(self) -> Array:
        """What another version of the generator makes."""
        return self._ground(2)[: self.size, : self.size]

    @property
    def field(self) -> Array:
        return self.source[: self.size, : self.size]

    def world(self, values: Array) -> ArrayWorld:
        return array_world(values, self.origin, self.origin)

    def finish(self, field: Array) -> Array:
        return field if self.late else finish(self.style)(field)

    def clean(self) -> Array:
        return self.finish(self.field)

    def clean_shading(self) -> Array:
        return _shade(self.clean())

    def normalised(self) -> Array:
        return self.finish(
            self._by_chunk(self.field, lambda chunk: 4 * (chunk - chunk.min()) / (np.ptp(chunk) or 1) - 2)
        )

    def offset(self, size: float = 0.25) -> Array:
        """Each chunk is raised by its own random amount, of this standard deviation."""
        return self.finish(self._by_chunk(self.field, lambda chunk: chunk + self.rng.normal(0, size)))

    def repeated(self) -> Array:
        z, x = np.unravel_index(
            np.abs(self.field[: -self.pitch, : -self.pitch]).argmin(), (self.size - self.pitch,) * 2
        )
        return self.finish(self.field[np.ix_(z + self._local, x + self._local)])

    def transposed(self) -> Array:
        whole = self.size // self.pitch * self.pitch
        return self.finish(self._by_chunk(self.field[:whole, :whole], np.transpose))

    def duplicated(self) -> Array:
        return self._read(self._chunk * (self.pitch - 1) + self._local)

    def skipped(self) -> Array:
        return self._read(self._chunk * (self.pitch + 1) + self._local)

    def wrapped(self) -> Array:
        return self._read(self._chunk * self.pitch + self._local % (self.pitch - 1))

    def blurred_alone(self) -> Array:
        width = self.rng.uniform(1, 2.5)
        return self.finish(
            self._by_chunk(self.field, lambda chunk: ndimage.gaussian_filter(chunk, width, mode="nearest"))
        )

    def shaded_alone(self) -> Array:
        return self._by_chunk(self.clean(), _shade)

    def interpolated(self) -> Array:
        at = np.arange(self.size) / self.pitch
        lattice = self.source[:: self.pitch, :: self.pitch]
        return self.finish(ndimage.map_coordinates(lattice, np.meshgrid(at, at, indexing="ij"), order=1))

    def truncated(self) -> Array:
        """The chunk comes from a division that rounds toward zero, and the place within it from a mask."""
        blocks = self.origin + np.arange(self.size)
        return self._read(
            np.trunc(blocks / self.pitch).astype(int) * self.pitch + blocks % self.pitch - self.origin
        )

    def mirrored(self) -> Array:
        return self._read(np.abs(self.origin + np.arange(self.size)))

    def in_float32(self) -> Array:
        far = 2 ** int(self.rng.integers(25, 28)) - self.size // 2
        return self._read(np.maximum((far + np.arange(self.size)).astype(np.float32).astype(int) - far, 0))

    def walled(self) -> Array:
        """Chunks beyond a slanting line are old."""
        centres = (self._chunk + 0.5) * self.pitch - self.size * self.rng.uniform(0.35, 0.65)
        angle = self.rng.uniform(0, 2 * np.pi)
        old = np.cos(angle) * centres + np.sin(angle) * centres[:, None] > 0
        return self.finish(np.where(old, self.older, self.field))

    def stale(self) -> Array:
        """One inner chunk is old. It is drawn again until at least half of its rim changes."""
        while True:
            z, x = self.rng.integers(1, self.size // self.pitch - 1, 2) * self.pitch
            old_z, old_x = self.rng.integers(0, self.size - self.pitch, 2)
            values, chunk = self.clean().copy(), np.s_[z : z + self.pitch, x : x + self.pitch]
            old = self.finish(self.older[old_z : old_z + self.pitch, old_x : old_x + self.pitch])
            changed = old != values[chunk]
            if np.mean([changed[0], changed[-1], changed[:, 0], changed[:, -1]]) >= 0.5:
                values[chunk] = old
                return values

    def clipped(self) -> Array:
        """A hill near a border is raised only in the chunk that holds its centre, where that shows."""
        while True:
            radius = self.rng.uniform(6, self.pitch / 2)
            row, column = self.rng.integers(1, self.size // self.pitch - 1, 2)
            z, x = (row + 0.5) * self.pitch, (column + 1) * self.pitch - self.rng.uniform(0.1, 0.4) * radius
            rows, columns = np.ogrid[: self.size, : self.size]
            hill = self.rng.uniform(1, 2) * np.maximum(
                1 - ((rows - z) ** 2 + (columns - x) ** 2) / radius**2, 0
            )
            values = self.finish(self.field + hill * (self._chunk == column))
            if (values != self.clean())[:, (column + 1) * self.pitch - 1].sum() >= radius:
                return values.T.copy() if self.rng.random() < 0.5 else values

    def cracked(self, unwritten: float) -> Array:
        """Each chunk stops one sample short, and leaves what its buffer held."""
        last = self._local == self.pitch - 1
        return np.where(last | last[:, None], unwritten, self.clean())

    @property
    def _chunk(self) -> Array:
        return np.arange(self.size) // self.pitch

    @property
    def _local(self) -> Array:
        return np.arange(self.size) % self.pitch

    def _ground(self, version: int) -> Array:
        size = self.size + self.size // self.pitch + self.pitch + 16
        rng = np.random.default_rng([self.seed, version])
        # Where a lattice of value noise lies on the borders, the ground is level there and hides most faults.
        skip = int(rng.integers(1, 16))
        field = ground(self.make, self.style == "rough", size + skip, rng)[skip:, skip:]
        if self.late:
            field = finish(self.style)(field)
        return (field - field.mean()) / field.std()

    def _read(self, indexes: Array) -> Array:
        return self.finish(self.source[np.ix_(indexes, indexes)])

    def _by_chunk(self, field: Array, change: Callable[[Array], Array]) -> Array:
        starts = range(0, len(field), self.pitch)
        return np.block(
            [[change(field[z : z + self.pitch, x : x + self.pitch]) for x in starts] for z in starts]
        )


def _shade(heights: Array) -> Array:
    """Lit from the north-west, with the samples beyond the edge clamped to it."""
    padded = np.pad(heights, 1, mode="edge")
    east, south = (padded[1:-1, 2:] - padded[1:-1, :-2]) / 2, (padded[2:, 1:-1] - padded[:-2, 1:-1]) / 2
    return (1 + 0.6 * east + 0.5 * south) / np.sqrt(1 + 0.1 * (east**2 + south**2))


FAULTS: dict[str, tuple[SeamKind, Callable[[Engine], Array]]] = {
    "step: own range": (SeamKind.STEP, Engine.normalised),
    "step: own offset": (SeamKind.STEP, Engine.offset),
    "repeat": (SeamKind.REPEAT, Engine.repeated),
    "transposed": (SeamKind.TRANSPOSED, Engine.transposed),
    "duplicated edge": (SeamKind.DUPLICATED_EDGE, Engine.duplicated),
    "skipped edge": (SeamKind.SKIPPED_EDGE, Engine.skipped),
    "wrapped edge": (SeamKind.WRAPPED_EDGE, Engine.wrapped),
    "missing halo": (SeamKind.MISSING_HALO, Engine.blurred_alone),
    "missing halo in normals": (SeamKind.MISSING_HALO_IN_NORMALS, Engine.shaded_alone),
    "crease": (SeamKind.CREASE, Engine.interpolated),
    "sign break: truncation": (SeamKind.SIGN_BREAK, Engine.truncated),
    "sign break: mirror": (SeamKind.SIGN_BREAK, Engine.mirrored),
    "precision loss": (SeamKind.PRECISION_LOSS, Engine.in_float32),
    "wall: staircase": (SeamKind.WALL, Engine.walled),
    "wall: one stale chunk": (SeamKind.WALL, Engine.stale),
    "clipped feature": (SeamKind.CLIPPED_FEATURE, Engine.clipped),
    "crack: no data": (SeamKind.CRACK, partial(Engine.cracked, unwritten=np.nan)),
    "crack: zeros": (SeamKind.CRACK, partial(Engine.cracked, unwritten=0)),
}
