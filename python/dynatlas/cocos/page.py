"""One page of the engine's dynamic atlas."""

from typing import NamedTuple

import numpy as np

from .._core import place_in_rows
from .assets import SpriteFrame, Texture

GAP = 2
SMALL_SIDE = 8
SIDEWAYS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
DIAGONALS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


class Copy(NamedTuple):
    """A whole texture on a page."""

    texture: Texture
    x: int
    y: int

    @property
    def rect(self) -> tuple[int, int, int, int]:
        return self.x, self.y, *self.texture.size


class Page(Texture):
    """A square texture that fills row by row. `pixels` is None until a texture brings some."""

    def __init__(self, side: int) -> None:
        super().__init__(size=(side, side), name="dynamic atlas")
        self.textures: dict[Texture, Copy] = {}
        """The engine's table. A page lives while this is not empty."""
        self.copies: list[Copy] = []
        """Every copy made here. Those of deleted textures still take their space."""
        self.frames: dict[SpriteFrame, None] = {}
        """The frames that draw from this page, in order of arrival."""
        self._cursor = (0, 0, 0)

    @property
    def cursor(self) -> tuple[int, ...]:
        """The engine's x, y and nextY."""
        return tuple(value + GAP for value in self._cursor)

    def _insert(self, frame: SpriteFrame, bleeding: bool) -> bool:
        texture = frame.texture
        if texture not in self.textures:
            # The row rule has no gap of its own: each texture brings one to its right and below.
            placed, (x, y), self._cursor = place_in_rows(
                self.width - GAP, self._cursor, texture.width + GAP, texture.height + GAP
            )
            if not placed:
                return False
            self.textures[texture] = copy = Copy(texture, x + GAP, y + GAP)
            self.copies.append(copy)
            self._upload(copy, bleeding)
        _, x, y = self.textures[texture]
        self.frames[frame] = None
        frame._move_to(self, x, y)
        return True

    def _upload(self, copy: Copy, bleeding: bool) -> None:
        """The engine bleeds by uploading the image shifted by a texel, and then in place."""
        image = copy.texture.pixels
        if image is None:
            return
        if self.pixels is None:
            self.pixels = np.zeros((self.height, self.width, 4), np.uint8)
        shifts = [(0, 0)]
        if bleeding:
            shifts = (DIAGONALS if min(copy.texture.size) <= SMALL_SIDE else []) + SIDEWAYS + shifts
        for dx, dy in shifts:
            target = self.pixels[copy.y + dy :, copy.x + dx :][: len(image), : image.shape[1]]
            target[:] = image[:, : target.shape[1]]

    def _destroy(self) -> None:
        for frame in self.frames:
            frame._restore()
        self.frames.clear()
