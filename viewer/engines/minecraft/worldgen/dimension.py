"""Finding a dimension in a stack: its noise settings and its biome list."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from viewer.core.problems import InputError, did_you_mean
from viewer.engines.minecraft.climate.model import AXES, OVERWORLD, SCALE, ParameterList
from viewer.engines.minecraft.climate.parameters import ranked, read_parameters
from viewer.engines.minecraft.climate.vanilla import LISTS, vanilla_list
from viewer.engines.minecraft.libraries.placement import LibraryChanges
from viewer.engines.minecraft.libraries.reading import read_placement
from viewer.engines.minecraft.locations import is_built_in
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.packs.files import (
    BIOLITH,
    BIOME_LIST,
    DIMENSION,
    INJECTOR,
    PRESET,
    SETTINGS,
    TERRABLENDER,
    file_of,
)
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.packs.versions import Version
from viewer.engines.minecraft.saves.level import SAVED_PRESET
from viewer.engines.minecraft.worldgen import built_in
from viewer.engines.minecraft.worldgen.documents import JsonDocument, Value, full_id, short_id
from viewer.engines.minecraft.worldgen.generators import signed
from viewer.engines.minecraft.worldgen.noises import Randomness

NETHER = "minecraft:the_nether"
_CHANGES_THE_GAME = re.compile(
    rf"data/(minecraft/(dimension|worldgen)|[^/]+/({INJECTOR}|{BIOLITH}|{TERRABLENDER}))/"
)
_WITHOUT_CLIMATE = ("minecraft:flat", "minecraft:debug_all_block_states")
# So that a new seed or a turned knob does not read a long list again.
_LISTS_READ: WeakKeyDictionary[JsonDocument, dict[tuple[object, Version], ParameterList]] = (
    WeakKeyDictionary()
)


@dataclass(frozen=True)
class Dimension:
    """The definition of the dimension that is shown."""

    id: str
    preset: str
    others: tuple[str, ...]
    """All the dimensions on offer, this one included."""
    presets: tuple[str, ...]
    """All the world presets on offer."""
    definition: Value
    settings: Value
    router: Value
    parameters: ParameterList
    own_seed: Value | None
    """In 1.18, a dimension's seed overrules the world's."""
    placement: LibraryChanges
    """What the mods' libraries do to it. `parameters` is without that."""
    lift: int = 0
    """How many blocks higher than usual its map without a y is taken."""

    @cached_property
    def randomness(self) -> Randomness:
        legacy, seed = self.settings.get("legacy_random_source"), self.own_seed
        if seed:
            seed.number(-(2.0**63), 2.0**63)
        return Randomness(bool(legacy and legacy.truth()), signed(int(seed.data)) if seed else None)

    @property
    def heights(self) -> range:
        noise = self.settings.at("noise")
        lowest = noise.at("min_y").integer(-2032, 2031)
        return range(lowest, lowest + max(noise.at("height").integer(0, 4064), 16))

    @property
    def surface_y(self) -> int:
        """The first block above the sea, which stands in wherever a map of the surface needs a y."""
        sea_level = self.settings.at("sea_level").integer(-(2**31), 2**31)
        return min(max(sea_level + 1 + self.lift, self.heights[0]), self.heights[-1])


def _presets(reader: Reader) -> tuple[str, ...]:
    usual = [f"minecraft:{name}" for name in built_in.PRESETS]
    return (*usual, *[name for name in reader.stack.ids(PRESET) if name not in {*usual, *_WITHOUT_CLIMATE}])


def find_dimension(reader: Reader, options: MinecraftOptions) -> Dimension:
    stack = reader.stack
    default = SAVED_PRESET if SAVED_PRESET in stack.ids(PRESET) else "normal"
    preset = _typed_id(options.preset or default)
    if not (defaults := reader.find(PRESET, preset)):
        raise _unknown("world preset", preset, _presets(reader))
    in_preset = {full_id(key) or key: value for key, value in defaults.at("dimensions").members().items()}
    offered = (*[key for key in in_preset if key != "minecraft:the_end"], *stack.ids(DIMENSION))
    name = dimension_id(options.dimension)
    if not (definition := reader.find(DIMENSION, name) or in_preset.get(name)):
        raise _unknown("multi-noise dimension", name, offered)
    parameters = _parameters(reader, definition)
    generator = definition.at("generator")
    settings = generator.at("settings")
    if not isinstance(settings.data, dict):
        settings = reader.require(SETTINGS, settings)
    return Dimension(
        id=name,
        preset=preset,
        others=tuple(dict.fromkeys(offered)),
        presets=_presets(reader),
        definition=definition,
        settings=settings,
        router=_router(settings, stack.version),
        parameters=parameters,
        own_seed=None if stack.version.since("1.19") else generator.get("seed"),
        placement=read_placement(reader, name),
    )


def added_dimension(reader: Reader) -> str:
    """The dimension to show of a lone mod that leaves the game's own alone. Empty if there is none."""
    stack = reader.stack
    game = (
        {stack.packs[0], stack.files[file_of(SETTINGS, OVERWORLD)][0]}
        if stack.has_game_files
        else stack.packs[:1]
    )
    own = (path for path, (pack, _) in stack.files.items() if pack not in game)
    mods = [name for name in stack.names if not is_built_in(name)]
    if len(mods) - stack.has_game_files != 1 or any(map(_CHANGES_THE_GAME.match, own)):
        return ""
    sizes = {}
    for name in stack.ids(DIMENSION):
        with suppress(InputError):
            if definition := reader.find(DIMENSION, name):
                sizes[name] = len(_parameters(reader, definition).biome_ids)
    return max(sizes, key=lambda name: sizes[name], default="")


def own_lists(reader: Reader, dimension: Dimension) -> list[ParameterList]:
    """The packs' own lists. Presets come first, since any dimension file overrules them."""
    stack = reader.stack
    presets = stack.every_version(file_of(PRESET, dimension.preset))
    definitions = [document.root.at("dimensions").get(dimension.id) for document in presets]
    definitions += [document.root for document in stack.every_version(file_of(DIMENSION, dimension.id))]
    sources = [each.at("generator").get("biome_source") for each in definitions if each]
    lists = [source.get("biomes") for source in sources if source and _is_multi_noise(source)]
    return [_read_once(entries, stack.version) for entries in lists if entries]


def dimension_id(typed: str) -> str:
    """Return the full id of a dimension as users type it, such as "nether"."""
    name = _typed_id(typed or OVERWORLD)
    return {"minecraft:nether": NETHER, "minecraft:end": "minecraft:the_end"}.get(name, name)


def _typed_id(text: str) -> str:
    name = "_".join(text.lower().split())
    return full_id(name) or f"minecraft:{name.replace(':', '_')}"


def _unknown(what: str, name: str, known: tuple[str, ...]) -> InputError:
    names = [short_id(each) for each in dict.fromkeys(known)]
    hint = did_you_mean(short_id(name), names) or f"; there are {', '.join(names)}"
    return InputError(f"there is no {what} {short_id(name)!r}{hint}")


def _is_multi_noise(source: Value) -> bool:
    return source.at("type").id() == "minecraft:multi_noise"


def _parameters(reader: Reader, definition: Value) -> ParameterList:
    generator = definition.at("generator")
    if (kind := generator.at("type")).id() != "minecraft:noise":
        raise kind.error(f"the generator is {kind.id()}; only minecraft:noise has a climate to map")
    source, version = generator.at("biome_source"), reader.stack.version
    if (kind := source.at("type")).id() == "minecraft:fixed":
        everywhere, file = [[(-2 * SCALE, 2 * SCALE)] * len(AXES)], source.document
        return ranked(everywhere, [0], [source.at("biome").id()], version, file.pack, file.file)
    if not _is_multi_noise(source):
        raise kind.error(f"the biome source is {kind.id()}; only multi_noise and fixed can be mapped")
    if entries := source.get("biomes"):
        return _read_once(entries, version)
    name = source.at("preset")
    if version.since("1.19.4"):
        name = (name if isinstance(name.data, dict) else reader.require(BIOME_LIST, name)).at("preset")
    if name.id() not in LISTS:
        raise name.error(f"the biome list {name.id()} is built by a mod's code, which cannot be read")
    return vanilla_list(name.id(), version)


def _read_once(entries: Value, version: Version) -> ParameterList:
    known = _LISTS_READ.setdefault(entries.document, {})
    if (entries.path, version) not in known:
        known[entries.path, version] = read_parameters(entries, version)
    return known[entries.path, version]


def _router(settings: Value, version: Version) -> Value:
    if version.since("1.18.2") or settings.get("noise_router"):
        return settings.at("noise_router")
    # Before 1.18.2 the climate was wired in code.
    noise = settings.at("noise")
    name = "large_biomes" if (large := noise.get("large_biomes")) and large.truth() else "overworld"
    pack = built_in.built_in_pack(version, with_climate=True)
    return pack.document(file_of(SETTINGS, f"minecraft:{name}")).root.at("noise_router")
