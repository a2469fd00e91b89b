"""The names of a save's blocks, biomes and statuses, numbered as they turn up."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.paths import DATA
from viewer.engines.minecraft.saves.kernels.layout import AIR, BEDROCK, FINISHED, FLAG_BITS, GROUND, NameKind

MAX_NAMES = 30_000
"""Of each kind, so that an index fits 16 bits. Any more share the name `TOO_MANY`."""
TOO_MANY = "other"
_MAX_NAME_BYTES = 200
FINISHED_STATUSES = frozenset({"full", "fullchunk", "postprocessed", "populated"})


class ModIds(NamedTuple):
    """The numbers that Forge gave to the blocks and biomes of mods."""

    blocks: Mapping[int, str]
    biomes: Mapping[int, str]


class NameList:
    """A list of names that only grows, so that an index keeps its meaning. Any thread may use it."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._indexes: dict[str, int] = {}
        self._lock = Lock()

    def index(self, name: str) -> int:
        """Return a name's index, and add the name if it is new."""
        with self._lock:
            if name not in self._indexes and len(self.names) >= MAX_NAMES:
                name = TOO_MANY
            if name not in self._indexes:
                self._indexes[name] = len(self.names)
                self.names.append(name)
            return self._indexes[name]

    def renumbering(self, names: Iterable[str]) -> NDArray[np.int16]:
        """Return a table from indexes into other names to this list's. Its last entry keeps -1 as it is."""
        return np.array([*map(self.index, names), -1], np.int16)


class Vocabulary:
    """The names of one dimension, and the hash table through which the kernel finds them."""

    def __init__(self, mods: ModIds) -> None:
        self.blocks, self.biomes, self.statuses = NameList(), NameList(), NameList()
        self.table = np.zeros((1024, 2), np.int64)
        """Rows of a key and its entry. It is replaced when names are added, since a kernel may be reading."""
        self._mods, self._count, self._lock = mods, 0, Lock()

    def learn(self, unknown: Sequence[Sequence[int]], data: NDArray[np.uint8]) -> None:
        """Add the names that the kernel has listed as unknown while reading `data`."""
        rows = [(key, self._entry(NameKind(kind), what, data)) for key, kind, what in unknown]
        with self._lock:
            table, self._count = self.table.copy(), self._count + len(rows)
            if 2 * self._count > len(table):
                rows += table[table[:, 0] != 0].tolist()
                table = np.zeros((4 << self._count.bit_length(), 2), np.int64)
            for key, entry in rows:
                row = (key >> 32) % len(table)
                while table[row, 0] not in (0, key):
                    row = (row + 1) % len(table)
                table[row] = key, entry
            self.table = table

    def _entry(self, kind: NameKind, what: int, data: NDArray[np.uint8]) -> int:
        ground = _table("ground-blocks")
        match kind:
            case NameKind.BLOCK:
                name = _with_namespace(_text(data, what))
                is_ground = name in ground["ground"] or name.endswith(ground["ground_suffix"])
                return self._block(name, is_ground)
            case NameKind.BLOCK_NUMBER:
                return self._block(
                    self._block_name(*divmod(what, 16)), what // 16 in ground["ground_legacy_ids"]
                )
            case NameKind.BIOME:
                return self.biomes.index(_with_namespace(_text(data, what))) << FLAG_BITS
            case NameKind.BIOME_NUMBER:
                return self.biomes.index(self._biome_name(what)) << FLAG_BITS
            case NameKind.STATUS:
                name = _text(data, what).removeprefix("minecraft:")
            case NameKind.POPULATED:
                name = "populated" if what else "unpopulated"
        return self.statuses.index(name) << FLAG_BITS | FINISHED * (name in FINISHED_STATUSES)

    def _block(self, name: str, is_ground: bool) -> int:
        if name in _table("ground-blocks")["air"]:
            return -1 << FLAG_BITS | AIR
        return (
            self.blocks.index(name) << FLAG_BITS
            | GROUND * is_ground
            | BEDROCK * (name == "minecraft:bedrock")
        )

    def _block_name(self, number: int, meta: int) -> str:
        known = _table("legacy-blocks")
        name = known.get(f"{number}:{meta}") or known.get(str(number))
        return self._mods.blocks.get(number) or (f"minecraft:{name}" if name else f"{number}:{meta}")

    def _biome_name(self, number: int) -> str:
        names = _table("legacy-biomes")["ids"].get(str(number))
        return self._mods.biomes.get(number) or (f"minecraft:{names[0]}" if names else str(number))


@cache
def renamed_biomes() -> dict[str, str]:
    """Return what the biomes of 1.17 are called from 1.18."""
    return {f"minecraft:{old}": f"minecraft:{new}" for old, new in _table("legacy-biomes")["ids"].values()}


@cache
def _table(name: str) -> Any:
    return json.loads((DATA / "minecraft" / "saves" / f"{name}.json").read_bytes())


def _text(data: NDArray[np.uint8], at: int) -> str:
    size = min(int.from_bytes(data[at : at + 2].tobytes()), _MAX_NAME_BYTES)
    text = data[at + 2 : at + 2 + size].tobytes().decode(errors="replace")
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _with_namespace(name: str) -> str:
    return name if ":" in name else f"minecraft:{name}"
