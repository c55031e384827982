"""Packs blocks so that each animation stays on one page, unless that would cost a page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..packing import Layout, PackError, StrategyError, pack

Blocks = list[int]


def place(
    sizes: NDArray[np.int32], animations: Sequence[Blocks], options: dict[str, Any]
) -> Layout:
    """`options` are those of `pack`. Its `groups` are demands; `animations` are wishes."""
    wishes = within_a_page(animations, sizes, options) if options["page"][1] else []
    if not wishes:
        return pack_together(sizes, [], options)
    # Trials skip what takes long, and a last pack makes up for that. It is never worse.
    quick = options | {"time_limit": None, "progress": None, "max_pages": None}
    if options.get("effort") == "best":
        quick["effort"] = "good"

    layout = _trial(sizes, wishes, quick)
    if layout is None:
        wishes = [wish for wish in wishes if _fits_alone(wish, sizes, options)]
        layout = _trial(sizes, wishes, quick)
    if layout is None or len(layout.page_sizes) > pages_by_area(sizes, options):
        free, dropping = pack_together(sizes, [], quick), 1
        while layout is None or len(layout.page_sizes) > len(free.page_sizes):
            wishes, dropping = wishes[:-dropping], 2 * dropping  # The largest go first.
            layout = _trial(sizes, wishes, quick) if wishes else free
    if any(options.get(name) != quick.get(name) for name in ("time_limit", "max_pages", "effort")):
        return pack_together(sizes, wishes, options)
    return layout


def pack_together(
    sizes: NDArray[np.int32], wishes: Sequence[Blocks], options: dict[str, Any]
) -> Layout:
    """Packs with every wish as one more group."""
    groups = options["groups"] | {("animation", i): wish for i, wish in enumerate(wishes)}
    arguments: dict[str, Any] = {**options, "groups": groups or None}
    return pack(sizes, **arguments)


def _trial(
    sizes: NDArray[np.int32], wishes: Sequence[Blocks], options: dict[str, Any]
) -> Layout | None:
    try:
        return pack_together(sizes, wishes, options)
    except PackError as error:
        if isinstance(error, StrategyError) or not wishes:
            raise
        return None


def areas(sizes: NDArray[np.int32], options: dict[str, Any]) -> tuple[list[int], int]:
    """The area of each block and of a page, counting the padding."""
    padding, (width, height) = options["padding"], options["page"]
    each: list[int] = (sizes.astype(np.int64) + padding).prod(axis=1).tolist()
    return each, (width + padding) * (height + padding)


def pages_by_area(sizes: NDArray[np.int32], options: dict[str, Any]) -> int:
    area_of, room = areas(sizes, options)
    return -(-sum(area_of) // room)


def within_a_page(
    animations: Sequence[Blocks], sizes: NDArray[np.int32], options: dict[str, Any]
) -> list[Blocks]:
    """The animations, smallest first, less those that join others into more than a page's area.

    Those that share a block, with each other or with a group, must all lie on one page.
    """
    area_of, room = areas(sizes, options)
    clusters: dict[int, set[int]] = {}

    def join(blocks: Blocks, most: float) -> bool:
        touched = {id(clusters[block]): clusters[block] for block in blocks if block in clusters}
        cluster = set(blocks).union(*touched.values())
        if sum(map(area_of.__getitem__, cluster)) > most:
            return False
        clusters.update(dict.fromkeys(cluster, cluster))
        return True

    for group in options["groups"].values():
        join(group, np.inf)
    several = [blocks for blocks in animations if len(blocks) > 1]
    several.sort(key=lambda blocks: sum(map(area_of.__getitem__, blocks)))
    return [blocks for blocks in several if join(blocks, room)]


def _fits_alone(blocks: Blocks, sizes: NDArray[np.int32], options: dict[str, Any]) -> bool:
    fixed = options["fixed"]
    if len({fixed[block][0] for block in blocks if block in fixed}) > 1:
        return False
    shared = {name: options[name] for name in ("page", "padding", "align", "border")}
    layout = pack(sizes[blocks], effort="fast", rotate=options["rotate"][blocks], **shared)
    return len(layout.page_sizes) == 1
