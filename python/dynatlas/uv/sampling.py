"""Texture filtering on the CPU, with clamp-to-edge: what a GPU would draw, without one."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import one_of
from . import columns

Image = NDArray[np.uint8]
Filter = Literal["linear", "nearest"]


def texture(image: Image, name: str = "image") -> Image:
    """`image` as the core samples it."""
    array = np.asarray(image)
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] != 4:
        raise TypeError(
            f"{name} must be a (height, width, 4) uint8 array, not {array.shape} {array.dtype}"
        )
    return array if array.strides[1:] == (4, 1) else np.ascontiguousarray(array)


def mipmaps(image: Image) -> list[Image]:
    """Return `image` and its halvings down to 1x1. Channels are averaged apart, as on a GPU."""
    levels = [texture(image)]
    while levels[-1].shape[:2] != (1, 1):
        levels.append(_core.next_mipmap(levels[-1]))
    return levels


def sample(
    image: Image | list[Image], uvs: ArrayLike, *, filter: Filter = "linear", level: float = 0.0
) -> NDArray[np.float32]:
    """Return (..., 4) colours from 0 to 1 at (..., 2) `uvs`, with v down.

    `image` is one image or the list from `mipmaps`. A fractional `level` blends two of that list.
    """
    one_of(filter, "filter", ("linear", "nearest"))
    points = columns.pairs(uvs, "uvs")
    if not np.isfinite(points).all():
        raise ValueError("uvs must be finite")
    level = columns.amount(level, "level")
    levels = image if isinstance(image, list) and image else [image]
    if level > 0 and not isinstance(image, list):
        raise ValueError("a level above 0 needs the list from mipmaps(image)")
    blend, first = math.modf(min(level, len(levels) - 1))

    def at(index: int) -> NDArray[np.float32]:
        return _core.sample(texture(np.asarray(levels[index])), points, filter == "nearest")

    colors = at(int(first))
    if blend:
        colors += np.float32(blend) * (at(int(first) + 1) - colors)
    return colors.reshape(*points.shape[:-1], 4)


def draw(
    image: Image | list[Image],
    quad: ArrayLike,
    size: int | tuple[int, int],
    *,
    filter: Filter = "linear",
) -> Image:
    """Return a picture of `size` that is filled by one (4, 2) `quad` of UVs, such as `frame.uv`.

    Given the list from `mipmaps`, it chooses the level from the scale, as OpenGL does.
    """
    width, height = columns.picture_size(size)
    corners = columns.pairs(quad, "quad")
    if corners.shape not in ((4, 2), (1, 4, 2)) or not np.isfinite(corners).all():
        raise ValueError("quad must be four finite pairs of UVs: BL, BR, TL, TR")
    bottom_left, _, top_left, top_right = corners.reshape(4, 2)
    across, down = (top_right - top_left) / width, (bottom_left - top_left) / height
    row = top_left + (np.arange(width)[:, None] + 0.5) * across
    uvs = row + (np.arange(height)[:, None, None] + 0.5) * down
    level = 0.0
    if isinstance(image, list) and image:
        texels = texture(image[0]).shape[1::-1]
        level = math.log2(max(math.hypot(*across * texels), math.hypot(*down * texels), 1))
    return (sample(image, uvs, filter=filter, level=level) * 255 + 0.5).astype(np.uint8)
