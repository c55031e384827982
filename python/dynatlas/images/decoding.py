"""Reads image files, by their content and not their extension."""

import os
import stat
from io import BytesIO
from os import PathLike

import numpy as np

from .arrays import MAX_TEXELS, Image, check_size, to_rgba
from .png_chunks import SIGNATURE
from .png_reading import decode_png

_PILLOW_FORMATS = ("JPEG", "WEBP", "GIF", "BMP", "TIFF", "TGA")
_MAX_BYTES = 8 * MAX_TEXELS


def read_image(path: str | PathLike[str]) -> Image:
    """Read a PNG, JPEG, WebP, GIF, BMP, TIFF or TGA file as RGBA, upright by its EXIF tag.

    Raises OSError or ValueError with the file's name.
    """
    return decode_image(read_file(path), os.fspath(path))


def read_file(path: str | PathLike[str]) -> bytes:
    """Return an image file's bytes. A pipe or a device, which may never end, is refused."""
    status = os.stat(os.fspath(path))
    if not stat.S_ISREG(status.st_mode):
        raise ValueError(f"{path}: expected an image file, not a folder or a device")
    if status.st_size > _MAX_BYTES:
        raise ValueError(f"{path}: it is larger than the limit of {_MAX_BYTES >> 30} GiB")
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def decode_image(data: bytes, name: str) -> Image:
    """Return the texels in a file's bytes. `name` is for errors."""
    try:
        return decode_png(data) if data.startswith(SIGNATURE) else _decode_other(data)
    except MemoryError:
        raise
    except Exception as error:  # Pillow raises many kinds on a damaged file.
        raise ValueError(f"{name}: cannot read the image: {error}") from None


def _decode_other(data: bytes) -> Image:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        image = Image.open(BytesIO(data), formats=_PILLOW_FORMATS)
    except UnidentifiedImageError:
        if data.startswith(b"version https://git-lfs"):
            raise ValueError("it is a Git LFS pointer; run `git lfs pull`") from None
        raise ValueError(f"it is not PNG, {', '.join(_PILLOW_FORMATS)}") from None
    check_size(*image.size)
    ImageOps.exif_transpose(image, in_place=True)
    return np.array(to_rgba(image))
