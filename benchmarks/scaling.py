"""What ten times the usual input costs to open and sample, against the usual one.

python -m benchmarks.scaling
"""

import itertools
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import best_times, print_table
from tests.engines.minecraft import packs as game
from tests.engines.omnigrid.packs import Pack, step
from viewer import open_world

_ROUNDS = 2
_salts = itertools.count()  # no two packs are alike, so that no cache can answer


def _fields(folder: Path, count: int) -> None:
    pack = Pack(folder)
    for number in range(count):
        pack.add_field(f"f{number}", f"return math.max(0, noise2(0.01, {next(_salts)}) * 0.5 + 0.2)")
    pack.write()


def _passes(folder: Path, count: int) -> None:
    pack = Pack(folder)
    for number in range(count):
        keys = {"surfaceField": "surface_height", "maskField": "spots", "thickness": 1 + number % 5}
        layer = step(f"p{next(_salts)}", "surface_layer", ("t:sand", "t:rock")[number % 2], **keys)
        pack.set(f"worldgen/passes/{3 + number}", layer)
    pack.write()


def _script(folder: Path, count: int) -> None:
    lines = (f"if n > {number / count} then sum = sum * 0.5 + {next(_salts)} end" for number in range(count))
    Pack(folder).add_field(
        "long", "\n".join(["local n, sum = noise2(0.01, 1), 0", *lines, "return sum"])
    ).write()


def _biome_list(folder: Path, count: int) -> None:
    corners = np.random.default_rng(next(_salts)).uniform(-1, 0.9, (count, 3)).round(3).tolist()
    entries = [
        game.entry(f"a:b{number % 60}", temperature=[t, t + 0.1], humidity=[h, h + 0.1], erosion=[e, e + 0.1])
        for number, (t, h, e) in enumerate(corners)
    ]
    game.write_pack(folder, {game.OVERWORLD: json.dumps(game.dimension(entries))})


def _tiles(folder: Path, count: int) -> None:
    draw = np.random.default_rng(0)
    for number in range(count):
        np.save(folder / f"height_x{number % 16}_y{number // 16}.npy", draw.random((32, 32), np.float32))


def _raster(folder: Path, rows: int) -> None:
    np.save(folder / "height.npy", np.random.default_rng(0).random((rows, 2048), np.float32))


_INPUTS: dict[str, tuple[Callable[[Path, int], None], int]] = {
    "fields": (_fields, 50),
    "passes": (_passes, 35),
    "lines of a script": (_script, 200),
    "entries of a biome list": (_biome_list, 3000),
    "tiles": (_tiles, 256),
    "rows of 2,048 pixels": (_raster, 1024),
}


def _open_and_sample(folders: list[Path]) -> None:
    world = open_world(folders.pop())
    if world.broken:
        raise SystemExit(f"{world.name} is broken: {world.broken}")
    world.sample(list(world.layers), 0, 0, 64, 64, 4)


def _job(parent: Path, write: Callable[[Path, int], None], count: int) -> Callable[[], None]:
    folders = [parent / f"{count}-{turn}" for turn in range(_ROUNDS)]
    for folder in folders:
        folder.mkdir()
        write(folder, count)
    return partial(_open_and_sample, folders)


def main() -> None:
    rows = []
    for name, (write, count) in _INPUTS.items():
        with TemporaryDirectory() as parent:
            usual, large = best_times(
                [_job(Path(parent), write, count * times) for times in (1, 10)], _ROUNDS
            )
        rows.append(
            (f"{count:,} {name}", f"{usual * 1e3:.0f} ms", f"{large * 1e3:.0f} ms", f"{large / usual:.1f}×")
        )
    print_table("Opening, and sampling every layer", ("usual input", "takes", "ten times it", "ratio"), rows)


if __name__ == "__main__":
    main()
