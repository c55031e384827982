import os
import struct
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import png
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import dynatlas as da
from dynatlas.images import decoding, find_sprites, png_decoder
from sprites import noise, write


@pytest.fixture(params=["stb_image", "Pillow"], scope="module")
def decoder(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "Pillow":
            patch.setattr(decoding, "_stb_read", None)
        elif png_decoder() != "stb_image":
            pytest.skip("built without stb_image.h")
        yield


def decode_image(data, name="a.png"):
    with TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(data)
        return da.read_image(Path(folder, name))


def png_file(width, height, stream, colour=6, depth=8, before=(), after=(), interlacing=0):
    header = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlacing)
    chunks = [*before, (b"IHDR", header), *after, (b"IDAT", stream), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))
        for kind, data in chunks
    )


def scanlines(image):
    return b"".join(b"\0" + row.tobytes() for row in image)


def by_pypng(path):
    width, height, rows, info = png.Reader(bytes=path.read_bytes()).read()
    samples = np.array([list(row) for row in rows]).reshape(height, width, -1)
    if info.get("palette") and not info["greyscale"] and samples.shape[2] == 1:
        return np.array([(*entry, 255)[:4] for entry in info["palette"]])[samples[..., 0]]
    depth = info["bitdepth"]
    values = samples >> 8 if depth == 16 else samples * (255 // (2**depth - 1))
    opaque = 255 * (samples != info.get("transparent", -1)).any(axis=2)
    colour = values[..., :1].repeat(3, 2) if info["greyscale"] else values[..., :3]
    return np.dstack([colour, values[..., -1] if info["alpha"] else opaque])


def test_all_of_pngsuite(decoder, shared):
    files = sorted((shared / "formats/pngsuite").glob("*.png"))
    assert len(files) == 160
    if png_decoder() == "stb_image":  # It must take them all, and pass none on to Pillow.
        assert all(decoding._stb_read(file, 2**20) for file in files)
    assert [f.name for f in files if not np.array_equal(da.read_image(f), by_pypng(f))] == []


def test_a_16_bit_colour_key_compares_both_bytes(decoder):
    texels = np.array([[[0x1234] * 3, [0x1299] * 3]], ">u2")
    key = [(b"tRNS", texels[0, 0].tobytes())]
    data = png_file(2, 1, zlib.compress(scanlines(texels)), 2, 16, after=key)
    assert decode_image(data).tolist() == [[[0x12] * 3 + [0], [0x12] * 3 + [255]]]


def test_apples_variant_is_premultiplied_bgra(decoder):
    stored = np.array([[[10, 20, 30, 255], [0, 25, 51, 51]]], np.uint8)
    stream = zlib.compress(scanlines(stored), wbits=-15)
    data = png_file(2, 1, stream, before=[(b"CgBI", b"\x50\0\x20\x06")])
    assert decode_image(data).tolist() == [[[30, 20, 10, 255], [255, 125, 0, 51]]]


def test_an_index_past_the_palette_is_black(decoder):
    data = png_file(2, 1, zlib.compress(b"\0\0\xc8"), 3, after=[(b"PLTE", b"abc")])
    assert decode_image(data).tolist() == [[[97, 98, 99, 255], [0, 0, 0, 255]]]


def test_image_data_may_start_with_an_empty_chunk(decoder):
    data = png_file(3, 2, zlib.compress(scanlines(noise(3, 2))), after=[(b"IDAT", b"")])
    assert np.array_equal(decode_image(data), noise(3, 2))


def test_every_truncation_and_every_flipped_byte_is_refused(decoder):
    data = png_file(3, 2, zlib.compress(scanlines(noise(3, 2))))
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]):
            with pytest.raises(ValueError, match=r"hero\.png: "):
                decode_image(damaged, "hero.png")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (png_file(60000, 60000, b""), "60000x60000 is past the limit"),
        (png_file(0, 4, b""), "header is invalid"),
        (png_file(1, 1, b"", colour=2, depth=4), "header is invalid"),
        (png_file(1, 2, zlib.compress(bytes(5))), "ends early"),
        (png_file(1, 1, b"\x78\x9c\xff\xff\xff"), "corrupt"),
        (png_file(1, 1, zlib.compress(b"\x09rgba")), "cannot read"),
        (png_file(1, 1, zlib.compress(bytes(2)), colour=3), "palette"),
        (png_file(1, 1, zlib.compress(bytes(5)), after=[(b"NEWS", b"")]), "unknown chunk"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"", "not PNG, JPEG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unsound_files_say_why(decoder, data, message):
    with pytest.raises(ValueError, match=message):
        decode_image(data)


def test_surplus_image_data_is_never_inflated(decoder):
    data = png_file(1, 1, zlib.compress(b"\0rgba" + bytes(5_000_000), 1))
    assert decode_image(data + b"trailer").tobytes() == b"rgba"


@given(
    st.integers(1, 19),
    st.integers(1, 19),
    st.sampled_from([(0, 1), (0, 2), (0, 4), (0, 8), (0, 16), (2, 8), (2, 16), (3, 2), (4, 16)]),
    st.integers(0, 1),
    st.integers(0, 2**32),
)
def test_the_decoders_agree_on_any_scanlines(width, height, kind, interlacing, seed):
    # Bytes of at most 4 are valid filters wherever they fall.
    stream = zlib.compress(np.random.default_rng(seed).integers(0, 5, 4000, np.uint8).tobytes())
    extras = [(b"PLTE", b"abcdefghi"), (b"tRNS", b"\0\1" * (3 if kind[0] == 2 else 1))]
    data = png_file(width, height, stream, *kind, after=extras, interlacing=interlacing)
    first = decode_image(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_stb_read", None)
        assert np.array_equal(decode_image(data), first)


@pytest.mark.parametrize("format", ["webp", "tga", "bmp", "gif", "tiff"])
def test_other_formats_are_read_by_content(tmp_path, format):
    image = noise(6, 5)
    Image.fromarray(image[..., :3]).save(tmp_path / "misnamed.png", format, lossless=True)
    assert np.array_equal(da.read_image(tmp_path / "misnamed.png"), image)


def test_jpeg_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(noise(16, 8)[..., :3]).save(tmp_path / "photo.jpg", exif=exif)
    with Image.open(tmp_path / "photo.jpg") as stored:
        assert np.array_equal(da.read_image(tmp_path / "photo.jpg")[..., :3], np.rot90(stored, -1))
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "photo.jpg").read_bytes()[:-40])
    with pytest.raises(ValueError, match=r"cut\.jpg"):
        da.read_image(tmp_path / "cut.jpg")


def test_a_huge_header_is_refused_in_other_formats_too():
    header = struct.pack("<BBB5xHHHHBB", 0, 0, 2, 0, 0, 60000, 60000, 32, 8)
    with pytest.raises(ValueError, match=r"huge\.tga.*limit"):
        decode_image(header + bytes(100), "huge.tga")


def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    with pytest.raises(ValueError, match=r"pipe\.png: expected an image file"):
        da.read_image(tmp_path / "pipe.png")


def test_a_folder_as_people_have_it(tmp_path):
    names = ["B.PNG", "a b/c.png", "a.png/d.png", "角色/走 1.png"]
    hidden = ["._B.PNG", ".git/x.png"]
    folder = write(tmp_path / "art", dict.fromkeys([*names[::-1], *hidden], noise(2, 2)))
    for clutter in (".DS_Store", "Thumbs.db", "B.PNG.meta", "notes.txt"):
        (folder / clutter).write_text("clutter")
    (folder / "a b/loop").symlink_to(folder)
    (folder / "up").symlink_to(tmp_path)
    (folder / "self").symlink_to(folder / "self")
    (folder / "linked").symlink_to(write(tmp_path / "elsewhere", {"e.png": noise(2, 2)}))
    assert list(find_sprites(folder)) == sorted([*names, "linked/e.png"])
