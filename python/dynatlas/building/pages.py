"""Turns a layout of blocks into pages and frames."""

from collections.abc import Mapping

import numpy as np

from .. import _core
from ..atlas import Frame
from ..images import Image
from ..packing import Layout
from ..parallel import parallel_map
from .blocks import Block, Cut


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def paint_pages(layout: Layout, blocks: list[Block], align: int, threads: int) -> list[Image]:
    """A block's ring also fills what is left of its last aligned cells."""
    pages = [np.zeros((height, width, 4), np.uint8) for width, height in layout.page_sizes.tolist()]
    rects, rotated = layout.rects.tolist(), layout.rotated.tolist()
    members: list[list[int]] = [[] for _ in pages]
    for block, page in enumerate(layout.page.tolist()):
        members[page].append(block)

    def paint(page: int) -> None:
        for block in members[page]:
            x, y, width, height = rects[block]
            cells = pages[page][y : round_up(y + height, align), x : round_up(x + width, align)]
            _core.paste(cells, blocks[block].texels, 0, 0, rotated[block])

    parallel_map(paint, range(len(pages)), threads)
    return pages


def make_frames(
    layout: Layout, cuts: Mapping[str, Cut], index: Mapping[str, int], ring: int
) -> dict[str, Frame]:
    rects = list(map(tuple, (layout.rects + np.array([1, 1, -2, -2]) * ring).tolist()))
    pages, rotations = layout.page.tolist(), (layout.rotated * 90).tolist()
    page_sizes = list(map(tuple, layout.page_sizes.tolist()))
    frames = {}
    for name, (_, offset, source_size, extras) in cuts.items():
        block = index[name]
        place = pages[block], rects[block], rotations[block]
        frames[name] = Frame(*place, offset, source_size, page_sizes[pages[block]], **extras)
    return frames
