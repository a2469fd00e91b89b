"""Writes saves as the game's versions do, with plain Python that shares nothing with the reader."""

import gzip
import struct
import zlib

import imagecodecs
import numpy as np

from viewer.engines.minecraft.saves.kernels import xxh32

V1_12, V1_13, V1_15, V1_16, V1_18, V1_21_4, V26_3, V26_4 = 1343, 1519, 2230, 2586, 2860, 4189, 5023, 5131
NUMBERS = {
    "air": 0,
    "stone": 1,
    "grass_block": 2,
    "bedrock": 7,
    "water": 9,
    "oak_leaves": 18,
    "netherrack": 87,
}
BIOME_NUMBERS = {"plains": 1, "desert": 2, "forest": 4}
NAMES = list(NUMBERS)
AIR, STONE, GRASS, BEDROCK, WATER, LEAVES, NETHERRACK = range(len(NAMES))
_ARRAYS = {"|u1": 7, ">i4": 11, ">u8": 12}


def _text(text):
    return struct.pack(">H", len(text.encode())) + text.encode()


def _tagged(value):
    """Returns a value's type and payload. A bool is a byte, and NumPy's scalars keep their size."""
    if isinstance(value, dict):
        members = ((name, *_tagged(each)) for name, each in value.items())
        return 10, b"".join(bytes([kind]) + _text(name) + body for name, kind, body in members) + b"\0"
    if isinstance(value, list):
        items = list(map(_tagged, value))
        return 9, struct.pack(">Bi", items[0][0] if items else 0, len(items)) + b"".join(b for _, b in items)
    if isinstance(value, np.ndarray):
        return _ARRAYS[value.dtype.str], struct.pack(">i", value.size) + value.tobytes()
    if isinstance(value, str):
        return 8, _text(value)
    kind, code = {bool: (1, "b"), np.int8: (1, "b"), int: (3, "i"), np.int64: (4, "q"), float: (6, "d")}[
        type(value)
    ]
    return kind, struct.pack(f">{code}", value)


def nbt(root):
    return b"\x0a\0\0" + _tagged(root)[1]


def packed(indexes, bits, tight=False):
    cells = np.asarray(indexes, np.uint64).ravel()
    digits = (cells[:, None] >> np.arange(bits, dtype=np.uint64) & np.uint64(1)).astype(np.uint8).ravel()
    used = 64 if tight else 64 // bits * bits
    rows = np.pad(digits, (0, -len(digits) % used)).reshape(-1, used)
    return np.packbits(np.pad(rows, ((0, 0), (0, 64 - used))), bitorder="little").view("<u8").astype(">u8")


def _entry(name, version, index):
    if version < V26_3:
        return {"Properties": {"Name": "a decoy"}, "Name": f"minecraft:{name}"}
    return {"id": name, "properties": {"lit": "true"}} if index % 2 else {"": f"minecraft:{name}"}


def _biome_cells(names, version):
    """`names` is [y, z, x] for a section's 64 cells."""
    palette, cells = np.unique(names, return_inverse=True)
    cells = cells.reshape(4, 4, 4)
    if version >= V26_4:
        cells = cells.repeat(4, 0).repeat(4, 1).repeat(4, 2)
    data = {"data": packed(cells, (len(palette) - 1).bit_length())} if len(palette) > 1 else {}
    return {**data, "palette": [name if ":" in name else f"minecraft:{name}" for name in palette.tolist()]}


def _section(y, blocks, names, biomes, version):
    if version <= V1_12:
        numbers = np.array([NUMBERS[name] for name in names], np.uint8)[blocks.ravel()]
        return {"Blocks": numbers, "Data": np.zeros(2048, np.uint8), "Y": np.int8(y)}
    used, cells = np.unique(blocks, return_inverse=True)
    palette = [_entry(names[block], version, index) for index, block in enumerate(used)]
    if version >= V26_3 and len(used) == 1:
        palette = [names[used[0]]]
    data = packed(cells, max(4, (len(used) - 1).bit_length()), tight=version < V1_16)
    if version < V1_18:
        return {"BlockStates": data, "Palette": palette, "Y": np.int8(y)}
    states = {**({"data": data} if len(used) > 1 else {}), "palette": palette}
    return {"biomes": _biome_cells(biomes, version), "block_states": states, "Y": np.int8(y)}


def chunk(cx, cz, blocks, version=V1_21_4, biomes="plains", names=NAMES, status="full", bottom=0, **more):
    """`blocks` is [y, z, x] from y = `bottom`. `biomes` is one name, or names by cell."""
    cells = np.broadcast_to(biomes, (len(blocks) // 4, 4, 4))
    sections = [
        _section((bottom + y) // 16, blocks[y : y + 16], names, cells[y // 4 : y // 4 + 4], version)
        for y in range(0, len(blocks), 16)
    ]
    own = {"zPos": cz, "xPos": cx, "Entities": [{"Name": "a decoy", "Pos": [1.0, 2.0], "data": []}], **more}
    if version >= V1_18:
        key = "status" if version >= V26_4 else "Status"
        return {"sections": sections[::-1], key: f"minecraft:{status}", **own, "DataVersion": version}
    numbers = np.vectorize(BIOME_NUMBERS.get)(cells)
    columns = numbers[0].repeat(4, 0).repeat(4, 1).ravel()
    if version <= V1_12:
        own |= {"TerrainPopulated": status == "full", "Biomes": columns.astype(np.uint8)}
    else:
        stored = columns if version < V1_15 else np.pad(numbers.ravel(), (0, 1024 - numbers.size), "edge")
        finished = "postprocessed" if version == V1_13 and status == "full" else status
        own |= {"Status": finished, "Biomes": stored.astype(">i4")}
    return {"Level": {"Sections": sections, **own}, "DataVersion": version}


def columns(heights, top=96, bottom=0):
    """Returns the blocks of stone under grass at `heights` [z, x]."""
    ys = np.arange(bottom, top)[:, None, None]
    heights = np.broadcast_to(heights, (16, 16))
    return np.where(ys < heights, STONE, np.where(ys == heights, GRASS, AIR))


def _lz4(content):
    stream = b""
    for number, start in enumerate([*range(0, len(content), 4096), len(content)]):
        block = content[start : start + 4096]
        method, body = (0x20, imagecodecs.lz4_encode(block)) if block and number % 2 else (0x10, block)
        checksum = xxh32(np.frombuffer(block, np.uint8), 0x9747B28C) & 0xFFFFFFF if block else 0
        stream += b"LZ4Block" + struct.pack("<BIII", method, len(body), len(block), checksum) + body
    return stream


COMPRESSIONS = {1: gzip.compress, 2: lambda content: zlib.compress(content, 1), 3: bytes, 4: _lz4}


def write_regions(folder, chunks, compression=2):
    """`chunks` gives each (cx, cz) a chunk, or the bytes of its NBT."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {}
    for (cx, cz), each in chunks.items():
        content = files.setdefault(f"r.{cx >> 5}.{cz >> 5}.mca", bytearray(8192))
        body = COMPRESSIONS[compression & 127](each if isinstance(each, bytes) else nbt(each))
        if compression & 128:
            (folder / f"c.{cx}.{cz}.mcc").write_bytes(body)
            body = b""
        content += bytes(-len(content) % 4096)  # the last sector stays unpadded
        record, slot = struct.pack(">IB", len(body) + 1, compression) + body, cx % 32 + cz % 32 * 32
        struct.pack_into(">I", content, 4 * slot, len(content) // 4096 << 8 | -(-len(record) // 4096))
        content += record
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def _noise(name):
    source = {"type": "minecraft:multi_noise", "preset": f"minecraft:{name}"}
    return {"generator": {"type": "minecraft:noise", "settings": f"minecraft:{name}", "biome_source": source}}


def write_dat(path, root):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(nbt(root)))


def world_settings(seed):
    dimensions = {"minecraft:overworld": _noise("overworld"), "minecraft:the_nether": _noise("nether")}
    return {"seed": np.int64(seed), "dimensions": dimensions}


def write_level(folder, seed=1, version=V1_21_4, packs=("vanilla",)):
    data = {"DataVersion": version, "DataPacks": {"Enabled": list(packs)}}
    if version < V1_16:
        data["RandomSeed"] = np.int64(seed)
    elif version < 4786:
        data["WorldGenSettings"] = world_settings(seed)
    else:
        write_dat(folder / "data/minecraft/world_gen_settings.dat", {"data": world_settings(seed)})
    write_dat(folder / "level.dat", {"Data": data})
    return folder


def hills(cx, cz, rise=0):
    z, x = np.mgrid[16 * cz : 16 * cz + 16, 16 * cx : 16 * cx + 16]
    return np.rint(40 + rise + 9 * np.sin(x / 19 + np.sin(z / 31)) + 6 * np.cos(z / 13 + x / 47)).astype(int)


def square(side, corner=0):
    return [(cx, cz) for cz in range(corner, corner + side) for cx in range(corner, corner + side)]


def seeded_chunk(world, cx, cz, version=V1_21_4, rise=0, **more):
    """Returns a chunk of hills whose biomes, at the heights that are compared, are those of a world."""
    cells = np.full((72, 4, 4), "minecraft:plains", "U60")
    for y in (-60, -20, 20, 64, 100, 200):
        found = world.sample(["biome"], 16 * cx, 16 * cz, 4, 4, 4, y)["biome"]
        cells[(y + 64) // 4 :] = np.array(world.layers["biome"].categories)[found]
    return chunk(cx, cz, columns(hills(cx, cz, rise), 224, -64), version, cells, bottom=-64, **more)
