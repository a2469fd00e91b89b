"""Reading and writing a mod's claims."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from viewer.core.files import read_text, write_atomically
from viewer.core.layer import Rgb
from viewer.core.problems import InputError, did_you_mean
from viewer.core.toml_files import TomlSection, parse_toml
from viewer.engines.minecraft.climate.model import AXES, DEPTH, Integers, ParameterList, quantise, unquantise
from viewer.engines.minecraft.mods.boxes import FLAT_AXES, REACH, box, common, has_room, no_boxes, united
from viewer.engines.minecraft.mods.claims import USUAL_WEIGHT, Claim, Mod, entries_of, wishes_of
from viewer.engines.minecraft.mods.options import MAX_WEIGHT
from viewer.engines.minecraft.mods.sheets import filled
from viewer.engines.minecraft.mods.tags import Spans, tagged

VERSION = 1
MAX_BYTES = 4_000_000
MAX_CLAIMS = 1000
_PLACES = ("like", "tags", "boxes", *AXES)
_FLAT_NAMES = tuple(AXES[axis] for axis in FLAT_AXES)
_ID = re.compile(r"[a-z0-9_.-]+:[a-z0-9_./-]+")


def read_mod(path: Path, lists: Sequence[ParameterList], others: Sequence[Mod] = ()) -> Mod:
    """Reads a claims file. `like` looks for its biome in the `lists`, in order, and the `others` so far."""
    return parse_mod(read_text(path, MAX_BYTES), path.name, lists, others)


def parse_mod(text: str, file: str, lists: Sequence[ParameterList], others: Sequence[Mod] = ()) -> Mod:
    """Reads the text of a claims file. An `InputError` gives the line and the cause of the first fault."""
    hint = '; words go in straight quotes, like "hot", and numbers are written like 0.5'
    content, top = parse_toml(text, file, MAX_BYTES, hint)
    top.require_version(content, VERSION, "claims")
    top.allow(content, ("version", "mod", "region_weight", "claim"))
    with top.at("mod"):
        name = " ".join(_text(content, "mod").split()) if content.get("mod") else Path(file).stem
        if twin := next((other for other in others if other.name == name), None):
            raise InputError(
                f'{twin.file} is also about a mod called {name!r}; tell them apart with: mod = "name"'
            )
    with top.at("region_weight"):
        if (region_weight := _weight(content, "region_weight")) % 1:
            raise InputError(f"'region_weight' must be a whole number, not {region_weight:g}")
    claims = (_claim(*each, name, lists) for each in top.tables(content, "claim", MAX_CLAIMS))
    return Mod(name, tuple(claims), int(region_weight), file)


def _claim(entry: Mapping[str, Any], section: TomlSection, mod: str, lists: Sequence[ParameterList]) -> Claim:
    section.allow(entry, ("biome", "color", "colour", "weight", "replaces", *_PLACES))
    with section.at("biome"):
        if "biome" not in entry:
            raise InputError('a claim needs a biome, such as: biome = "mymod:red_dunes"')
        biome = biome_id(_text(entry, "biome"))
        if not any(key in entry for key in _PLACES):
            raise InputError(
                f"say where {biome} belongs, with 'tags', 'like' or a range such as 'temperature'"
            )
    with section.at("weight"):
        weight = _weight(entry, "weight")
    with section.at(key := "colour" if "colour" in entry else "color"):
        color = _color(_text(entry, key)) if key in entry else None
    with section.at("replaces"):
        if not isinstance(replaces := entry.get("replaces", False), bool):
            raise InputError("'replaces' must be true or false, without quotes")
    wish, depth = _place(entry, section, lists)
    return Claim(biome, wish, weight, depth, color, mod, replaces, section.line)


def biome_id(text: str) -> str:
    if not _ID.fullmatch(text := text.strip()):
        raise InputError(
            f'{text!r} is not a biome id; write it in lower case with its mod, like "mymod:red_dunes"'
        )
    return text


def _place(
    entry: Mapping[str, Any], section: TomlSection, lists: Sequence[ParameterList]
) -> tuple[Integers, tuple[int, int] | None]:
    """The boxes that a claim's keys describe. Each key narrows what the others allow."""
    limits, depth = [], None
    ranges = {}
    for axis in (axis for axis in AXES if axis in entry):
        with section.at(axis):
            ranges[axis] = _range(axis, entry[axis])
    if "depth" in ranges and ranges["depth"][0] <= 0:
        del ranges["depth"]
    if "like" in entry:
        with section.at("like"):
            wish, depth = _like(_words(entry, "like"), lists)
            limits.append(wish)
    if "boxes" in entry:
        with section.at("boxes"):
            limits.append(_boxes(entry["boxes"]))
    with section.at("tags"):
        spans = tagged(_words(entry, "tags") if "tags" in entry else (), _FLAT_NAMES if limits else ranges)
    depth = ranges.pop("depth", None) or spans.get("depth", [depth])[0]
    wish = common(_product(spans), box(**ranges))
    for limit in limits:
        wish = common(wish[:, None], limit).reshape(-1, len(AXES), 2)
        wish = wish[has_room(wish)]
    return united(wish[has_room(wish)]), depth


def _product(spans: Mapping[str, Spans]) -> Integers:
    flat = {axis: sorted(set(each)) for axis, each in spans.items() if axis != "depth"}
    return united(
        np.array([box(**dict(zip(flat, each, strict=True))) for each in itertools.product(*flat.values())])
    )


def _like(names: Sequence[str], lists: Sequence[ParameterList]) -> tuple[Integers, tuple[int, int] | None]:
    found = [no_boxes()]
    for name in names:
        short = "_".join(name.lower().split())
        biome = short if ":" in short else f"minecraft:{short}"
        if not (known := next((each for each in lists if biome in each.biome_ids), None)):
            ids = {each.removeprefix("minecraft:") for known in lists for each in known.biome_ids}
            hint = did_you_mean(short.removeprefix("minecraft:"), sorted(ids))
            raise InputError(f"this version and dimension have no biome {name!r}{hint}")
        found.append(filled(known.boxes, known.offsets)[entries_of(known, biome)])
    return next(iter(wishes_of(np.concatenate(found))), (no_boxes(), None))


def _boxes(written: object) -> Integers:
    if not isinstance(written, list) or not written or not all(isinstance(each, dict) for each in written):
        raise InputError("'boxes' must be a list like [{ temperature = [0.5, 1] }, { humidity = [-1, 0] }]")
    if strange := next((key for each in written for key in each if key not in _FLAT_NAMES), None):
        raise InputError(f"a box cannot have {strange!r}; it may have {', '.join(_FLAT_NAMES)}")
    return np.array([box(**{axis: _range(axis, ends) for axis, ends in each.items()}) for each in written])


def _range(axis: str, written: object) -> tuple[int, int]:
    if isinstance(written, dict) and written and written.keys() <= {"min", "max"}:
        written = [written.get("min", -2), written.get("max", 2)]
    if axis == "depth" and type(written) in (int, float):
        written = [written, written]
    if not isinstance(written, list) or len(written) != 2 or {*map(type, written)} - {int, float}:
        raise InputError(f"{axis!r} must be two numbers in brackets, like [0.2, 0.55]")
    if not all(-2 <= end <= 2 for end in written):
        raise InputError(f"{axis!r} must lie within -2 to 2, and nearly all of a map is within -1 to 1")
    low, high = quantise(written).tolist()
    if low > high or (low == high and axis != "depth"):
        raise InputError(
            f"{axis!r} must go from a lower number to a higher, not from {written[0]} to {written[1]}"
        )
    return low, high


def _text(entry: Mapping[str, Any], key: str) -> str:
    if not isinstance(text := entry[key], str):
        raise InputError(f"{key!r} must be text in quotes")
    return text


def _words(entry: Mapping[str, Any], key: str) -> list[str]:
    words = entry[key].split(",") if isinstance(entry[key], str) else entry[key]
    if not isinstance(words, list) or not words or not all(isinstance(word, str) for word in words):
        raise InputError(f"{key!r} must be a word in quotes, or a list of them in brackets")
    return words


def _weight(entry: Mapping[str, Any], key: str) -> float:
    weight = entry.get(key, USUAL_WEIGHT)
    if type(weight) not in (int, float) or not 0 < weight <= MAX_WEIGHT:
        raise InputError(
            f"{key!r} must be a number above 0 and up to {MAX_WEIGHT:,}, without quotes, not {weight!r}"
        )
    return float(weight)


def _color(text: str) -> Rgb:
    if not (digits := re.fullmatch(r"#?([0-9a-fA-F]{6})", text.strip())):
        raise InputError(f'{text!r} is not a colour; write it like "#c8552d"')
    red, green, blue = bytes.fromhex(digits[1])
    return red, green, blue


def mod_text(mod: Mod) -> str:
    heading = f"version = {VERSION}\nmod = {json.dumps(mod.name, ensure_ascii=False)}\n"
    return heading + "".join(map(claim_text, mod.claims))


def claim_text(claim: Claim) -> str:
    lines = ["", "[[claim]]", f'biome = "{claim.biome}"', f"weight = {claim.weight:g}"]
    lines += [f'color = "#{bytes(claim.color).hex()}"'] if claim.color else []
    lines += ["replaces = true"] if claim.replaces else []
    lines += [_range_text(DEPTH, claim.depth)] if claim.depth else []
    ranges = [
        [_range_text(axis, each[axis]) for axis in FLAT_AXES if each[axis] != [-REACH, REACH]]
        for each in claim.wish.tolist()
    ]
    if len(ranges) == 1 and ranges[0]:
        lines += ranges[0]
    else:
        lines += ["boxes = [", *(f"  {{ {', '.join(each)} }}," for each in ranges), "]"]
    return "\n".join(lines) + "\n"


def _range_text(axis: int, ends: Sequence[int]) -> str:
    return f"{AXES[axis]} = [{unquantise(ends[0]):g}, {unquantise(ends[1]):g}]"


def add_claim(path: Path, claim: Claim, lists: Sequence[ParameterList]) -> None:
    """Adds a claim to the end of a claims file, whose text is otherwise kept, or to a new one."""
    earlier = (
        path.read_bytes() if path.exists() and read_mod(path, lists) else f"version = {VERSION}\n".encode()
    )
    added = claim_text(claim).replace("\n", "\r\n" if b"\r\n" in earlier else "\n")
    content = earlier + added.encode()
    parse_mod(content.decode("utf-8-sig"), path.name, lists)
    write_atomically(path, content)
