"""PNG's container: a signature, then chunks with a length, a kind and a CRC."""

from collections.abc import Iterator
from struct import Struct

from isal.isal_zlib import crc32

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = Struct(">IIBBBBB")
"""IHDR: width, height, depth, colour type, compression, filtering and interlacing."""
_START = Struct(">I4s")


def chunk(kind: bytes, content: bytes = b"") -> bytes:
    check = crc32(content, crc32(kind))
    return b"".join((_START.pack(len(content), kind), content, check.to_bytes(4)))


def chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The kind and content of each chunk before IEND. Raises ValueError at any damage."""
    at = len(SIGNATURE)
    while at + 12 <= len(data):
        length, kind = _START.unpack_from(data, at)
        end = at + 8 + length
        if end + 4 > len(data):
            break
        if crc32(data[at + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise ValueError(f"its {kind.decode('latin-1')!r} chunk fails its CRC check")
        if kind == b"IEND":
            return
        yield kind, data[at + 8 : end]
        at = end + 4
    raise ValueError("the file is truncated")
