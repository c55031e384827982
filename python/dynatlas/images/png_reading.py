"""Decodes the PNG files that stb_image does not, to the same texels, or says what is wrong.

The file is checked and inflated here, as Pillow passes over some damage.
"""

import zlib
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL.Image import frombytes
from PIL.PngImagePlugin import PngImageFile

from .arrays import Image, check_size, to_rgba
from .pixels import unpremultiply
from .png_chunks import HEADER, SIGNATURE, chunk, chunks

_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_CHANNELS = {_GREY: 1, _RGB: 3, _PALETTE: 1, _GREY_ALPHA: 2, _RGBA: 4}
_DEPTHS = {_GREY: (1, 2, 4, 8, 16), _PALETTE: (1, 2, 4, 8)}
# The left, top, column step and row step of each pass, without interlacing and with it.
_PASSES = (
    [(0, 0, 1, 1)],
    [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4),
     (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)],
)  # fmt: skip


class _Header(NamedTuple):
    width: int
    height: int
    depth: int
    colour: int
    compression: int
    filtering: int
    interlacing: int


def decode_png(data: bytes) -> Image:
    """Return a PNG file's texels, with 16-bit samples cut to their high byte."""
    parts, streams = {}, []
    for kind, content in chunks(data):
        if kind == b"IDAT":
            streams.append(content)
        elif kind in (b"IHDR", b"PLTE", b"tRNS", b"CgBI"):
            parts[kind] = content
        elif kind[:1].isupper():
            raise ValueError(f"it needs the unknown chunk {kind.decode('latin-1')!r}")
    header = _header(parts.get(b"IHDR", b""))
    # Xcode's CgBI variant has no zlib wrapper, and holds premultiplied BGRA.
    apple = b"CgBI" in parts
    scanlines = _inflate(b"".join(streams), _scanline_bytes(header), wrapped=not apple)

    head, key = SIGNATURE + chunk(b"IHDR", parts[b"IHDR"]), parts.get(b"tRNS", b"")
    if header.colour == _PALETTE:
        head, key = head + _palette(parts.get(b"PLTE", b""), key), b""
    elif header.colour in (_GREY_ALPHA, _RGBA) or len(key) != 2 * _CHANNELS[header.colour]:
        key = b""
    image = _pillow_decode(head, scanlines, header, key)
    return unpremultiply(image[..., [2, 1, 0, 3]]) if apple else image


def _header(content: bytes) -> _Header:
    if len(content) != HEADER.size:
        raise ValueError("it has no header")
    header = _Header._make(HEADER.unpack(content))
    check_size(header.width, header.height)
    if not (
        header.width > 0
        and header.height > 0
        and header.colour in _CHANNELS
        and header.depth in _DEPTHS.get(header.colour, (8, 16))
        and header.compression == header.filtering == 0
        and header.interlacing < len(_PASSES)
    ):
        raise ValueError(f"its header is invalid: {header._asdict()}")
    return header


def _scanline_bytes(header: _Header) -> int:
    bits, total = header.depth * _CHANNELS[header.colour], 0
    for left, top, across, down in _PASSES[header.interlacing]:
        if columns := len(range(left, header.width, across)):
            total += len(range(top, header.height, down)) * (1 + (columns * bits + 7) // 8)
    return total


def _inflate(stream: bytes, size: int, wrapped: bool) -> bytes:
    try:
        # Asking for a byte too many reaches the checksum, and still bounds a stream that runs on.
        scanlines = zlib.decompressobj(15 if wrapped else -15).decompress(stream, size + 1)
    except zlib.error as error:
        raise ValueError(f"its image data is corrupt ({error})") from None
    if len(scanlines) < size:
        raise ValueError("its image data ends early")
    return scanlines[:size]


def _palette(colours: bytes, alphas: bytes) -> bytes:
    """Chunks for all 256 entries, so that an index past the palette is black."""
    if not colours or len(colours) % 3 or len(colours) > 768:
        raise ValueError("its palette is missing or invalid")
    return chunk(b"PLTE", colours.ljust(768, b"\0")) + chunk(
        b"tRNS", alphas[:256].ljust(256, b"\xff")
    )


def _pillow_decode(head: bytes, scanlines: bytes, header: _Header, key: bytes) -> Image:
    """Applies the colour key itself, since Pillow gets it wrong at depths other than 8."""
    stream = zlib.compress(scanlines, 0)
    file = PngImageFile(BytesIO(head + chunk(b"IDAT", stream) + chunk(b"IEND")))
    image = np.array(to_rgba(file))
    if key:
        samples, wanted = image[..., :3].astype(np.uint16), np.frombuffer(key, ">u2")
        if header.depth < 16:
            wanted = wanted * (255 // (2**header.depth - 1)) & 255
        elif header.colour == _GREY:
            samples = np.asarray(file)[..., None]
        else:  # Read as little-endian, each sample gives its other byte.
            low = frombytes("RGB", file.size, stream, "zip", "RGB;16L", header.interlacing)
            samples = samples << 8 | np.asarray(low)
        image[(samples == wanted).all(axis=2), 3] = 0
    return image
