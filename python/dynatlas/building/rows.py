"""Keeps like sprites side by side, where that costs next to no area.

Deflate looks back only a few rows of a page. Frames that resemble each other compress together if
they lie at one height, which makes a game's pages about a tenth smaller.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..packing import Layout, PackError
from .pages import round_up
from .placement import Blocks, areas, pack_together, pages_by_area, place, within_a_page

_LEAST_TEXELS = 1 << 20  # Below this, a second search costs more than it saves.
_TOLERATED_WASTE = 0.0075
_ROW_LENGTHS = (6, 4)  # Longer rows compress little better, and pack worse.


def place_in_rows(
    sizes: NDArray[np.int32], animations: Sequence[Blocks], options: dict[str, Any]
) -> Layout:
    """Like `place`, but prefers a layout in rows that is all but perfect, or else no worse."""
    if not _may_join(options) or (covered := sum(areas(sizes, options)[0])) < _LEAST_TEXELS:
        return place(sizes, animations, options)

    wishes = within_a_page(animations, sizes, options)
    perfect = pages_by_area(sizes, options), 0, covered * (1 + _TOLERATED_WASTE)

    def cost(layout: Layout) -> tuple[int, int, int]:
        pages = layout.page.tolist()
        split = sum(len({pages[block] for block in wish}) > 1 for wish in wishes)
        return len(layout.page_sizes), split, layout.area

    layouts = []
    for length in _ROW_LENGTHS:
        rows = _rows(sizes, length, options)
        if len(rows) == len(sizes):
            break
        try:
            layouts.append(_pack_rows(rows, sizes, wishes, options))
        except PackError:  # Rows may tie too many animations together, or exceed max_pages.
            break
        if cost(layouts[-1]) <= perfect:
            return layouts[-1]
    return min([*layouts, place(sizes, animations, options)], key=cost)


def _may_join(options: dict[str, Any]) -> bool:
    """Not if the user has asked for the last texel, or has a say in where sprites go."""
    return (
        isinstance(strategy := options.get("strategy", "auto"), str)
        and (strategy, options.get("effort", "good")) == ("auto", "good")
        and options["page"][1] is not None
        and not any(options.get(name) for name in ("fixed", "draw_orders", "time_limit"))
    )


def _step(width: int, options: dict[str, Any]) -> int:
    """From the left of a block to the left of the next."""
    return round_up(width + options["padding"], options["align"])


def _rows(sizes: NDArray[np.int32], length: int, options: dict[str, Any]) -> list[Blocks]:
    """Runs of up to `length` blocks that have one height, and come from one folder."""
    room = options["page"][0] - 2 * round_up(options["border"], options["align"])
    rows: list[Blocks] = []
    unfinished: dict[tuple[str, int], tuple[Blocks, int]] = {}
    for block, (width, height) in enumerate(sizes.tolist()):
        kind = options["names"][block].rpartition("/")[0], height
        row, x = unfinished.get(kind, ([], room))
        if x + width > room or len(row) == length:
            row, x = [], 0
            rows.append(row)
        row.append(block)
        unfinished[kind] = row, x + _step(width, options)
    return rows


def _pack_rows(
    rows: list[Blocks],
    sizes: NDArray[np.int32],
    wishes: Sequence[Blocks],
    options: dict[str, Any],
) -> Layout:
    """Packs each row as one rectangle. Only a row of one block may be turned."""
    row_of, shift = np.zeros((2, len(sizes)), np.int32)
    steps = [_step(width, options) for width in sizes[:, 0].tolist()]
    for number, row in enumerate(rows):
        x = 0
        for block in row:
            row_of[block], shift[block] = number, x
            x += steps[block]
    lasts = [row[-1] for row in rows]
    row_sizes = sizes[lasts]
    row_sizes[:, 0] += shift[lasts]

    def as_rows(blocks: Blocks) -> Blocks:
        return sorted(set(row_of[blocks].tolist()))

    layout = pack_together(
        row_sizes,
        list(map(as_rows, wishes)),
        options
        | {
            "groups": {name: as_rows(blocks) for name, blocks in options["groups"].items()},
            "rotate": options["rotate"][lasts] & [len(row) == 1 for row in rows],
            "names": None,
            "progress": None,
        },
    )
    layout.rects, layout.page = layout.rects[row_of], layout.page[row_of]
    layout.rotated = layout.rotated[row_of]
    layout.rects[:, 0] += shift
    layout.rects[:, 2] = np.where(layout.rotated, sizes[:, 1], sizes[:, 0])
    return layout
