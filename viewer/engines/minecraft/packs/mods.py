"""The ways in which mods differ from data packs: source checkouts, inner packs and stated versions."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from viewer.core.problems import InputError, did_you_mean, file_name
from viewer.engines.minecraft.packs.files import FolderPack, Pack
from viewer.engines.minecraft.packs.metadata import declared_overlays
from viewer.engines.options import NeedsOption

NO_INNER_PACK = "none"
_STATED_VERSION = re.compile(r"^\s*(?:minecraft|mc)[_.]?version\s*=\s*([\d.]+)", re.MULTILINE | re.IGNORECASE)
_PROPERTIES_BYTES = 1 << 16


def checkout_packs(root: Path, folders: Sequence[Path]) -> list[Pack]:
    """A pack for each folder of resources that a mod's build would put into its jar."""
    version = ""
    with suppress(OSError), (root / "gradle.properties").open(encoding="utf-8", errors="replace") as file:
        version = found[1] if (found := _STATED_VERSION.search(file.read(_PROPERTIES_BYTES))) else ""
    packs: list[Pack] = []
    for folder in folders:
        if not folder.resolve().is_relative_to(root.resolve()):
            raise InputError(
                "is a link to a place outside the mod", f"{root.name}/{folder.relative_to(root)}"
            )
        pack = FolderPack(f"{root.name}/{folder.relative_to(root).as_posix()}", folder, is_template=True)
        pack.game_version, pack.mod_id = version, pack.mod_id or root.name
        packs.append(pack)
    return packs


def with_inner_packs(packs: Sequence[Pack], chosen: Collection[str]) -> list[Pack]:
    """The packs, each followed by those inside it that are switched on.

    That is the one named after the mod, or the only one of a mod without data, unless the user has `chosen`
    among that mod's packs. Choosing "none" speaks for all the mods.
    """
    result = []
    for pack in packs:
        offered = offered_by(pack)
        is_empty = not any(path.startswith("data/") for each in packs for path in each.stamps)
        active = [path for path in offered if _name_of(path) in chosen or path in chosen]
        pack.is_chosen_from = bool(active) or NO_INNER_PACK in chosen
        if not pack.is_chosen_from:
            active = [path for path in offered if _is_named_after(path, pack)]
            active = active or (offered if is_empty else [])
            if len(active) > 1:
                reason = "keeps its worlds in packs of its own, and its files do not say which are on"
                raise NeedsOption(reason, pack.name, "inner_pack", [(_name_of(path),) for path in active])
        pack.switched_on = active
        result += [pack, *map(pack.inner, active)]
    return result


def offered_by(pack: Pack) -> list[str]:
    """The paths of the packs inside a pack, without its overlays."""
    return [path for path in pack.inner_packs if path not in declared_overlays(pack)]


def inner_names(packs: Sequence[Pack]) -> dict[str, bool]:
    """The name of every inner pack, and whether it is switched on."""
    return {_name_of(path): path in pack.switched_on for pack in packs for path in offered_by(pack)}


def require_offered(packs: Sequence[Pack], chosen: Collection[str]) -> None:
    names = [NO_INNER_PACK, *inner_names(packs)]
    paths = {path for pack in packs for path in pack.inner_packs}
    for name in chosen:
        if name not in names and name not in paths:
            hint = did_you_mean(name, names) or f"; there are {', '.join(names)}"
            raise InputError(f"there is no inner pack {name!r}{hint}")


def is_enabled_as(pack: Pack, entry: str) -> bool:
    """Whether an entry of a save's enabled packs names this pack, this mod or a pack inside this mod."""
    mod = re.split("[:/]", re.sub("^mod[:/]", "", entry))[0]
    return entry == f"file/{pack.name}" or (mod == pack.mod_id and mod not in ("", "file"))


def _name_of(path: str) -> str:
    return file_name(path).removesuffix(".zip")


def _is_named_after(path: str, pack: Pack) -> bool:
    return _name_of(path).lower() == (pack.mod_id or re.split(r"[^\w]", pack.name)[0]).lower()
