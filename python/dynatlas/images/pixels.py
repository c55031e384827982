"""Trimming, extruding and treating alpha. No function here changes its argument."""

import numpy as np

from .. import _core
from ..checks import whole_number
from .arrays import Image, ImageLike, check_size, to_rgba

MAX_RING = 256


def trim(image: ImageLike) -> tuple[Image, tuple[int, int]]:
    """Return a copy of the visible part of `image`, and its (left, top) within the image.

    Any alpha above 0 is visible. An image that is clear throughout gives its first texel.
    """
    return _core.cut(to_rgba(image), True, 0, 0, 0)


def extrude(image: ImageLike, width: int = 1) -> Image:
    """Return `image` inside a ring of its repeated edge, `width` texels wide."""
    return _core.cut(to_rgba(image), False, whole_number(width, "width", 0, MAX_RING), 0, 0)[0]


def bleed(image: ImageLike, radius: int = 2) -> Image:
    """Return `image` with colour spread `radius` texels into its clear parts.

    Filtering then draws no dark rim. Other clear texels become zero; visible ones never change.
    """
    result = np.array(to_rgba(image), order="C")
    _core.bleed(result, whole_number(radius, "radius", 0))
    return result


def premultiply(image: ImageLike) -> Image:
    """Return `image` with its colour multiplied by its alpha."""
    result = np.array(to_rgba(image), order="C")
    _core.premultiply(result)
    return result


def unpremultiply(image: ImageLike) -> Image:
    """Return a premultiplied `image` with straight alpha. `premultiply` undoes this exactly."""
    result = np.array(to_rgba(image), order="C")
    _core.unpremultiply(result)
    return result


def rescale(image: Image, scale: float) -> Image:
    """Return RGBA `image` resized by area, with no dark rim. Sides are rounded, and at least 1."""
    height, width = (max(1, int(side * scale + 0.5)) for side in image.shape[:2])
    check_size(width, height)
    result = np.empty((height, width, 4), np.uint8)
    _core.resize(result, image)
    return result
