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
    points = columns.pairs(uvs, "uvs")
    if not np.isfinite(points).all():
        raise ValueError("uvs must be finite")
    return _sample(image, points, np.zeros(2), filter, level).reshape(*points.shape[:-1], 4)


def sample_quad(
    image: Image | list[Image],
    quad: ArrayLike,
    size: tuple[int, int],
    filter: Filter = "linear",
    level: float = 0.0,
) -> NDArray[np.float32]:
    """Return the (height, width, 4) colours at the pixel centres of a picture that `quad` fills."""
    bottom_left, _, top_left, top_right = np.asarray(quad, np.float64)
    across, down = (np.arange(0.5, side)[:, None] / side for side in size)
    row = top_left + across * (top_right - top_left)
    return _sample(image, row, down * (bottom_left - top_left), filter, level)


def _sample(
    image: Image | list[Image],
    uvs: NDArray[np.float64],
    shifts: NDArray[np.float64],
    filter: Filter,
    level: float,
) -> NDArray[np.float32]:
    """A row of colours for each of the `shifts` that is added to all `uvs`."""
    nearest = one_of(filter, "filter", ("linear", "nearest")) == "nearest"
    level = columns.amount(level, "level")
    levels = image if isinstance(image, list) and image else [image]
    if level > 0 and not isinstance(image, list):
        raise ValueError("a level above 0 needs the list from mipmaps(image)")
    blend, first = math.modf(min(level, len(levels) - 1))

    def at(index: int) -> NDArray[np.float32]:
        return _core.sample(texture(np.asarray(levels[index])), uvs, shifts, nearest)

    colors = at(int(first))
    if blend:
        colors += np.float32(blend) * (at(int(first) + 1) - colors)
    return colors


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
    corners, level = corners.reshape(4, 2), 0.0
    if isinstance(image, list) and image:
        bottom_left, _, top_left, top_right = corners * texture(image[0]).shape[1::-1]
        steps = math.dist(top_left, top_right) / width, math.dist(top_left, bottom_left) / height
        level = math.log2(max(*steps, 1))
    colors = sample_quad(image, corners, (width, height), filter, level)
    colors *= 255
    colors += 0.5
    return colors.astype(np.uint8)
