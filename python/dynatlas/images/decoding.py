"""Reads image files, by their content and not their extension."""

import os
import stat
from io import BytesIO
from os import PathLike

import numpy as np

from .arrays import MAX_TEXELS, Image, check_size, to_rgba
from .png_chunks import SIGNATURE

try:
    from .._png import read as _stb_read
except ImportError:
    _stb_read = None  # type: ignore[assignment]

TAIL = 128
_PILLOW_FORMATS = ("JPEG", "WEBP", "GIF", "BMP", "TIFF", "TGA")
_MAX_BYTES = 8 * MAX_TEXELS


def png_decoder() -> str:
    """The library that reads PNG files: "stb_image", or "Pillow" if built without that."""
    return "Pillow" if _stb_read is None else "stb_image"


def read_image(path: str | PathLike[str]) -> Image:
    """Read a PNG, JPEG, WebP, GIF, BMP, TIFF or TGA file as RGBA, upright by its EXIF tag.

    Raises OSError or ValueError with the file's name.
    """
    return read_with_tail(path)[0]


def read_with_tail(path: str | PathLike[str]) -> tuple[Image, bytes]:
    """Return the image and the file's last `TAIL` bytes, which is where a mark would be."""
    if _stb_read is not None and (result := _stb_read(path, MAX_TEXELS)):
        return result
    status = os.stat(os.fspath(path))
    if not stat.S_ISREG(status.st_mode):  # A pipe may never end.
        raise ValueError(f"{path}: expected an image file, not a folder or a device")
    if status.st_size > _MAX_BYTES:
        raise ValueError(f"{path}: it is larger than the limit of {_MAX_BYTES >> 30} GiB")
    with open(path, "rb") as file:
        data = file.read()
    try:
        return _decode(data), data[-TAIL:]
    except MemoryError:
        raise
    except Exception as error:  # Pillow raises many kinds on a damaged file.
        raise ValueError(f"{path}: cannot read the image: {error}") from None


def _decode(data: bytes) -> Image:
    from PIL import Image, ImageOps, UnidentifiedImageError

    from .png_reading import decode_png

    if data.startswith(SIGNATURE):
        return decode_png(data)
    try:
        image = Image.open(BytesIO(data), formats=_PILLOW_FORMATS)
    except UnidentifiedImageError:
        if data.startswith(b"version https://git-lfs"):
            raise ValueError("it is a Git LFS pointer; run `git lfs pull`") from None
        raise ValueError(f"it is not PNG, {', '.join(_PILLOW_FORMATS)}") from None
    check_size(*image.size)
    ImageOps.exif_transpose(image, in_place=True)
    return np.array(to_rgba(image))
