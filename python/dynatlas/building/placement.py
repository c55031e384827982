"""Packs blocks so that each animation stays on one page, unless that would cost a page."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..packing import Layout, PackError, StrategyError, pack

Blocks = list[int]


def place(
    sizes: NDArray[np.int32], animations: Sequence[Blocks], options: dict[str, Any]
) -> Layout:
    """`options` are those of `pack`. Its `groups` are demands; `animations` are wishes."""

    def attempt(wishes: Sequence[Blocks], **changes: Any) -> Layout:
        groups = options["groups"] | {("animation", i): wish for i, wish in enumerate(wishes)}
        changes["groups"] = groups or None
        return pack(sizes, **options | changes)

    def trial(wishes: Sequence[Blocks]) -> Layout:
        return attempt(wishes, **quick)

    wishes = _within_a_page(animations, sizes, options) if options["page"][1] else []
    if not wishes:
        return attempt([])
    # Trials skip what takes long, and the last pack makes up for that. It is never worse.
    quick: dict[str, Any] = {"time_limit": None, "progress": None, "max_pages": None}
    if options.get("effort") == "best":
        quick["effort"] = "good"

    layout = _unless_impossible(trial, wishes)
    if layout is None or len(layout.page_sizes) > pages_by_area(sizes, options):
        free = trial([])
        if layout is None or len(layout.page_sizes) > len(free.page_sizes):
            wishes = [wish for wish in wishes if _fits_alone(wish, sizes, options)]
            wishes, layout = _affordable(trial, wishes, free)
    if (
        any(options.get(name) is not None for name in ("time_limit", "max_pages"))
        or "effort" in quick
    ):
        return attempt(wishes)
    return layout


def _unless_impossible(
    trial: Callable[[Sequence[Blocks]], Layout], wishes: Sequence[Blocks]
) -> Layout | None:
    try:
        return trial(wishes)
    except StrategyError:
        raise
    except PackError:
        return None


def _affordable(
    trial: Callable[[Sequence[Blocks]], Layout], wishes: list[Blocks], free: Layout
) -> tuple[list[Blocks], Layout]:
    """Gives up the largest 0, 1, 2, 4, ... wishes, until the rest cost no page."""
    dropped = 0
    while dropped < len(wishes):
        kept = wishes[: len(wishes) - dropped]
        layout = _unless_impossible(trial, kept)
        if layout is not None and len(layout.page_sizes) <= len(free.page_sizes):
            return kept, layout
        dropped = max(1, 2 * dropped)
    return [], free


def areas(sizes: NDArray[np.int32], options: dict[str, Any]) -> tuple[list[int], int]:
    """The area of each block and of a page, counting the padding."""
    padding, (width, height) = options["padding"], options["page"]
    each: list[int] = (sizes.astype(np.int64) + padding).prod(axis=1).tolist()
    return each, (width + padding) * (height + padding)


def pages_by_area(sizes: NDArray[np.int32], options: dict[str, Any]) -> int:
    area_of, room = areas(sizes, options)
    return -(-sum(area_of) // room)


def _within_a_page(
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
