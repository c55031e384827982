"""Turns a sharing-out by area into real pages, one at a time.

The packer says whether a share fits. One that does not sheds what costs the fewest draw calls.
The gaps of a page are then filled with rectangles from later pages, where that is worth its price.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arguments import Fixed
from .layout import Layout
from .pack import pack
from .traffic import Mask, Parts, Traffic

SHEDDINGS = 8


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
        self.sizes, self.fixed, self.options = sizes, fixed, options
        self.rotate = np.zeros(len(sizes), np.bool_) if rotate is None else rotate
        strategy = options["strategy"]
        self.fills_gaps = isinstance(strategy, str) and strategy.startswith(("auto", "maxrects"))
        self._packed: dict[bytes, Layout] = {}

    def make(self, waiting: Mask, parts: Parts, price: float, whole: bool) -> list[Page] | None:
        """Pages for the `waiting` nodes, starting from `parts`. None if a share cannot be packed.

        `price` is the breaks that one texel is worth. Unless pages must be `whole`, one may stay
        smaller than it could be.
        """
        pages = []
        waiting, traffic = waiting.copy(), self.traffic
        while waiting.any():
            traffic = traffic.among(waiting)
            parts = self._regroup(traffic, waiting, parts)
            # Large rectangles leave gaps, so they go first, while there is plenty to fill them.
            lead = int(np.argmax(self.largest * waiting))
            shed = self._shed(traffic, waiting, parts, lead)
            if shed is None:
                return None
            parts, page = shed
            home = int(self.homes[self.node[page.members]].max())
            waiting[self.node[page.members]] = False
            if self.fills_gaps:
                costs = traffic.losses(parts, parts[lead]) - price * traffic.areas
                page = self._fill(
                    page, waiting & self.single & (self.homes < 0), costs, price, whole
                )
                waiting[self.node[page.members]] = False
            pages.append(page._replace(number=home))
        return pages

    def _regroup(self, traffic: Traffic, waiting: Mask, parts: Parts) -> Parts:
        """Dissolve the smallest share if the others have room for it."""
        loads = traffic.loads(parts, 0)
        movable = (loads > 0) & (np.bincount(parts, waiting & (self.homes >= 0)) == 0)
        if not movable.any() or loads.sum() > (np.count_nonzero(loads) - 1) * self.full:
            return parts.copy()
        smallest = np.flatnonzero(movable)[np.argmin(loads[movable])]
        capacities = np.where(loads > 0, self.full, 0)
        capacities[smallest] = 0
        heir = np.argmax(np.where(capacities > 0, capacities - loads, -np.inf))
        parts = np.where(parts == smallest, heir, parts).astype(np.int32)
        return traffic.share_out(parts, capacities, ~waiting | (self.homes >= 0))

    def _shed(
        self, traffic: Traffic, waiting: Mask, parts: Parts, lead: int
    ) -> tuple[Parts, Page] | None:
        """Move nodes out of the share of `lead` until it fits one page."""
        part = parts[lead]
        for attempt in range(SHEDDINGS):
            inside = waiting & (parts == part)
            members = np.flatnonzero(inside[self.node])
            layout = self._pack_alone(members)
            if len(layout.page_sizes) == 1:
                return parts, page_of(layout, 0, members)
            loads = traffic.loads(parts, parts.max() + 2)
            capacities = np.where(loads > 0, np.maximum(loads, self.full), 0)
            capacities[-1] = self.full
            spilt = layout.rects[layout.page > 0, 2:].prod(axis=1, dtype=np.int64).sum()
            step = self.full << attempt
            capacities[part] = max(loads[part] - np.clip(spilt, step // 100, step // 25), 1)
            anchored = ~inside | (self.homes >= 0)
            anchored[lead] = True
            parts = traffic.share_out(parts, capacities, anchored)
        return None

    def _pack_alone(self, members: NDArray[np.intp]) -> Layout:
        key = members.tobytes()
        if key not in self._packed:
            places = (self.fixed.get(member) for member in members.tolist())
            pins = {k: (0, *place[1:]) for k, place in enumerate(places) if place is not None}
            self._packed[key] = self._pack(members, fixed=pins)
        return self._packed[key]

    def _pack(self, members: NDArray[np.intp], **changes: Any) -> Layout:
        return pack(self.sizes[members], rotate=self.rotate[members], **self.options | changes)

    def _fill(
        self, page: Page, free: Mask, costs: NDArray[np.float64], price: float, whole: bool
    ) -> Page:
        """Add `free` nodes whose cost is below 0, to the page as it is or at its largest."""
        nodes = np.flatnonzero(free & (costs < 0))
        if not len(nodes):
            return page
        spare = self.leaders[nodes[np.argsort(costs[nodes], kind="stable")]]
        places = zip(page.rects[:, :2].tolist(), page.rotated.tolist(), strict=True)
        pins = {k: (0, x, y, turned) for k, ((x, y), turned) in enumerate(places)}

        def filled(size: tuple[int, int], offered: NDArray[np.intp]) -> Page:
            members = np.hstack([page.members, offered])
            one_pass = {"strategy": "maxrects-bssf", "order": "input"}
            return page_of(self._pack(members, page=size, fixed=pins, **one_pass), 0, members)

        def cost(each: Page) -> float:
            added = self.node[each.members[len(page.members) :]]
            return float(costs[added].sum()) + price * each.area

        grown = filled(self.options["page"], spare)
        if whole:
            return grown
        # What is smaller than a member has the room to lie upright within the page's margins.
        inner = page.rects[:, :2].min(axis=0), (page.rects[:, :2] + page.rects[:, 2:]).max(axis=0)
        small = spare[(self.sizes[spare] <= inner[1] - inner[0]).all(axis=1)]
        return min(grown, filled(page.size, small), key=cost)
