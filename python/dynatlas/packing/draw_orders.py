"""Assigns rectangles to pages so that neighbours in a draw order seldom change page.

The core shares the rectangles out by area alone, and `PageMaker` turns the shares into pages.
Filling their gaps saves area but adds breaks, so the price of area rises until the pages are small
enough. The order-blind layout stands unless something beats it.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..progress import Progress
from .arguments import Fixed
from .layout import Layout
from .page_by_page import Page, PageMaker, page_of
from .traffic import Mask, Parts, steps_of

EXTRA_AREA = 0.03
"""The most by which the pages may outgrow those of the order-blind layout."""
EXTRA_PAGE = 0.1
"""The share of the draw calls that each page beyond its number has to save."""
PRICES = (0.5, 2, 5, 16, 64)
"""Of a texel, relative to the order-blind layout's breaks for each texel."""
SEEDS = 4
MIXED_SHARES = (0.15, 0.3, 0.5, 0.7)


def assign_pages(
    blind: Layout,
    draw_orders: Iterable[Iterable[int]],
    sizes: NDArray[np.int32],
    rotate: Mask | None,
    groups: NDArray[np.int32] | None,
    fixed: Fixed,
    max_pages: int | None,
    options: dict[str, Any],
    progress: Progress | None,
) -> Layout:
    """Return a layout with no more draw calls than `blind`, and at most `EXTRA_AREA` more area.

    `groups` has a label, or -1, for each rectangle. `options` are the other arguments of `pack`.
    """
    orders = list(draw_orders) if isinstance(draw_orders, Iterable) else [draw_orders]
    steps = steps_of(orders, len(sizes))
    if (blind.page[steps[0]] == blind.page[steps[1]]).all():
        return blind
    if options["effort"] == "best":  # It is too slow for the many trial pages.
        options = options | {"effort": "good"}
    maker = PageMaker(blind, steps, sizes, rotate, groups, fixed, options, progress)
    search = _Search(blind, maker, len(orders), max_pages)
    search.run()
    return _layout_of(search.best, blind)


class _Search:
    """Keeps the best pages that obey the limits."""

    def __init__(self, blind: Layout, maker: PageMaker, orders: int, max_pages: int | None) -> None:
        self.maker, self.traffic, self.orders = maker, maker.traffic, orders
        self.page_count, self.max_pages = len(blind.page_sizes), max_pages or np.inf
        self.most_area = blind.area * (1 + EXTRA_AREA)
        everything = np.arange(len(blind))
        self.best = [
            page_of(blind, k, everything)._replace(number=k if k in maker.homes else -1)
            for k in range(self.page_count)
        ]
        self.blind_parts = self.parts(self.best)
        self.blind_breaks = self.traffic.breaks(self.blind_parts)
        self.unit = self.blind_breaks / self.traffic.areas.sum()

    def run(self) -> None:
        pinned = self.maker.homes >= 0
        # Area misleads most for large rectangles. Where they lie now, they are known to fit.
        large = self.maker.largest * 4 > self.maker.full
        for anchored in [pinned, pinned | large][: 1 + large.any()]:
            parts = self.share_out(anchored)
            self.raise_price(parts, whole=False)
            if len(self.best) > self.page_count or not self.content():
                self.raise_price(parts, whole=True)
            if self.content():
                return

    def content(self) -> bool:
        return 4 * self.traffic.breaks(self.parts(self.best)) <= self.blind_breaks

    def share_out(self, anchored: Mask) -> Parts:
        traffic, full = self.traffic, self.maker.full
        capacities = np.full(self.page_count, full, np.int64)

        def rank(parts: Parts) -> tuple[int, int]:
            excess = np.maximum(traffic.loads(parts, self.page_count) - full, 0).sum()
            return excess * 50 // full, traffic.breaks(parts)

        seeds = range(SEEDS if len(traffic.weights) < 200_000 else 1)
        tries = (traffic.share_out(self.blind_parts, capacities, anchored, k) for k in seeds)
        return min(tries, key=rank)

    def raise_price(self, parts: Parts, whole: bool) -> None:
        for price in PRICES if self.maker.fills_gaps else PRICES[:1]:
            pages = self.maker.make(parts, price * self.unit, whole)
            if pages is None:
                return
            allowed = self.offer(pages)
            if not allowed or len(pages) > self.page_count:
                self.mix_the_worst(pages)
            # Where there are too many pages, whole ones are the quicker way to fewer.
            if allowed or (not whole and len(pages) > self.max_pages):
                return

    def mix_the_worst(self, pages: list[Page]) -> None:
        """Give up the pages that save the fewest breaks for their waste, until the limits hold."""
        parts = self.parts(pages)
        waste = [page.area for page in pages] - self.traffic.loads(parts, len(pages))
        merit = (1 + self.traffic.savings(parts, len(pages))) / np.maximum(waste, 1)
        ranked = [pages[k] for k in np.argsort(merit, kind="stable")]
        loose = [page for page in ranked if page.number < 0]
        pinned = [page for page in ranked if page.number >= 0]
        for count in sorted({max(round(share * len(loose)), 2) for share in MIXED_SHARES}):
            if count > len(loose):
                return
            mixed = pinned + loose[count:] + self.maker.mix(loose[:count])
            if self.offer(mixed) and len(mixed) <= self.page_count:
                return

    def offer(self, pages: list[Page]) -> bool:
        """Keep `pages` if they are the best so far. Returns whether they obey the limits."""
        if sum(page.area for page in pages) > self.most_area or len(pages) > self.max_pages:
            return False
        if any(page.number >= len(pages) for page in pages):
            return False
        self.best = min(self.best, pages, key=self.cost)
        return True

    def cost(self, pages: list[Page]) -> float:
        calls = self.orders + self.traffic.breaks(self.parts(pages))
        return calls * (1 + EXTRA_PAGE * max(len(pages) - self.page_count, 0))

    def parts(self, pages: list[Page]) -> Parts:
        parts = np.empty(len(self.traffic.areas), np.int32)
        for k, page in enumerate(pages):
            parts[self.maker.node[page.members]] = k
        return parts


def _layout_of(pages: list[Page], blind: Layout) -> Layout:
    """Pages with fixed rectangles keep their numbers. The others follow, the largest first."""
    numbered = {page.number: page for page in pages}
    free = iter(sorted((page for page in pages if page.number < 0), key=lambda page: -page.area))
    pages = [numbered[k] if k in numbered else next(free) for k in range(len(pages))]
    rects, numbers, rotated = blind.rects.copy(), blind.page.copy(), blind.rotated.copy()
    for k, page in enumerate(pages):
        rects[page.members], numbers[page.members] = page.rects, k
        rotated[page.members] = page.rotated
    page_sizes = np.array([page.size for page in pages], np.int32)
    bound = min(blind.lower_bound, sum(page.area for page in pages))
    return Layout(
        rects, numbers, rotated, page_sizes, blind.least_pages, bound, blind.padding, blind.border
    )
