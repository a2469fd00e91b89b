"""Reports and views as files, in the format that a file's name asks for. What is read is not trusted."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from viewer.core.files import write_atomically
from viewer.core.png import png_size, read_text
from viewer.core.problems import InputError
from viewer.core.stored import as_json
from viewer.render.recipe import MAX_RECIPE_BYTES, PNG_KEYWORD, Recipe, from_json
from viewer.report.model import (
    MAX_MANIFEST_BYTES,
    MAX_REPORT_BYTES,
    MAX_SHOT_PIXELS,
    ImageStore,
    Report,
    picture_name,
)
from viewer.report.upgrade import without_folders

VIEW_SUFFIX = ".seamview"
REPORT_FORMATS = {".html": "html", ".htm": "html", ".pdf": "pdf", ".md": "markdown"}


def report_format(path: Path) -> ModuleType:
    """Load the module that has the `write` and `read` of a report's format."""
    if name := REPORT_FORMATS.get(path.suffix.lower()):
        return import_module(f"viewer.report.{name}")
    raise InputError("a report's name must end in .html, .pdf or .md", str(path))


def write_report(report: Report, images: ImageStore, path: Path) -> None:
    report_format(path).write(report, images, path)


def read_report(path: Path) -> tuple[Report, ImageStore]:
    """Read a report and its pictures, without those that are lost or were altered."""
    with _reading(path):
        if path.stat().st_size > MAX_REPORT_BYTES:
            raise InputError(f"is larger than the limit of {MAX_REPORT_BYTES >> 20} MB", str(path))
        manifest, pictures = report_format(path).read(path)
    if manifest is None:
        raise InputError("is not a Seamscope report, or has lost its recipe", str(path))
    sizes = ((content, png_size(content) or (0, 0)) for content in pictures)
    images = {picture_name(content): content for content, (w, h) in sizes if 0 < w * h <= MAX_SHOT_PIXELS}
    return from_json(Report, manifest, MAX_MANIFEST_BYTES, str(path)), images


def read_for_recheck(path: Path) -> tuple[Report, ImageStore]:
    """The report with only what a recheck may carry over into a new one."""
    report, images = read_report(path)
    entries = tuple(replace(entry, before=()) for entry in report.entries)
    report = replace(report, entries=entries, issues=tuple(map(without_folders, report.issues)))
    if lost := [name for name in report.pictures if name not in images]:
        raise InputError(f"its picture {lost[0]} is missing, or was altered", str(path))
    return report, images


def write_view(recipe: Recipe, path: Path) -> None:
    write_atomically(path, as_json(recipe) + b"\n")


def carries_views(path: Path) -> bool:
    """Tell quickly whether a file holds saved views. A PNG without a recipe is a raster."""
    suffix = path.suffix.lower()
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        return False
    with suppress(OSError), path.open("rb") as stream:
        if suffix == ".png":
            return read_text(stream, PNG_KEYWORD, 1) is not None
    return suffix in (VIEW_SUFFIX, *REPORT_FORMATS)


def read_views(path: Path) -> list[tuple[str, Recipe]]:
    """Read the views of a picture, a view file or a report, each with its title. There is at least one."""
    if path.suffix.lower() in REPORT_FORMATS:
        report, _ = read_report(path)
        return report.shots or [(report.heading, report.subject)]
    with _reading(path), path.open("rb") as stream:
        limit = MAX_RECIPE_BYTES + 1
        content = (
            read_text(stream, PNG_KEYWORD, limit) if path.suffix.lower() == ".png" else stream.read(limit)
        )
    if content is None:
        raise InputError(
            "carries no recipe, so it cannot open as a view: Seamscope did not save it, or another "
            "program removed it",
            str(path),
        )
    return [(path.stem, from_json(Recipe, content, MAX_RECIPE_BYTES, str(path)))]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", str(path)) from error
    except ValueError as error:
        raise InputError(f"is damaged: {error}", str(path)) from error
