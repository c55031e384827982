"""Gives rotated frames the direction that a format wants, without moving any.

Clockwise and counter-clockwise differ by a half turn, which a rectangle can make where it lies.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..atlas import Atlas
from ..images import Image

Rect = tuple[int, int, int, int]

WIDEST_UNKNOWN_RING = 8


def turned(atlas: Atlas, rotation: int) -> Atlas:
    """Return `atlas`, or a copy of it, with every frame upright or turned by `rotation`."""
    wrong = {name: f for name, f in atlas.frames.items() if f.rotation not in (0, rotation)}
    if not wrong:
        return atlas
    turning: dict[int, dict[Rect, str]] = {}
    frames = dict(atlas.frames)
    for name, frame in wrong.items():
        if (after := (frame.rotation + 180) % 360) not in (0, rotation):
            raise ValueError(f"frame {name!r} is rotated; pack without rotation for this format")
        frames[name] = frame._replace(rotation=after)
        turning.setdefault(frame.page, {})[frame.rect] = name
    staying: dict[int, list[Rect]] = {page: [] for page in turning}
    for name, frame in atlas.frames.items():
        if name not in wrong and frame.page in staying:
            staying[frame.page].append(frame.rect)
    pages = list(atlas.pages)
    for page, rects in turning.items():
        pages[page] = _half_turn(pages[page], rects, staying[page], atlas.extrude)
    return replace(atlas, pages=pages, frames=frames)


def _half_turn(
    page: Image, turning: dict[Rect, str], staying: list[Rect], extrude: int | None
) -> Image:
    """A ring turns with its frame. It is taken to reach at most halfway to the next frame."""
    widest = WIDEST_UNKNOWN_RING if extrude is None else extrude
    # Past the page's edge a sampler repeats that edge, so this is the ring of a frame there.
    margin = 2 * widest
    padded = np.pad(page, ((margin, margin), (margin, margin), (0, 0)), "edge")
    texels = padded.view(np.uint32)[..., 0]
    cover = np.zeros(texels.shape, np.uint8)

    def around(plane: NDArray[np.generic], rect: Rect, ring: int) -> NDArray[np.generic]:
        x, y = rect[0] + margin, rect[1] + margin
        return plane[y - ring : y + rect[3] + ring, x - ring : x + rect[2] + ring]

    for rect in set(staying):
        around(cover, rect, 0)[:] = 1
    for rect, name in turning.items():
        if around(cover, rect, 0).any():
            raise ValueError(
                f"frame {name!r} must turn the other way, but overlaps another; repack the atlas"
            )
        around(cover, rect, 0)[:] = 1
    for rect in turning:
        ring, area = 0, rect[2] * rect[3]
        while ring < widest and np.count_nonzero(around(cover, rect, 2 * ring + 2)) == area:
            ring += 1
        block = around(texels, rect, ring)
        block[:] = block[::-1, ::-1]
    return padded[margin : margin + page.shape[0], margin : margin + page.shape[1]]
