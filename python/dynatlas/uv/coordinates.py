"""Texture coordinates: quads, nine-slice grids, point mapping and meshes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from . import columns
from .frames import AnyFrames, Frames

_Places = tuple[int, NDArray[Any], NDArray[np.float32], NDArray[np.uint8], bool]


def _places(rects: ArrayLike, page_size: ArrayLike, rotated: ArrayLike, v_up: bool) -> _Places:
    table = columns.rectangles(rects)
    count = len(table)
    pages = columns.sizes(page_size, "page_size", count)
    return count, table, pages, columns.quarter_turns(rotated, count), v_up


def quads(
    rects: ArrayLike,
    page_size: ArrayLike,
    rotated: ArrayLike = False,
    flip_x: ArrayLike = False,
    flip_y: ArrayLike = False,
    *,
    inset: float = 0.0,
    v_up: bool = False,
) -> NDArray[np.float32]:
    """Return (n, 4, 2) UVs of each upright sprite's corners: BL, BR, TL, TR.

    `rects` are (n, 4): x, y, width and height as they lie on the page. The next four arguments are
    one value for all, or one for each. `rotated` is a bool (90° clockwise) or degrees. Flips act
    on the page's axes, as in Cocos Creator. `inset` moves each edge that many texels inward.
    With `v_up`, v is 0 at the bottom of the page.
    """
    places = _places(rects, page_size, rotated, v_up)
    count = places[0]
    flips = columns.flags(flip_x, "flip_x", count), columns.flags(flip_y, "flip_y", count)
    return _core.uv_quads(places, *flips, columns.amount(inset, "inset")).reshape(-1, 4, 2)


def nine_slice(
    rects: ArrayLike,
    page_size: ArrayLike,
    borders: ArrayLike,
    rotated: ArrayLike = False,
    *,
    inset: float = 0.0,
    v_up: bool = False,
) -> NDArray[np.float32]:
    """Return (n, 4, 4, 2) UVs: four rows, bottom first, of four columns, left first.

    `borders` are left, top, right and bottom in texels, from the edges of the upright rectangle.
    Opposite borders may cross, as in Cocos Creator. The other arguments are those of `quads`.
    """
    places = _places(rects, page_size, rotated, v_up)
    table = columns.floats(borders, "borders", 4, places[0])
    columns.require(table >= 0, table, "borders", "numbers of 0 or more")
    return _core.uv_nine_slice(places, table, columns.amount(inset, "inset")).reshape(-1, 4, 4, 2)


def to_atlas(points: ArrayLike, frames: AnyFrames, *, v_up: bool = False) -> NDArray[np.float32]:
    """Map (..., 2) points from 0..1 across a sprite's untrimmed image to UVs on its page.

    `frames` is one frame for all points, or one for each. With `v_up`, v points up on both sides.
    A point in the margin that was trimmed away maps outside the frame's rectangle.
    """
    return _map(points, Frames.of(frames), v_up, to_page=True)


def from_atlas(points: ArrayLike, frames: AnyFrames, *, v_up: bool = False) -> NDArray[np.float32]:
    """Map (..., 2) UVs on a page to 0..1 across a sprite's image: the inverse of `to_atlas`."""
    return _map(points, Frames.of(frames), v_up, to_page=False)


def _map(points: ArrayLike, frames: Frames, v_up: bool, to_page: bool) -> NDArray[np.float32]:
    pairs = columns.pairs(points, "points")
    count = pairs.size // 2
    if len(frames) not in (1, count):
        raise ValueError(f"{count} points need one frame or {count}, not {len(frames)}")
    places = count, frames.rects, frames.page_sizes, frames.turns, v_up
    return _core.uv_map(places, frames.trims, pairs, to_page).reshape(pairs.shape)


class Mesh(NamedTuple):
    """Buffers that draw n sprites as triangles."""

    vertices: NDArray[np.float32]
    """(4n, 4): x, y, u, v. Each sprite has BL, BR, TL, TR."""
    indices: NDArray[np.uint32]
    """(6n,)"""


def mesh(
    frames: AnyFrames,
    positions: ArrayLike = (0, 0),
    *,
    scale: ArrayLike = 1.0,
    angle: ArrayLike = 0.0,
    pivot: ArrayLike = (0, 0),
    fringe: float = 0.0,
    v_up: bool = False,
) -> Mesh:
    """Return buffers that draw each trimmed sprite where its untrimmed image would show it.

    The `pivot` (0..1 across the untrimmed image, from its top left) lands on `positions`. `scale`
    is a number or (x, y), and mirrors if negative. `angle` is in degrees, clockwise on screen.
    Each is one value for all, or one row for each frame. `fringe` grows a quad by that many texels
    on the sides that were trimmed: 0.5 keeps all that bilinear filtering spreads there.
    With `v_up`, both y and v point up.
    """
    frames = Frames.of(frames)
    count = len(frames)
    scales = columns.numbers(scale, "scale")
    if scales.shape in ((), (count, 1)):
        scales = scales * np.ones(2)
    vertices, indices = _core.uv_mesh(
        (count, frames.rects, frames.page_sizes, frames.turns, v_up),
        frames.trims,
        columns.floats(positions, "positions", 2, count),
        columns.floats(pivot, "pivot", 2, count),
        columns.floats(scales, "scale", 2, count),
        np.radians(columns.floats(angle, "angle", 1, count)) * np.float32(-1 if v_up else 1),
        columns.amount(fringe, "fringe"),
    )
    return Mesh(vertices, indices.reshape(-1))
