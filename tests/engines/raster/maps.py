"""Seeded fields, and writers that save them as other tools do."""

import struct
import zlib

import imagecodecs
import numpy as np
import OpenEXR
import tifffile


def terrain(height, width, seed=0, decay=2.2):
    """Fractal heights from 0 to 1; a smaller `decay` is rougher."""
    rng = np.random.default_rng(seed)
    size = 2 * max(height, width)
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) + 2 / size
    spectrum = np.fft.rfft2(rng.normal(size=(size, size))) / frequency**decay
    field = np.fft.irfft2(spectrum)[:height, :width]
    return (field - field.min()) / np.ptp(field)


def heights(height, width, seed=0, decay=2.2):
    return (terrain(height, width, seed, decay) * 65535).astype(np.uint16)


def save(path, pixels):
    pixels = np.ascontiguousarray(pixels)
    match path.suffix.lower():
        case ".png":
            path.write_bytes(imagecodecs.png_encode(pixels))
        case ".tif" | ".tiff":
            tifffile.imwrite(path, pixels)
        case ".exr":
            save_exr(path, {"Y": pixels})
        case ".npy":
            np.save(path, pixels)
        case _:
            path.write_bytes(pixels.tobytes())
    return path


def save_exr(path, channels, **header):
    planes = {name: np.ascontiguousarray(plane) for name, plane in channels.items()}
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION, **header}, planes).write(str(path))
    return path


def cut(field, size, shared=0):
    """Tiles by (i, j), `size` apart, each with `shared` more rows and columns."""
    rows, columns = (range(0, side - shared, size) for side in field.shape[:2])
    return {
        (i, j): field[z : z + size + shared, x : x + size + shared].copy()
        for j, z in enumerate(rows)
        for i, x in enumerate(columns)
    }


def save_tiles(folder, tiles, pattern="height_x{i}_y{j}.png"):
    for (i, j), tile in tiles.items():
        save(folder / pattern.format(i=i, j=j), tile)
    return folder


def save_png_by_hand(path, size, depth, color_type, rows, interlaced=False, **chunks):
    """`rows` are packed bytes, without their filter byte."""
    header = struct.pack(">IIBBBBB", *size, depth, color_type, 0, 0, interlaced)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    content = b"\x89PNG\r\n\x1a\n"
    for kind, data in {"IHDR": header, **chunks, "IDAT": pixels, "IEND": b""}.items():
        body = kind.encode() + data
        content += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    path.write_bytes(content)
    return path


def whole(world, name=None):
    """A layer's every block; the first layer's unless it is named."""
    name, area = name or next(iter(world.layers)), world.bounds
    return world.sample([name], area.x, area.z, area.width, area.height, precise=True)[name]
