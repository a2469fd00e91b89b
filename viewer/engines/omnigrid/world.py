"""Opens a pack as a world. The knobs are a whole feature, and are imported when first used."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from viewer.compute.explain import ExplainedBlock
from viewer.compute.graph_world import GraphWorld, as_samples
from viewer.core.editing import EDITED, Conversion, EditableWorld, Knob
from viewer.core.explanation import Explanation
from viewer.core.grid import Area, GridLevel
from viewer.core.problems import InputError, Problem
from viewer.core.world import Samples
from viewer.engines.omnigrid.checks import check
from viewer.engines.omnigrid.definition import Definition, read_definition
from viewer.engines.omnigrid.explanations import explain_layer
from viewer.engines.omnigrid.fields import ignores_seed, lower_fields
from viewer.engines.omnigrid.folder import PackFolder
from viewer.engines.omnigrid.idle import idle_parameters
from viewer.engines.omnigrid.layers import PackLayers
from viewer.engines.omnigrid.lua.lowered import LoweredField
from viewer.engines.omnigrid.seeds import TERRAIN_SALT, field_seeds

if TYPE_CHECKING:
    from viewer.engines.omnigrid.knobs.index import KnobIndex

_RADIX = 9 * 10**18
_PITCHES = {
    "chunk": 16,
    "group": 256,
    "section": 65_536,
    "region": 65_536 * _RADIX,
    "sector": 65_536 * _RADIX**2,
}
_GRIDS = tuple(GridLevel(name, pitch, pitch) for name, pitch in _PITCHES.items())
_REACH = 2**63 * _PITCHES["sector"]  # the sector is a signed 64-bit number


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PackWorld(GraphWorld, EditableWorld):
    """An OmniGrid pack as a world."""

    folder: Path
    definition: Definition
    fields: Mapping[str, LoweredField]
    """By field id, without the broken ones."""
    origin: "PackWorld | None" = None
    """The world that it was edited from, whose knobs it keeps as long as only they have changed."""

    def knobs(self) -> Mapping[str, Knob]:
        return self._knob_index.knobs

    def turned(self, values: Mapping[str, float]) -> dict[str, str]:
        return self._knob_index.turned(values)

    def edited(self, texts: Mapping[str, str]) -> "PackWorld":
        is_changed = any(text != self.texts.get(file) for file, text in texts.items())
        return replace(self._reopened(texts, self.seed), variant=(EDITED,) if is_changed else self.variant)

    def reseeded(self, seed: int) -> "PackWorld":
        return replace(self._reopened({}, seed), variant=self.variant)

    def seed_sampler(
        self, layers: Sequence[str], xs: range, zs: range, y: int | None = None
    ) -> Callable[[int], Samples]:
        """Keep one program for all seeds, unless a script computes with its `seed` argument."""
        assert self.seed is not None
        own, chosen = self.seed, self._resolve(layers)
        fields = [field for field in self.definition.worldgen.value.fields if field.id in self.fields]
        if not all(ignores_seed(field, self.texts, own) for field in fields):
            return super().seed_sampler(layers, xs, zs, y)
        program = self._program(self._nodes_of(chosen, y), y)
        salts = [TERRAIN_SALT, *(field.salt for field in fields)]
        old = [field_seeds(own, salt).field for salt in salts]

        def sample(seed: int) -> Samples:
            new = (field_seeds(seed % 2**64, salt).field for salt in salts)
            reseeded = program.with_seeds(seed % 2**64, dict(zip(old, new, strict=True)))
            return as_samples(chosen, reseeded.on_grid(xs, zs, y or 0, np.float32))

        return sample

    def explain(self, layer: str, x: int, z: int, y: int | None = None) -> Explanation:
        return explain_layer(ExplainedBlock(self, self.texts, x, z, y), self.definition, layer)

    def idle_parameters(self) -> list[Problem]:
        return idle_parameters(self.definition)

    def weight_conversion(self) -> Conversion | None:
        from viewer.engines.omnigrid.conversion import to_competition

        return to_competition(self.definition)

    def _reopened(self, texts: Mapping[str, str], seed: int | None) -> "PackWorld":
        if "_knob_index" not in vars(self):  # no knob has been turned, and finding them is slow
            return _open(PackFolder(self.folder, {**self.texts, **texts}), seed, self.origin or self)
        replayed = self._knob_index.replayer.fields(texts)
        scripts = {
            script: texts[script] for script in (self.definition.fields[name].script for name in replayed)
        }
        # Replayed scripts are read as they were, which the lowering has cached, and then replaced.
        others = {file: text for file, text in texts.items() if file not in scripts}
        return _open(
            PackFolder(self.folder, {**self.texts, **others}),
            seed,
            self._knob_index.origin,
            scripts,
            replayed,
        )

    @cached_property
    def _knob_index(self) -> "KnobIndex":
        from viewer.engines.omnigrid.knobs.index import KnobIndex

        return KnobIndex(self)


def open_pack(
    folder: Path, seed: int | None = None, edits: Mapping[str, str] = MappingProxyType({})
) -> PackWorld:
    """Opens the pack in a folder.

    `seed` replaces the pack's own. `edits` gives texts to use in place of files, by path within the pack. A
    broken script breaks only the layers that need it. Broken JSON raises `InputError`.
    """
    files = PackFolder(folder, edits)
    if not files.root.is_dir():
        raise InputError("is not a folder", str(folder))
    return _open(files, seed)


def _open(
    files: PackFolder,
    seed: int | None,
    origin: PackWorld | None = None,
    scripts: Mapping[str, str] = MappingProxyType({}),
    replayed: Mapping[str, LoweredField] = MappingProxyType({}),
) -> PackWorld:
    pack = read_definition(files)
    refusals = [*pack.refusals, *check(pack)]
    seed = pack.worldgen.value.seed if seed is None else operator.index(seed) % 2**64
    fields = lower_fields(pack, files, seed)
    files.texts.update(scripts)
    fields.lowered.update(replayed)
    layers = PackLayers(pack, fields, seed)
    remarks = [problem for field in fields.lowered.values() for problem in field.problems]
    return PackWorld(
        name=files.root.name,
        digest=_digest(files.texts),
        layers=layers.layers,
        bounds=Area(-_REACH, -_REACH, 2 * _REACH, 2 * _REACH),
        seed=seed,
        grids=_GRIDS,
        roles=layers.roles,
        problems=tuple(dict.fromkeys([*fields.broken.values(), *refusals, *remarks])),
        broken=layers.broken,
        files=tuple(sorted(files.paths)),
        nodes=layers.nodes,
        surface=layers.surface,
        y_limits=range(-_REACH, _REACH),
        faults=tuple(
            (fault.where, fault.problem) for field in fields.lowered.values() for fault in field.faults
        ),
        path=files.root,
        folder=files.root,
        texts=files.texts,
        definition=pack,
        fields=fields.lowered,
        origin=origin,
    )


def _digest(texts: Mapping[str, str]) -> str:
    digest = blake2b(digest_size=16)
    for name, text in sorted(texts.items()):
        content = text.replace("\r\n", "\n")  # git changes line ends from one machine to another
        digest.update(f"{name}\0{len(content)}\0{content}".encode(errors="surrogatepass"))
    return digest.hexdigest()
