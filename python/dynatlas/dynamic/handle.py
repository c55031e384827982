"""A sprite of a dynamic atlas, as its holder sees it."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from .atlas import DynamicAtlas

Rect = tuple[int, int, int, int]


class StaleHandleError(ValueError):
    """The sprite was removed, replaced, evicted or cleared."""


class Handle:
    """Follows one sprite. It gives the present place or raises, and never another sprite's."""

    __slots__ = ("_atlas", "_id", "_moves", "evicted", "key")

    def __init__(
        self, atlas: "DynamicAtlas", key: Hashable, id: int, moves: int, evicted: Sequence[Hashable]
    ) -> None:
        self._atlas = atlas
        self._id = id
        self._moves = moves
        self.key = key
        self.evicted = evicted
        """The keys that were evicted by the add that returned this handle."""

    @property
    def alive(self) -> bool:
        with self._atlas.lock:
            return self._atlas._ids.get(self.key) == self._id

    @property
    def moved(self) -> bool:
        """Whether it has moved or gone since this handle was made, so that its UVs are stale."""
        with self._atlas.lock:
            return not self.alive or self._describe()[2] != self._moves

    @property
    def place(self) -> tuple[int, Rect]:
        """`page` and `rect` at one instant."""
        return self._describe()[:2]

    @property
    def page(self) -> int:
        return self._describe()[0]

    @property
    def rect(self) -> Rect:
        """x, y, width and height, without the ring."""
        return self._describe()[1]

    @property
    def x(self) -> int:
        return self.rect[0]

    @property
    def y(self) -> int:
        return self.rect[1]

    @property
    def uv(self) -> NDArray[np.float32]:
        """(4, 2) UVs: BL, BR, TL, TR."""
        # A game reads this for each sprite in each frame, and `uv.quads` costs much for just one.
        (x, y, width, height), (across, down) = self.rect, self._atlas.page_size
        left, top, right, bottom = x / across, y / down, (x + width) / across, (y + height) / down
        return np.array([left, bottom, right, bottom, left, top, right, top], "f4").reshape(4, 2)

    def extract(self) -> NDArray[np.uint8]:
        """Return a copy of the sprite's texels."""
        with self._atlas.lock:
            page, (x, y, width, height) = self.place
            return self._atlas.pages[page][y : y + height, x : x + width].copy()

    def _describe(self) -> tuple[int, Rect, int, int]:
        atlas = self._atlas
        with atlas.lock:
            if atlas._ids.get(self.key) != self._id:
                raise StaleHandleError(f"{self.key!r} was removed, replaced, evicted or cleared")
            return atlas._core.describe(self._id)

    def __repr__(self) -> str:
        with self._atlas.lock:
            where = f"{self.rect} on page {self.page}" if self.alive else "gone"
        return f"<Handle {self.key!r}: {where}>"
