"""Places on one page, with no pixels. Single calls go straight to the core."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import one_of, whole_numbers
from ..drawable import Drawable

STRATEGIES = ("maxrects", "shelf")

# Ids carry a 39-bit serial number. Steps of the golden ratio keep all allocators' ranges far
# apart, so that each rejects the others' slots.
_first_serials = count(1, round(2**39 * 0.6180339887498949))


class Slots(NamedTuple):
    """The results of a batch, in input order. Both arrays hold -1 where nothing was placed."""

    ids: NDArray[np.int64]
    positions: NDArray[np.int32]
    """(n, 2) x and y."""

    @property
    def placed(self) -> NDArray[np.bool_]:
        return self.ids >= 0


class Allocator(_core.Allocator, Drawable):
    """Gives out and takes back rectangles: "maxrects" for density, or "shelf" for speed."""

    strategy: str

    def __new__(cls, size: Sequence[int] = (2048, 2048), strategy: str = "maxrects") -> Self:
        shelves = one_of(strategy, "strategy", STRATEGIES) == "shelf"
        self = super().__new__(cls, _page_size(size), shelves, next(_first_serials))
        self.strategy = strategy
        return self

    def allocate_many(self, sizes: ArrayLike) -> Slots:
        """Allocate (n, 2) widths and heights in order. One that finds no room stops nothing."""
        return Slots(*self._replay(sizes, "sizes", 1))

    def free_many(self, slots: Slots | Iterable[_core.Slot | int]) -> None:
        """Free slots or ids, skipping -1. If one is not live, raise ValueError and free none."""
        if isinstance(slots, Slots):
            slots = slots.ids
        if not isinstance(slots, np.ndarray):
            slots = [each.id if isinstance(each, _core.Slot) else each for each in slots]
        ids = np.asarray(slots)
        if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
            raise TypeError(f"slots must be slots or ids, not {ids.dtype} of shape {ids.shape}")
        self._free_many(ids.astype(np.int64, copy=False))

    def replay(self, operations: ArrayLike) -> Slots:
        """Run (n, 2) operations: (width, height) allocates, and (0, k) frees what row k got."""
        return Slots(*self._replay(operations, "operations", 0))

    def grow(self, size: Sequence[int]) -> None:
        """Enlarge the page to (width, height). Every slot stays where it is."""
        self._grow(_page_size(size))

    def __repr__(self) -> str:
        page = f"{self.strategy} {self.size[0]}x{self.size[1]}"
        return f"<Allocator {page}: {len(self)} slots, {self.occupancy:.1%} occupied>"


def _page_size(size: Sequence[int]) -> list[int]:
    return whole_numbers(size, "size", 2, 1, _core.MAX_SIDE)
