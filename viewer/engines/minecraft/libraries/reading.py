"""Reading the libraries' files. One that cannot be followed is named as not read, and stops nothing else."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from viewer.core.problems import InputError, did_you_mean
from viewer.engines.minecraft.climate.model import DEFERRED, ParameterList, Region
from viewer.engines.minecraft.climate.parameters import read_parameters
from viewer.engines.minecraft.libraries.placement import (
    BiomeRule,
    LibraryChanges,
    closed_range,
    left_out,
    require_unconditional,
)
from viewer.engines.minecraft.packs.files import (
    BIOLITH,
    BIOME_TAG,
    INJECTOR,
    MODIFIER,
    TERRABLENDER,
    file_of,
)
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.worldgen.documents import Value, full_id, short_id

_USUAL_PRIORITY = 1000
_MOST = 2**31 - 1
_MOST_TAGS_DEEP = 16
_MOST_REGIONS = 60  # the search tables of more might not fit their cache
_LOADER_TAGS = ("c", "fabric", "forge", "neoforge")  # the mod loader fills these
_PLACEHOLDER = "terrablender:deferred_placeholder"
_REGION_TYPES = {"overworld": "minecraft:overworld", "nether": "minecraft:the_nether"}
_ROUTER_ENTRIES = (  # of all versions
    *("temperature", "vegetation", "continents", "erosion", "depth", "ridges", "final_density"),
    *(
        "initial_density",
        "initial_density_without_jaggedness",
        "preliminary_surface_level",
        "chunk_surface_level",
    ),
    *("barrier", "fluid_level_floodedness", "fluid_level_spread", "lava"),
    *("vein_toggle", "vein_ridged", "vein_gap"),
)


def read_placement(reader: Reader, dimension: str) -> LibraryChanges:
    return _PlacementReader(reader, dimension).read()


class _PlacementReader:
    def __init__(self, reader: Reader, dimension: str) -> None:
        self._reader, self._dimension, self._found = reader, dimension, LibraryChanges()

    def read(self) -> LibraryChanges:
        for kind, read in (
            (MODIFIER, self._modifier),
            (INJECTOR, self._injector),
            (BIOLITH, self._biolith),
            (TERRABLENDER, self._region),
        ):
            for root in self._by_priority(kind):
                with self._noting(root.document.file):
                    read(root)
        self._found.rules.sort(key=lambda rule: rule.targets is not None)  # forced biomes need no look-up
        return self._found

    @contextmanager
    def _noting(self, file: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._found.unread.append(left_out(error, file))

    def _by_priority(self, kind: str) -> list[Value]:
        found = []
        for name in self._reader.stack.ids(kind):
            pack, path = self._reader.stack.files[file_of(kind, name)]
            if kind != BIOLITH or "biome_placement" in name:
                with self._noting(f"{pack.name}/{path}"):
                    root = self._reader.find(kind, name)
                    assert root
                    priority = root.get("priority")
                    found.append((priority.integer(-_MOST, _MOST) if priority else _USUAL_PRIORITY, root))
        return [root for _, root in sorted(found, key=lambda pair: pair[0])]

    def _is_here(self, value: Value) -> bool:
        return value.at("dimension").id() == self._dimension

    def _modifier(self, root: Value) -> None:
        """Note a wrapper. It is read only if the climate reaches it, and other modifiers move no biome."""
        kind = root.at("type").id()
        if kind == "lithostitched:wrap_density_function":
            self._found.wrappers.setdefault(root.at("target_function").id(), []).append(root)
        elif kind == "lithostitched:wrap_noise_router" and self._is_here(root):
            self._found.wrappers.setdefault(_one_of(root.at("target"), _ROUTER_ENTRIES), []).append(root)

    def _injector(self, root: Value) -> None:
        if not self._is_here(root):
            return
        require_unconditional(root)
        if region := root.get("region"):
            raise region.error("where Lithostitched's regions lie is not known")
        match (kind := root.at("type")).id().removeprefix("lithostitched:"):
            case "add_points":
                self._found.additions.append(self._list(root.at("points")))
            case "replace_fully":
                self._found.swaps.append(
                    (self._biomes(root.at("targets")), self._placed(root.at("replacement")))
                )
            case "force_placement":
                self._found.rules.append(BiomeRule(self._placed(root.at("biome")), None, _ranges(root)))
            case "replace_partially":
                targets = self._biomes(root.at("targets"))
                self._found.rules.append(
                    BiomeRule(self._placed(root.at("replacement")), targets, _ranges(root))
                )
            case _:
                raise kind.error(f"the injector type {kind.id()} is not known")

    def _biolith(self, root: Value) -> None:
        def here(key: str) -> list[Value]:
            return list(filter(self._is_here, entries.items())) if (entries := root.get(key)) else []

        self._found.removals.update(each.at("biome").id() for each in here("removals"))
        if additions := here("additions"):
            self._found.additions.append(self._list(root.at("additions"), additions, "noise"))
        if others := here("replacements") + here("sub_biomes"):
            raise others[0].error("the noise that places Biolith's replacements and sub-biomes is not known")

    def _region(self, root: Value) -> None:
        if _REGION_TYPES[_one_of(root.at("type"), _REGION_TYPES)] != self._dimension:
            return
        if len(self._found.regions) == _MOST_REGIONS:
            raise root.error(f"there are more than the limit of {_MOST_REGIONS} regions")
        name = short_id(given.id()) if (given := root.get("name")) else root.document.pack
        weight, own = root.at("weight").integer(0, 1_000_000), self._list(root.at("biomeMappings"))
        self._found.regions.append(Region(name, weight, own, own))

    def _list(
        self, whole: Value, entries: list[Value] | None = None, key: str = "parameters"
    ) -> ParameterList:
        found = read_parameters(whole, self._reader.stack.version, entries, key, {_PLACEHOLDER: DEFERRED})
        self._found.packs.update(dict.fromkeys(found.biome_ids, whole.document.pack))
        return found

    def _placed(self, biome: Value) -> str:
        self._found.packs[biome.id()] = biome.document.pack
        return biome.id()

    def _biomes(self, value: Value, depth: int = 0) -> frozenset[str]:
        """The biomes of an id, a list or a #tag."""
        if isinstance(value.data, list):
            return frozenset().union(*(self._biomes(item, depth) for item in value.items()))
        if isinstance(value.data, dict):
            return self._biomes(value.at("id"), depth)
        if not value.text().startswith("#"):
            return frozenset([value.id()])
        stack, name = self._reader.stack, full_id(value.text()[1:]) or ":"
        files, space = stack.every_version(file_of(BIOME_TAG, name)), name.partition(":")[0]
        if space == "minecraft" and not stack.has_game_files:
            raise value.error(f"the tag #{name} is not built in; put the game's jar below the pack")
        if not files or space in _LOADER_TAGS or depth > _MOST_TAGS_DEEP:
            raise value.error(f"no pack tells all that the tag #{name[:80]} holds")
        found: frozenset[str] = frozenset()
        for root in (document.root for document in files):
            replaces = (flag := root.get("replace")) and flag.truth()
            found = self._biomes(root.at("values"), depth + 1) | (frozenset() if replaces else found)
        return found


def _one_of(value: Value, known: Collection[str]) -> str:
    """Return a name in lower case. An unknown one raises, since its file may be meant to change the map."""
    if (name := value.text().lower()) not in known:
        raise value.error(f"{value.title} is not known{did_you_mean(name, known)}")
    return name


def _ranges(injector: Value) -> tuple[tuple[Value, float, float], ...]:
    members = injector.at("parameters").members().items()
    return tuple((value._replace(data=name), *closed_range(value)) for name, value in members)
