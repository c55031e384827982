"""Turns a sharing-out by area into real pages, one at a time.

The packer says whether a share fits. One that does not sheds what costs the fewest draw calls.
The gaps of a page are then filled with rectangles from later pages, where that is worth its price.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..progress import Progress
from .arguments import Fixed
from .layout import Layout, PackError
from .packer import pack
from .traffic import Mask, Parts, Traffic

SHEDDINGS = 8
WINDOW = 32
"""The shares that take part at one time. It keeps the work for each page from growing."""
MOST_FILLERS = 600
USUAL_TRIALS = 4
"""How often a rectangle has been packed when the progress shows one half."""


class Page(NamedTuple):
    members: NDArray[np.intp]
    rects: NDArray[np.int32]
    rotated: Mask
    size: tuple[int, int]
    number: int = -1
    """The position that its fixed rectangles demand, if it has any."""

    @property
    def area(self) -> int:
        return self.size[0] * self.size[1]


def page_of(layout: Layout, number: int, members: NDArray[np.intp]) -> Page:
    """One page of a layout of `members`."""
    on = layout.page == number
    width, height = layout.page_sizes[number].tolist()
    return Page(members[on], layout.rects[on], layout.rotated[on], (width, height))


class PageMaker:
    """Makes pages of nodes. A node is a group, or a rectangle that is in none."""

    def __init__(
        self,
        blind: Layout,
        steps: NDArray[np.int32],
        sizes: NDArray[np.int32],
        rotate: Mask | None,
        groups: NDArray[np.int32] | None,
        fixed: Fixed,
        options: dict[str, Any],
        progress: Progress | None,
    ) -> None:
        own = np.arange(len(sizes))
        labels = own if groups is None else np.where(groups < 0, own, len(own) + groups)
        _, self.leaders, self.node = np.unique(labels, return_index=True, return_inverse=True)
        """A rectangle of each node, and the node of each rectangle."""
        self.single = np.bincount(self.node) == 1
        areas, self.largest = np.zeros((2, len(self.leaders)), np.int64)
        each = (sizes + blind.padding).prod(axis=1, dtype=np.int64)
        np.add.at(areas, self.node, each)
        np.maximum.at(self.largest, self.node, each)
        self.traffic = Traffic.of(self.node[steps], areas)
        self.homes = np.full(len(areas), -1)
        self.homes[self.node[list(fixed)]] = [place[0] for place in fixed.values()]
        self.full = int(np.bincount(blind.page, each).max())
        """The most area that a page is known to hold."""
        self.sizes, self.groups, self.fixed, self.options = sizes, groups, fixed, options
        self.rotate = np.zeros(len(sizes), np.bool_) if rotate is None else rotate
        strategy = options["strategy"]
        self.fills_gaps = isinstance(strategy, str) and strategy.startswith(("auto", "maxrects"))
        self._packed: dict[bytes, Layout] = {}
        self._progress, self._work = progress, 0

    def make(self, parts: Parts, price: float, whole: bool) -> list[Page] | None:
        """Pages for all nodes, starting from their `parts`. None if a share cannot be packed.

        `price` is the breaks that one texel is worth. Unless pages must be `whole`, one may stay
        smaller than it could be.
        """
        pages, parts = [], parts.copy()
        waiting = np.ones(len(parts), np.bool_)
        while waiting.any():
            shares = np.unique(parts[waiting])
            traffic = self.traffic.among(waiting & (parts <= shares[:WINDOW][-1]))
            local = np.searchsorted(shares, parts[traffic.nodes]).astype(np.int32)
            for _ in range(WINDOW // 2):
                made = self._next_page(traffic, self._regroup(traffic, local), price, whole)
                if made is None:
                    return None
                pages.append(made[0])
                waiting[self.node[made[0].members]] = False
                left = waiting[traffic.nodes]
                if not left.any():
                    break
                traffic, local = traffic.among(left), made[1][left]
            else:  # Numbers below 0 put what is left at the front of the next window.
                parts[traffic.nodes] = local - local.max() - 1
        return pages

    def mix(self, pages: list[Page]) -> list[Page]:
        """Pack the contents of `pages` together, with no regard for draw orders."""
        members = np.sort(np.hstack([page.members for page in pages]))
        groups = None if self.groups is None else self.groups[members]
        try:
            layout = self._pack(members, groups=groups)
        except PackError:  # A group that barely fits may not be fitted a second time.
            return pages
        return [page_of(layout, k, members) for k in range(len(layout.page_sizes))]

    def _regroup(self, traffic: Traffic, parts: Parts) -> Parts:
        """Dissolve the smallest share if the others have room for it."""
        loads, pinned = traffic.loads(parts, 0), self.homes[traffic.nodes] >= 0
        movable = np.flatnonzero((loads > 0) & (np.bincount(parts, pinned) == 0))
        if not len(movable) or loads.sum() > (np.count_nonzero(loads) - 1) * self.full:
            return parts
        capacities = np.where(loads > 0, self.full, 0)
        capacities[movable[np.argmin(loads[movable])]] = 0
        return traffic.share_out(parts, capacities, pinned)

    def _next_page(
        self, traffic: Traffic, parts: Parts, price: float, whole: bool
    ) -> tuple[Page, Parts] | None:
        """One page, and the parts of the nodes after its share has shed what did not fit."""
        # Large rectangles leave gaps, so they go first, while there is plenty to fill them.
        lead = np.argmax(self.largest[traffic.nodes])
        part, homes = parts[lead], self.homes[traffic.nodes]
        for attempt in range(SHEDDINGS):
            inside = parts == part
            members = np.flatnonzero(np.isin(self.node, traffic.nodes[inside], kind="table"))
            layout = self._pack_alone(members)
            if len(layout.page_sizes) == 1:
                break
            loads = traffic.loads(parts, parts.max() + 2)
            capacities = np.where(loads > 0, np.maximum(loads, self.full), 0)
            capacities[-1] = self.full
            spilt = layout.rects[layout.page > 0, 2:].prod(axis=1, dtype=np.int64).sum()
            step = self.full << attempt
            capacities[part] = max(loads[part] - np.clip(spilt, step // 100, step // 25), 1)
            anchored = ~inside | (homes >= 0)
            anchored[lead] = True
            parts = traffic.share_out(parts, capacities, anchored)
        else:
            return None
        page = page_of(layout, 0, members)
        if self.fills_gaps:
            costs = traffic.losses(parts, part) - price * traffic.areas
            worthy = (costs < 0) & ~inside & (homes < 0) & self.single[traffic.nodes]
            worthy &= traffic.areas <= self.full - traffic.areas[inside].sum()
            page = self._fill(page, traffic.nodes[worthy], costs[worthy], price, whole)
        return page._replace(number=int(homes[inside].max())), parts

    def _pack_alone(self, members: NDArray[np.intp]) -> Layout:
        key = members.tobytes()
        if key not in self._packed:
            places = (self.fixed.get(member) for member in members.tolist())
            pins = {k: (0, *place[1:]) for k, place in enumerate(places) if place is not None}
            self._packed[key] = self._pack(members, fixed=pins)
        return self._packed[key]

    def _pack(self, members: NDArray[np.intp], **changes: Any) -> Layout:
        self._work += len(members)
        if self._progress is not None:  # The number of trials is not known, so this only nears 1.
            self._progress(self._work / (self._work + USUAL_TRIALS * len(self.sizes)))
        return pack(self.sizes[members], rotate=self.rotate[members], **self.options | changes)

    def _fill(
        self,
        page: Page,
        nodes: NDArray[np.intp],
        costs: NDArray[np.float64],
        price: float,
        whole: bool,
    ) -> Page:
        """Add what fits of `nodes`, the cheapest first, to the page as it is or at its largest."""
        if not len(nodes):
            return page
        # Taking every so many keeps fillers of all sizes.
        order = np.argsort(costs, kind="stable")[:: 1 + len(nodes) // MOST_FILLERS]
        spare = self.leaders[nodes[order]]
        places = zip(page.rects[:, :2].tolist(), page.rotated.tolist(), strict=True)
        pins = {k: (0, x, y, turned) for k, ((x, y), turned) in enumerate(places)}

        def filled(size: tuple[int, int], offered: NDArray[np.intp]) -> Page:
            members = np.hstack([page.members, offered])
            one_pass = {"strategy": "maxrects-bssf", "order": "input"}
            return page_of(self._pack(members, page=size, fixed=pins, **one_pass), 0, members)

        def cost(each: Page) -> float:
            added = np.searchsorted(nodes, self.node[each.members[len(page.members) :]])
            return float(costs[added].sum()) + price * each.area

        grown = filled(self.options["page"], spare)
        if whole:
            return grown
        # Only what lies within the members' extent is sure to fit the smaller page.
        inner = page.rects[:, :2].min(axis=0), (page.rects[:, :2] + page.rects[:, 2:]).max(axis=0)
        small = spare[(self.sizes[spare] <= inner[1] - inner[0]).all(axis=1)]
        return min(grown, filled(page.size, small), key=cost)
