"""Each file is written by another library than Seamscope's writer, or by hand, and then read by it too."""

import struct
import zlib

import imagecodecs
import numpy as np
import OpenEXR
import PIL.Image
import pytest
import tifffile
from PIL.PngImagePlugin import PngInfo

from viewer.core.problems import InputError
from viewer.engines.raster.formats import read_bands, read_headers
from viewer.engines.raster.mend.writers import write_like
from viewer.engines.raster.options import RasterOptions

RAMP = np.add.outer(np.arange(20) * 7, np.arange(21) * 5)
GREY, DEEP = RAMP.astype(np.uint8), (RAMP * 251).astype(np.uint16)
COLOR = np.dstack([GREY, GREY[::-1], GREY[:, ::-1], 255 - GREY])


def flipped(path, **options):
    """Write the file again upside down."""
    (image,) = read_headers(path.parent, [path.name], RasterOptions(**options))
    pixels = np.concatenate(list(read_bands(image)))
    written = write_like(
        image, pixels[::-1].astype(pixels.dtype.newbyteorder("=")), path.parent / "out" / path.name
    )
    return path.parent / "out" / path.name, written


def picture(mode):
    if mode == "P":
        return PIL.Image.fromarray(COLOR[..., :3]).quantize(12)
    return PIL.Image.fromarray(DEEP) if mode == "I;16" else PIL.Image.fromarray(COLOR).convert(mode)


@pytest.mark.parametrize(
    ("suffix", "mode", "settings"),
    [
        *(("png", mode, {}) for mode in ("1", "L", "LA", "I;16", "RGB", "RGBA", "P")),
        ("png", "P", {"bits": 4, "transparency": 3}),
        ("png", "L", {"transparency": 7}),
        *(("tga", mode, {"id_section": b"mine"}) for mode in ("L", "LA", "RGB", "RGBA", "P")),
        ("tga", "RGB", {"compression": "tga_rle", "orientation": 1, "id_section": b"mine"}),
        *(("bmp", mode, {"dpi": (300, 300)}) for mode in ("1", "L", "RGB", "RGBA", "P")),
        *(("webp", mode, {"lossless": True, "exact": True, "xmp": b"<x/>"}) for mode in ("RGB", "RGBA")),
        *(("dds", mode, {}) for mode in ("L", "RGB", "RGBA")),
        ("pgm", "L", {}),
        ("pgm", "I;16", {}),
        ("ppm", "RGB", {}),
        *(
            ("tif", mode, {"compression": "tiff_lzw", "dpi": (72, 72)})
            for mode in ("1", "L", "I;16", "RGBA", "P")
        ),
    ],
)
def test_a_picture_keeps_its_mode_and_metadata(tmp_path, suffix, mode, settings):
    (notes := PngInfo()).add_text("Author", "Someone")
    picture(mode).save(path := tmp_path / f"a.{suffix}", pnginfo=notes, **settings)
    copy, written = flipped(path)
    with PIL.Image.open(path) as before, PIL.Image.open(copy) as after:
        assert np.array_equal(np.asarray(before)[::-1], np.asarray(after))
        assert (after.format, after.mode, after.info) == (before.format, before.mode, before.info)
        assert after.getpalette() == before.getpalette()
    assert not written.loss


def test_a_png_keeps_16_bits_in_colour(tmp_path):
    pixels = COLOR.astype(np.uint16) * 251
    (path := tmp_path / "a.png").write_bytes(imagecodecs.png_encode(pixels))
    assert np.array_equal(imagecodecs.png_decode(flipped(path)[0].read_bytes()), pixels[::-1])


def test_an_interlaced_png_is_written_plainly(tmp_path):
    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    passes = [
        (0, 0, 8, 8),
        (0, 4, 8, 8),
        (4, 0, 8, 4),
        (0, 2, 4, 4),
        (2, 0, 4, 2),
        (0, 1, 2, 2),
        (1, 0, 2, 1),
    ]
    rows = b"".join(
        b"\0" + row.tobytes() for z, x, down, across in passes for row in GREY[z::down, x::across]
    )
    chunks = (
        (b"IHDR", struct.pack(">IIBBBBB", 21, 20, 8, 0, 0, 0, 1)),
        (b"IDAT", zlib.compress(rows)),
        (b"IEND", b""),
    )
    (path := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks))
    assert np.array_equal(imagecodecs.png_decode(flipped(path)[0].read_bytes()), GREY[::-1])


@pytest.mark.parametrize(
    ("pixels", "settings"),
    [
        (RAMP.astype(np.float32) / 7, {"compression": "zlib", "predictor": True, "tile": (16, 16)}),
        (RAMP.astype(np.int16) - 99, {"byteorder": ">", "bigtiff": True, "rowsperstrip": 4}),
        (RAMP.astype(np.float16), {}),
        (np.moveaxis(COLOR[..., :3], 2, 0), {"photometric": "rgb", "planarconfig": "separate"}),
        (COLOR[..., :2], {"photometric": "minisblack", "planarconfig": "contig", "compression": "packbits"}),
    ],
)
def test_a_tiff_keeps_its_layout_and_tags(tmp_path, pixels, settings):
    place = [(33550, "d", 3, (30, 30, 0)), (33922, "d", 6, (0, 0, 0, 5e5, 4e6, 0)), (42113, "s", 0, "-9999")]
    tifffile.imwrite(
        path := tmp_path / "a.tif",
        pixels,
        extratags=place,
        description="Mine",
        software="A tool",
        metadata=None,
        **settings,
    )
    with tifffile.TiffFile(path) as before, tifffile.TiffFile(flipped(path)[0]) as after:
        assert np.array_equal(np.flip(pixels, before.pages[0].axes.index("Y")), after.asarray())
        old, new = (
            {
                tag.name: tag.value
                for tag in each.pages[0].tags
                if not tag.name.endswith(("Offsets", "Counts"))
            }
            for each in (before, after)
        )
        assert (new, after.byteorder, after.is_bigtiff) == (old, before.byteorder, before.is_bigtiff)


def test_an_exr_keeps_its_attributes_and_each_channel_s_type(tmp_path):
    channels = {"R": RAMP.astype(np.float16), "G": RAMP.astype(np.float32) / 7, "B": RAMP.astype(np.uint32)}
    OpenEXR.File({"compression": OpenEXR.PIZ_COMPRESSION, "owner": "Someone"}, dict(channels)).write(
        str(path := tmp_path / "a.exr")
    )
    after = OpenEXR.File(str(flipped(path)[0]), separate_channels=True)
    assert (after.header()["owner"], after.header()["compression"]) == ("Someone", OpenEXR.PIZ_COMPRESSION)
    for name, pixels in channels.items():
        assert np.array_equal(after.channels()[name].pixels, pixels[::-1])
        assert after.channels()[name].pixels.dtype == pixels.dtype


@pytest.mark.parametrize("pixels", [np.asfortranarray(COLOR), DEEP.astype(">u2"), RAMP > 99, RAMP[None] / 3])
def test_an_npy_keeps_its_header_and_what_follows_it(tmp_path, pixels):
    for name, values in (
        ("a", pixels),
        ("b", np.flip(pixels, int(len(pixels) == 1)).copy("A" if pixels.flags.c_contiguous else "F")),
    ):
        with (tmp_path / f"{name}.npy").open("wb") as stream:
            np.save(stream, values)
            stream.write(b"a note")
    assert flipped(tmp_path / "a.npy")[0].read_bytes() == (tmp_path / "b.npy").read_bytes()


@pytest.mark.parametrize(
    ("name", "dtype"), [("a.r16", "<u2"), ("a.raw", ">u2"), ("a.r32", "<f4"), ("a.hgt", ">i2")]
)
def test_a_headerless_file_keeps_its_type_and_byte_order(tmp_path, name, dtype):
    (path := tmp_path / name).write_bytes((pixels := (RAMP[:, :20] * 99).astype(dtype)).tobytes())
    assert flipped(path)[0].read_bytes() == pixels[::-1].tobytes()


@pytest.mark.parametrize(
    ("name", "header", "rows"),
    [
        (
            "a.asc",
            "ncols 2\r\nnrows 2\r\ncellsize 30\r\nNODATA_value -9999\r\n",
            ["1.25 -9999.00\r\n", "3.50 4.00\r\n"],
        ),
        ("a.asc", "ncols 2\nnrows 2\n", ["1,5 2,0\n", "3,5 4,0\n"]),
        ("a.pgm", "P2\n# mine\n2 2\n1000\n", ["1 999\n", "3 4\n"]),
    ],
)
def test_a_text_file_keeps_its_header_and_digits(tmp_path, name, header, rows):
    (path := tmp_path / name).write_bytes("".join([header, *rows]).encode())
    assert flipped(path)[0].read_bytes().decode() == "".join([header, *rows[::-1]])


def test_a_dds_gets_new_mipmaps(tmp_path):
    PIL.Image.fromarray(np.arange(16, dtype=np.uint8).reshape(4, 4) * 8).save(path := tmp_path / "a.dds")
    content = path.read_bytes()
    path.write_bytes(content[:28] + struct.pack("<I", 3) + content[32:] + bytes(5))
    assert list(flipped(path)[0].read_bytes()[-5:]) == [84, 100, 20, 36, 60]


@pytest.mark.parametrize("suffix", ["jpg", "webp"])
def test_a_lossy_format_says_so(tmp_path, suffix):
    picture("RGB").save(path := tmp_path / f"a.{suffix}", quality=95)
    copy, written = flipped(path)
    with PIL.Image.open(path) as before, PIL.Image.open(copy) as after:
        assert np.abs(np.asarray(before, int)[::-1] - np.asarray(after)).mean() < 4
    assert "loses a little" in written.loss


def test_what_cannot_be_written_is_refused(tmp_path):
    picture("RGB").save(tmp_path / "a.dds", pixel_format="DXT1")
    tifffile.imwrite(tmp_path / "a.tif", np.stack([DEEP, DEEP]))
    for name, cause in (("a.dds", "compressed"), ("a.tif", "several images")):
        with pytest.raises(InputError, match=cause):
            flipped(tmp_path / name)
        assert not (tmp_path / "out" / name).exists()
