"""Encodes PNG: bands of rows are deflated by ISA-L on all cores, and joined into one stream."""

from isal import isal_zlib

from .. import _core
from ..parallel import parallel_map
from .arrays import Image
from .png_chunks import HEADER, SIGNATURE, chunk

_BAND_BYTES = 1 << 20
_LEVEL = 2
_ADLER_BASE = 65521


def encode_png(image: Image, mark: bytes = b"") -> bytes:
    """Return the file. `mark` goes last, in a private chunk that editors must drop."""
    height, width = image.shape[:2]
    rows = max(1, _BAND_BYTES // (4 * width))

    def encode_band(top: int) -> tuple[bytes, int, int]:
        bottom = min(top + rows, height)
        scanlines = _core.scanlines(image, top, bottom, _prediction_pays(image, top, bottom))
        deflater = isal_zlib.compressobj(_LEVEL, wbits=-15)
        stream = b"" if top else b"\x78\x5e"
        stream += deflater.compress(scanlines)
        stream += deflater.flush(isal_zlib.Z_FINISH if bottom == height else isal_zlib.Z_SYNC_FLUSH)
        return chunk(b"IDAT", stream), isal_zlib.adler32(scanlines), len(scanlines)

    bands = parallel_map(encode_band, range(0, height, rows))
    low, high = 1, 0  # The halves of the whole stream's Adler-32, from those of its bands.
    for _, adler, size in bands:
        high = (high + (adler >> 16) + size * (low - 1)) % _ADLER_BASE
        low = (low + (adler & 0xFFFF) - 1) % _ADLER_BASE
    return b"".join(
        [
            SIGNATURE,
            chunk(b"IHDR", HEADER.pack(width, height, 8, 6, 0, 0, 0)),
            *(band for band, _, _ in bands),
            chunk(b"IDAT", (high << 16 | low).to_bytes(4)),
            chunk(b"daTL", mark) if mark else b"",
            chunk(b"IEND"),
        ]
    )


def _prediction_pays(image: Image, top: int, bottom: int) -> bool:
    """Painted art deflates better filtered, and art of few colours as it is. Try a few rows."""
    middle = (top + bottom) // 2
    end = min(middle + max(4, 16384 // image.shape[1]), bottom)
    plain, predicted = (
        len(isal_zlib.compress(_core.scanlines(image, middle, end, predict), _LEVEL))
        for predict in (False, True)
    )
    return predicted < plain
