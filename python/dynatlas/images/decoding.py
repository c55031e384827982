"""Reads image files."""

from os import PathLike

from .arrays import Image, to_rgba

MAX_TEXELS = 16384 * 16384


def png_decoder() -> str:
    """The library that reads PNG files."""
    return "Pillow"


def read_image(path: str | PathLike[str]) -> Image:
    """Read an image file as RGBA. Raises OSError or ValueError with the file's name."""
    import PIL.Image

    with PIL.Image.open(path) as image:
        return to_rgba(image).copy()
