"""Draw orders as a graph: how often each two rectangles are drawn one after the other."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .arguments import indices

Mask: TypeAlias = NDArray[np.bool_]
Parts: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]


def steps_of(draw_orders: Iterable[Iterable[int]], count: int) -> NDArray[np.int32]:
    """(2, n): each rectangle that is drawn, above the one that is drawn next."""
    steps = [np.empty((2, 0), np.int32)]
    for position, order in enumerate(draw_orders):
        if not isinstance(order, Iterable):
            raise TypeError(f"draw_orders must hold lists of indices, not {order!r}")
        drawn = indices(order, f"draw_orders[{position}]", count)
        steps.append(np.stack([drawn[:-1], drawn[1:]]))
    return np.hstack(steps)


class Traffic(NamedTuple):
    """Nodes with areas, and weighted edges that are listed at both ends, sorted by source."""

    nodes: NDArray[np.intp]
    """The number that each has in the whole graph."""
    areas: Longs
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    weights: Longs

    @staticmethod
    def of(steps: NDArray[np.intp], areas: Longs) -> "Traffic":
        a, b = steps[:, steps[0] != steps[1]].astype(np.int64)
        edges, weights = np.unique(np.hstack([a << 32 | b, b << 32 | a]), return_counts=True)
        sources, targets = (edges >> 32).astype(np.int32), (edges & 0xFFFFFFFF).astype(np.int32)
        return Traffic(np.arange(len(areas)), areas, sources, targets, weights.astype(np.int64))

    def among(self, chosen: Mask) -> "Traffic":
        """The graph of the `chosen` nodes alone."""
        kept = chosen[self.sources] & chosen[self.targets]
        numbers = np.cumsum(chosen, dtype=np.int32) - 1
        sources, targets = numbers[self.sources[kept]], numbers[self.targets[kept]]
        return Traffic(self.nodes[chosen], self.areas[chosen], sources, targets, self.weights[kept])

    def breaks(self, parts: Parts) -> int:
        return int(self.weights[parts[self.sources] != parts[self.targets]].sum()) // 2

    def loads(self, parts: Parts, count: int) -> Longs:
        return np.bincount(parts, self.areas, count).astype(np.int64)

    def losses(self, parts: Parts, part: int) -> NDArray[np.float64]:
        """The breaks that each node would add by moving to `part` alone."""
        theirs = parts[self.targets]
        change = (parts[self.sources] == theirs).astype(np.int8) - (theirs == part)
        return np.bincount(self.sources, self.weights * change, len(parts)).astype(np.float64)

    def savings(self, parts: Parts, count: int) -> NDArray[np.float64]:
        """The steps that stay within each part."""
        own = parts[self.sources]
        return np.bincount(own, self.weights * (own == parts[self.targets]), count) / 2

    def share_out(self, parts: Parts, capacities: Longs, anchored: Mask, seed: int = -1) -> Parts:
        """Parts within `capacities` and with few breaks. With no seed, few nodes move."""
        first = np.cumsum(np.bincount(self.sources + 1, minlength=len(parts) + 1), dtype=np.int64)
        graph = first, self.targets, self.weights, self.areas, anchored
        return _core.partition(graph, capacities, parts, seed)
