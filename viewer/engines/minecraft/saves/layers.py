"""The layers that a save's chunks give."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from viewer.core.chunking import Chunking
from viewer.core.layer import Kind, Layer, Rgb, Role, digest_of
from viewer.engines.minecraft.climate.biomes import colors_for, title_of
from viewer.engines.minecraft.climate.model import BIOME
from viewer.engines.minecraft.saves.chunks import CHUNK, REGION, SavedChunks
from viewer.engines.minecraft.saves.materials import block_color, map_palette
from viewer.engines.minecraft.saves.releases import DATA_VERSIONS
from viewer.engines.minecraft.saves.seed_check import CELL
from viewer.engines.minecraft.saves.vocabulary import FINISHED_STATUSES, NameList

PREFIX = "saved:"
MAP, GROUND, SURFACE, TOP_BLOCK = "saved:map", "saved:height", "saved:surface_height", "saved:top_block"
SAVED_BIOME, VERSION, STATUS = "saved:biome", "saved:version", "saved:status"
INHABITED, DIFFERS, TO_COME = "saved:inhabited_time", "saved:differs_from_seed", "saved:walls_to_come"
BACKDROP = "dimmed_biome"
DAMAGED, MISPLACED = "damaged", "misplaced"
"""The statuses that Seamscope gives to chunks, besides the game's."""
ROLES = {Role.BIOMES: SAVED_BIOME, Role.HEIGHT: GROUND, Role.TOP_BLOCK: MAP}

_GROUP = "Saved chunks"
_NIGHT, _DIMMING = np.array([34, 39, 48]), 0.72
_FINISHED_COLOR = (96, 168, 104)
_STATUS_COLORS = {
    **dict.fromkeys(FINISHED_STATUSES, _FINISHED_COLOR),
    DAMAGED: (226, 56, 72),
    MISPLACED: (255, 168, 40),
}
_UNFINISHED = (
    *("empty", "structure_starts", "structure_references", "noise_biomes", "biomes", "base", "noise"),
    *("surface", "terrain", "carved", "carvers", "liquid_carved", "liquid_carvers", "unpopulated"),
    *("decorated", "features", "initialize_light", "light", "lighted", "spawn", "heightmaps"),
)

Colors = Callable[[Sequence[str]], tuple[Rgb, ...]]


class SavedLayers(Mapping[str, Layer]):
    """A save's layers, and then its seed's. A layer of names gains a category when a chunk first has it."""

    def __init__(self, saved: SavedChunks, seeded: Mapping[str, Layer], extra: Mapping[str, str]) -> None:
        """`extra` gives what `DIFFERS` and `TO_COME` depend on besides the chunks, if it has those."""
        store, biomes = saved.store, seeded.get(BIOME)
        chosen = dict(zip(biomes.categories, biomes.category_colors, strict=True)) if biomes else {}
        self._growing: dict[str, tuple[NameList, Colors]] = {
            TOP_BLOCK: (store.vocabulary.blocks, lambda names: tuple(map(block_color, names))),
            SAVED_BIOME: (store.vocabulary.biomes, partial(colors_for, chosen=chosen)),
            VERSION: (store.versions, _version_colors),
            STATUS: (store.vocabulary.statuses, _status_colors),
        }
        self._layers = {
            layer.name: replace(
                layer,
                digest=digest_of((layer.name, saved.stamp, extra.get(layer.name))),
                group=_GROUP,
                has_gaps=True,
                stored=True,
                areas=saved.areas,
                chunking=Chunking(CHUNK, REGION) if saved.is_large else None,
            )
            for layer in _own_layers(BACKDROP if biomes else "")
            if layer.name in extra or layer.name not in (DIFFERS, TO_COME)
        }
        self._layers |= seeded
        if biomes:
            self._layers[BACKDROP] = _dimmed(biomes)

    def __getitem__(self, name: str) -> Layer:
        layer = self._layers[name]
        if name in self._growing and len(self._growing[name][0].names) > len(layer.categories):
            ids = tuple(self._growing[name][0].names)
            titles = tuple(map(title_of, ids)) if name in (TOP_BLOCK, SAVED_BIOME) else ()
            colors = self._growing[name][1](ids)
            layer = replace(layer, categories=ids, category_titles=titles, category_colors=colors)
            self._layers[name] = layer
        return layer

    def __iter__(self) -> Iterator[str]:
        return iter(self._layers)

    def __len__(self) -> int:
        return len(self._layers)


def _own_layers(backdrop: str) -> list[Layer]:
    palette, share = map_palette(), (0.0, 1.0)
    return [
        Layer(
            MAP,
            "",
            Kind.CATEGORY,
            "Natural colours",
            parent=TOP_BLOCK,
            categories=palette.titles,
            category_colors=palette.colors,
            backdrop=backdrop,
        ),
        Layer(GROUND, "", Kind.HEIGHT, "Saved ground"),
        Layer(SURFACE, "", Kind.HEIGHT, "Saved surface"),
        Layer(TOP_BLOCK, "", Kind.CATEGORY, "Saved top block"),
        Layer(SAVED_BIOME, "", Kind.CATEGORY, "Saved biome", uses_y=True, cell=CELL),
        Layer(VERSION, "", Kind.CATEGORY, "Saved by version", cell=CHUNK),
        Layer(STATUS, "", Kind.CATEGORY, "Chunk status", cell=CHUNK),
        Layer(INHABITED, "", Kind.VALUE, "Inhabited time", cell=CHUNK, unit="ticks"),
        Layer(DIFFERS, "", Kind.MASK, "Differs from the seed", cell=CELL, value_range=share),
        Layer(TO_COME, "", Kind.MASK, "Walls to come", cell=CHUNK, value_range=share),
    ]


def _dimmed(biomes: Layer) -> Layer:
    """Return the seed's biomes in dark colours. With the same digest, the two share their cached values."""
    own = np.array(biomes.category_colors)
    colors = tuple(map(tuple, np.rint(own + (_NIGHT - own) * _DIMMING).astype(int).tolist()))
    return replace(biomes, name=BACKDROP, title="Predicted biomes", parent=BIOME, category_colors=colors)


def _version_colors(names: Sequence[str]) -> tuple[Rgb, ...]:
    """Give each version a colour that does not depend on which others the save has."""
    return colors_for([*names, *DATA_VERSIONS], {})[: len(names)]


def _status_colors(names: Sequence[str]) -> tuple[Rgb, ...]:
    """Colour unfinished chunks from dark to light blue, the further they have come."""

    def blue(name: str) -> Rgb:
        stage = _UNFINISHED.index(name) if name in _UNFINISHED else 0
        return 52 + 7 * stage, 62 + 7 * stage, 112 + 6 * stage

    return tuple(_STATUS_COLORS.get(name) or blue(name) for name in names)
