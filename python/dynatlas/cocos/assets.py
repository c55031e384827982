"""The engine's textures and sprite frames, as far as the dynamic atlas looks at them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core import MAX_SIDE
from ..checks import rect_within, whole_numbers
from .refusal import Refusal

if TYPE_CHECKING:
    from ..images import ImageLike
    from .page import Page

Rect = tuple[int, int, int, int]
PACKABLE_FILTERS = ("linear", "linear", "none")


class Texture:
    """An image, or only its (width, height).

    As in the engine, identity counts and content does not: an image that is loaded again is
    another texture. `filters` are min, mag and mip. `plain` is false for a render texture.
    """

    def __init__(
        self,
        pixels: "ImageLike | None" = None,
        *,
        size: Sequence[int] | None = None,
        name: str = "",
        filters: Sequence[str] = PACKABLE_FILTERS,
        compressed: bool = False,
        plain: bool = True,
    ) -> None:
        self.pixels: NDArray[np.uint8] | None = None
        if pixels is not None and size is None:
            from ..images import to_rgba

            self.pixels = to_rgba(pixels, "pixels")
            size = self.pixels.shape[1::-1]
        elif pixels is not None or size is None:
            raise TypeError("a Texture takes either pixels or size=(width, height)")
        self.width, self.height = whole_numbers(size, "size", 2, 0, MAX_SIDE)
        if len(filters) != 3 or not set(filters) <= {"linear", "nearest", "none"}:
            raise ValueError(
                f"filters must be min, mag and mip, each 'linear', 'nearest' or 'none': {filters!r}"
            )
        self.name = name
        self.filters = tuple(filters)
        self.compressed = compressed
        self.plain = plain

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} {self.width}x{self.height}>"


class Original(NamedTuple):
    """What a packed frame returns to."""

    texture: Texture
    rect: Rect


class SpriteFrame:
    """A rectangle of a texture. While it is packed, `texture` and `rect` refer to its page.

    A `rotated` frame lies turned in its texture, and its `rect` has the upright width and height.
    """

    def __init__(
        self,
        texture: Texture,
        rect: Sequence[int] | None = None,
        packable: bool = True,
        *,
        rotated: bool = False,
        name: str | None = None,
    ) -> None:
        if not isinstance(texture, Texture):
            raise TypeError(f"texture must be a cocos.Texture, not {type(texture).__name__}")
        self.texture = texture
        self.rotated = rotated
        step = -1 if rotated else 1
        width, height = texture.size[::step]
        self.rect: Rect = (0, 0, width, height)
        if rect is not None:
            x, y, width, height = whole_numbers(rect, "rect", 4, 0, MAX_SIDE)
            self.rect = (x, y, width, height)
            rect_within(self.stored_rect, texture.size)
        self.name = texture.name if name is None else name
        self.original: Original | None = None
        self.refusal: Refusal | None = None
        """Why the last insert refused this frame."""
        self._unpackable: Refusal | None = None
        self._size_checked = False
        if not packable:
            self._unpackable = Refusal.NOT_PACKABLE
        elif texture.compressed:
            self._unpackable = Refusal.COMPRESSED
        elif not texture.plain:
            self._unpackable = Refusal.NOT_PLAIN

    @property
    def packable(self) -> bool:
        """Setting this bypasses `max_frame_size`, since the engine never checks again."""
        return self._unpackable is None

    @packable.setter
    def packable(self, value: bool) -> None:
        self._unpackable = None if value else Refusal.NOT_PACKABLE
        self._size_checked = True

    @property
    def packed(self) -> bool:
        return self.original is not None

    @property
    def source(self) -> Texture:
        """The frame's own texture, packed or not."""
        return self.original.texture if self.original else self.texture

    @property
    def stored_rect(self) -> Rect:
        """The texels that the frame covers in `texture`."""
        x, y, width, height = self.rect
        return (x, y, height, width) if self.rotated else self.rect

    @property
    def uv(self) -> NDArray[np.float32]:
        """(4, 2) UVs in `texture`: BL, BR, TL, TR."""
        from ..uv import quads

        corners: NDArray[np.float32] = quads([self.stored_rect], self.texture.size, self.rotated)[0]
        return corners

    def _obstacle(self, max_frame_size: int) -> Refusal | None:
        # The engine checks the size once, when a frame gets its texture. A frame here knows no
        # manager at that time, so its first insert does the check.
        if self.packable and not self._size_checked and max(self.source.size) > max_frame_size:
            self._unpackable = Refusal.TOO_LARGE
        self._size_checked = True
        if self.packed:
            return Refusal.PACKED_ALREADY
        if self._unpackable:
            return self._unpackable
        if 0 in self.texture.size:
            return Refusal.EMPTY
        return None if self.texture.filters == PACKABLE_FILTERS else Refusal.SAMPLER

    def _move_to(self, page: "Page", left: int, top: int) -> None:
        self.original = Original(self.texture, self.rect)
        x, y, width, height = self.rect
        self.texture, self.rect = page, (left + x, top + y, width, height)

    def _restore(self) -> None:
        if self.original:
            self.texture, self.rect = self.original
            self.original = None

    def __repr__(self) -> str:
        return f"<SpriteFrame {self.name!r} {self.rect}{' packed' if self.packed else ''}>"
