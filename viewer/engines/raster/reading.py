"""From a folder's files to decoded sets with their layers."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from viewer.core.problems import InputError, Problem, warning
from viewer.core.progress import Progress, part
from viewer.engines.raster import loose
from viewer.engines.raster.enlarging import enlarge
from viewer.engines.raster.formats import PREFERRED_SUFFIXES, read_headers, suffix_of
from viewer.engines.raster.formats.image import Image
from viewer.engines.raster.grouping import named_set, other_sets
from viewer.engines.raster.headers import Headers, check_headers
from viewer.engines.raster.layers import LayerFinder
from viewer.engines.raster.limits import MAX_DECODED_BYTES
from viewer.engines.raster.names import FileSet, Index, lone, named_apart
from viewer.engines.raster.options import RasterOptions
from viewer.engines.raster.placing import DecodedSet
from viewer.engines.raster.store import PixelStore
from viewer.engines.raster.tiles import Tiles, decode


@dataclass
class SetReader:
    """The steps of reading a raster's sets, which collect their warnings as they go."""

    path: Path
    options: RasterOptions
    problems: list[Problem] = field(default_factory=list)
    unread: list[Problem] = field(default_factory=list)
    broken: dict[str, Problem] = field(default_factory=dict)
    _has_tiles: bool = False
    _passed_over: InputError | None = None

    def read(self, sets: Sequence[FileSet], progress: Progress) -> list[DecodedSet]:
        """Check every header, decode every pixel, and find each set's layers."""
        self._has_tiles = sets[0].tiled
        headers = self._headers(sets, part(progress, 0, 0.1))
        if (size := sum(each.decoded_bytes for each in headers)) > MAX_DECODED_BYTES:
            cause = f"would decode to {size / 2**30:,.1f} GB; the limit is {MAX_DECODED_BYTES >> 30} GB"
            raise InputError(cause, str(self.path))
        with closing(PixelStore()) as store:
            steps = weighted_parts(part(progress, 0.1, 0.8), [each.decoded_bytes for each in headers])
            decoded = [
                tiles
                for each, step in zip(headers, steps, strict=True)
                for tiles in self._decode(each, store, step)
            ]
            if not decoded and self._passed_over:
                raise self._passed_over
            store.seal()
        resolved = [each for tiles in decoded for each in self._resolved(tiles)]
        resolved.sort(key=lambda tiles: "" if tiles.headers.files.tiled else tiles.headers.files.first)
        return _enlarged(self._with_layers(resolved, part(progress, 0.8, 0.95)), part(progress, 0.95, 1))

    def _headers(self, sets: Sequence[FileSet], progress: Progress) -> list[Headers]:
        tiled, strays = [], list[Image]()
        for files, step in zip(
            sets, weighted_parts(progress, [len(each.files) for each in sets]), strict=True
        ):
            try:
                images = self._images(files, step)
            except InputError as error:
                self._pass_over(files, error)
            else:
                tiled += [(files, images)] if files.tiled else []
                strays += [] if files.tiled else images.values()
        found = [named_set(files, images, strays, self.options) for files, images in tiled]
        if self.options.assemble:
            return [*found, *other_sets(strays, self.path.resolve().name, self.options)]
        if len(strays) > 1:
            self.problems.append(
                warning("each file is a layer of its own, so no edges between files are compared")
            )
        return list(map(self._alone, strays))

    def _images(self, files: FileSet, progress: Progress) -> dict[Index, Image]:
        folder, images = (
            (self.path if self.path.is_dir() else self.path.parent).absolute(),
            dict[Index, Image](),
        )
        indexes = sorted(files.files, key=lambda index: index[::-1])
        for index, image in zip(
            indexes, read_headers(folder, [files.files[i] for i in indexes], self.options), strict=True
        ):
            progress(len(images) / len(indexes), f"Checking {image.name}")
            images[index] = image
        return images

    def _alone(self, image: Image) -> Headers:
        return check_headers(lone(image.name), {(0, 0): image}, self.options)

    def _decode(self, headers: Headers, store: PixelStore, progress: Progress) -> list[Tiles]:
        try:
            return [decode(headers, store, progress)]
        except InputError as error:
            images = list(headers.images.values())
            damaged = next((image for image in images if image.name == error.problem.file), None)
            if headers.files.tiled or not damaged:
                raise
            self._pass_over(lone(damaged.name), error)
        images.remove(damaged)
        return [tiles for image in images for tiles in self._decode(self._alone(image), store, progress)]

    def _resolved(self, tiles: Tiles) -> list[Tiles]:
        is_loose = not tiles.headers.files.tiled and len(tiles.starts) > 1
        return loose.resolve(tiles, self.options) if is_loose else [tiles]

    def _with_layers(self, sets: Sequence[Tiles], progress: Progress) -> list[DecodedSet]:
        names = named_apart([tiles.headers.files for tiles in sets])
        packings = [
            LayerFinder(tiles, name, self.options).packings() for tiles, name in zip(sets, names, strict=True)
        ]
        # The option is for the sets that look packed, if any do, and not for the colour map beside them.
        is_any_packed = any(set(each) - {"none"} for each in packings)
        if self.options.encoding not in (None, "none") and not any(packings):
            self.problems.append(warning("--encoding has no effect without an 8-bit colour picture"))
        found, steps = [], weighted_parts(progress, [tiles.headers.decoded_bytes for tiles in sets])
        for tiles, name, likely, step in zip(sets, names, packings, steps, strict=True):
            finder, images = LayerFinder(tiles, name, self.options), tiles.headers.images.values()
            is_meant = likely and (set(likely) - {"none"} or not is_any_packed)
            encoding = self.options.encoding if is_meant else "none"
            found.append(
                DecodedSet(
                    name, tiles, tiles, finder.decoders(encoding or finder.settled_packing(likely), step)
                )
            )
            causes = dict.fromkeys(image.warning for image in images if image.warning)
            self.problems += [
                *(warning(cause, tiles.headers.files.first) for cause in causes),
                *finder.remarks,
            ]
            self.unread += (warning(image.unread, image.name) for image in images if image.unread)
        return found

    def _pass_over(self, files: FileSet, error: InputError) -> None:
        """Leave out a stray file that cannot be read. Raise the error if it is what the user came for."""
        if files.tiled or (not self._has_tiles and suffix_of(files.first) in PREFERRED_SUFFIXES):
            raise error
        self._passed_over = self._passed_over or error
        problem = self.broken[files.name] = error.problem
        self.unread.append(warning(f"passed over: it {problem.cause}", files.first, problem.detail))


def weighted_parts(progress: Progress, weights: Sequence[int]) -> Iterator[Progress]:
    """Share a job's progress among its steps."""
    done, total = 0, sum(weights)
    for weight in weights:
        yield part(progress, done / total, (done + weight) / total)
        done += weight


def _enlarged(sets: list[DecodedSet], progress: Progress) -> list[DecodedSet]:
    if not (mixed := [each for each in sets if each.headers.sizing.is_mixed]):
        return sets
    with closing(PixelStore()) as store:
        enlarged = {each: enlarge(each.tiles, each.decoders[0], store, progress) for each in mixed}
        store.seal()
    return [replace(each, tiles=enlarged.get(each, each.tiles)) for each in sets]
