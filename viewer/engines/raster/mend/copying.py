"""Writing the mended copy of a folder: whole or not at all, and checked by a scan of its own."""

import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from viewer.analysis.seams import Scan, scan
from viewer.core.files import draft_beside, move_folder, reading, real_path, require_writable_folder, writing
from viewer.core.formatting import counted
from viewer.core.listing import is_empty, is_hidden, is_litter, matching
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, shared_among, silent
from viewer.engines.raster.mend.pixels import mended_pixels
from viewer.engines.raster.mend.plan import FileChange, MendPlan, TileChange
from viewer.engines.raster.mend.writers import write_like
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions
from viewer.engines.raster.world import RasterWorld


@dataclass(frozen=True)
class MendResult:
    """What was done to each file, and what a scan of the copy still finds."""

    folder: Path
    changes: tuple[FileChange, ...]
    """The faulty files, and any others that had to change."""
    rewritten: int
    copied: int
    """How many files were copied byte for byte."""
    scan: Scan

    @property
    def remaining(self) -> list[str]:
        """The seams of the copy, each as a sentence."""
        return [f"{found.lead}. {found.remedy}" for found in self.scan.findings if not found.intended]

    @property
    def is_clean(self) -> bool:
        return not (self.remaining or self.scan.omissions)

    @property
    def verdict(self) -> str:
        done = f"Mended {counted(self.rewritten, 'file')}" if self.rewritten else "Changed nothing"
        text = f"{done}, and copied {counted(self.copied, 'file')} byte for byte."
        if count := sum(change.needs_export for change in self.changes):
            text += f" {counted(count, 'file')} need{'s' * (count == 1)} a new export to be right."
        return f"{text} {'The copy scans clean.' if self.is_clean else f'In the copy: {self.scan.verdict}'}"

    def to_json(self) -> dict[str, object]:
        return {
            "out": str(self.folder),
            "files": [asdict(change) for change in self.changes],
            "mended": self.rewritten,
            "copied": self.copied,
            "clean": self.is_clean,
            "remaining": [found.to_json() for found in self.scan.findings if not found.intended],
            "omissions": list(self.scan.omissions),
            "verdict": self.verdict,
        }


def check_folder(out: Path, tiles: Path) -> None:
    """Raise `InputError` unless `out` is a new or empty folder that can be written, apart from the tiles."""
    target = real_path(out)
    with writing(out):
        if any(folder.exists() and folder.samefile(tiles) for folder in (target, *target.parents)):
            raise InputError("is the tiles' own folder or lies in it; choose a folder beside it", str(out))
        if os.path.lexists(target) and not (target.is_dir() and is_empty(target)):
            raise InputError(
                "exists already, and nothing is overwritten; choose a new or empty folder", str(out)
            )
        require_writable_folder(next(folder for folder in target.parents if os.path.lexists(folder)), out)


def write_copy(plan: MendPlan, out: Path, options: RasterOptions, progress: Progress = silent) -> MendResult:
    """Write the copy, and scan it with the options that the tiles were opened with."""
    root = plan.folder
    check_folder(out, root)
    target = real_path(out)
    nearest = next(folder for folder in target.parents if folder.exists())
    with writing(out), draft_beside(nearest / target.name) as draft:
        draft.mkdir()
        changes = _write_changes(plan, draft, part(progress, 0, 0.3))
        rewritten = sum(path.is_file() for path in matching(draft, "**/*"))
        others = [name for name in _files(plan) if not (draft / name).exists()]
        for name, copying in shared_among(part(progress, 0.3, 0.4), others):
            copying(0, f"Copying {name.name}")
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with reading(name.as_posix()):
                source = (root / name).open("rb")
            with source, (draft / name).open("xb") as copy:
                shutil.copyfileobj(source, copy)
        found = scan(open_raster(draft, options, part(progress, 0.4, 0.55)), progress=part(progress, 0.55, 1))
        check_folder(out, root)
        target.parent.mkdir(parents=True, exist_ok=True)
        move_folder(draft, target)
    return MendResult(
        out, tuple(sorted(changes, key=lambda change: change.name)), rewritten, len(others), found
    )


def _write_changes(plan: MendPlan, draft: Path, progress: Progress) -> list[FileChange]:
    results = []
    for change, stage in shared_among(progress, plan.changes()):
        stage(0, f"Mending {change.name}")
        results.append(_write_change(plan.world, change, draft))
    return results


def _write_change(world: RasterWorld, change: TileChange, draft: Path) -> FileChange:
    """Write one file, unless it stays as it is, or its format does not allow it."""
    image = world.image(change.repair.tile_set.channels[0].name, change.stored)
    try:
        pixels, cut_off = mended_pixels(world, change.repair, change.tile)
        if pixels is None:
            return FileChange(change.name, change.fault, "Left as it is", change.needs_export)
        written = write_like(image, pixels, draft / image.name)
    except InputError as error:
        return FileChange(change.name, change.fault, f"Left as it is: it {error.problem.cause}", True)
    clipped = f"{counted(cut_off, 'value')} did not fit the format's range" * bool(cut_off)
    action = "; ".join(filter(None, (change.action, clipped, written.loss, written.remark)))
    return FileChange(change.name, change.fault, action, change.needs_export or bool(clipped or written.loss))


def _files(plan: MendPlan) -> Sequence[Path]:
    """All that belongs in the copy, relative to the folder: the tiles, and whatever lies beside them."""
    return sorted({path.relative_to(plan.folder) for path in (*plan.world.files, *_walk(plan.folder))})


def _walk(root: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(root):
        folders[:] = (name for name in folders if not is_hidden(name))
        paths = (Path(parent, name) for name in names if not is_litter(name))
        yield from filter(Path.is_file, paths)
