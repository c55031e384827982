"""An image that the simulated game has loaded."""

import hashlib
from collections.abc import Hashable, Sequence
from os import PathLike
from typing import NamedTuple

import numpy as np

from .._core import MAX_SIDE
from ..checks import whole_numbers
from ..images import Image, ImageLike, read_image, to_rgba


class Asset(NamedTuple):
    name: str
    size: tuple[int, int]
    pixels: Image | None
    content: Hashable
    """The same for equal images. Without pixels, that is for one name and size."""
    is_label: bool

    @classmethod
    def of(cls, name: str, image: "ImageLike | Sequence[int]", is_label: bool) -> "Asset":
        if not isinstance(name, str):
            raise TypeError(f"an image's name must be text, not {name!r}")
        if isinstance(image, str | PathLike):
            image = read_image(image)
        if not hasattr(image, "getbands") and np.ndim(image) < 2:
            width, height = whole_numbers(image, f"size of {name!r}", 2, 1, MAX_SIDE)  # type: ignore[arg-type]
            return cls(name, (width, height), None, (name, width, height), is_label)
        pixels = np.ascontiguousarray(to_rgba(image, f"image {name!r}"))
        height, width, _ = pixels.shape
        content = (hashlib.sha256(pixels.data).digest(), width)
        return cls(name, (width, height), pixels, content, is_label)
