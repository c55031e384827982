"""An atlas: pages of pixels, and named frames that say where each sprite lies on them."""

from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .checks import UnknownNameError
from .drawable import Drawable

if TYPE_CHECKING:
    from pathlib import Path

Triangle = tuple[tuple[float, float], ...]
"""Three corners on a page."""


class Frame(NamedTuple):
    """One sprite's place, trim and extras. Several frames may share one rectangle."""

    page: int
    rect: tuple[int, int, int, int]
    """x, y, width and height as it lies on the page, without its ring."""
    rotation: int
    """Degrees by which the sprite was turned clockwise to lie on the page: 0, 90, 180 or 270."""
    offset: tuple[int, int]
    """Left and top of the trimmed part within the upright, untrimmed image."""
    source_size: tuple[int, int]
    """Width and height of the upright, untrimmed image."""
    page_size: tuple[int, int]
    pivot: tuple[float, float] | None = None
    """From 0 to 1 across the untrimmed image, y down."""
    borders: tuple[int, int, int, int] | None = None
    """Nine-slice insets into the untrimmed image: left, top, right, bottom."""
    duration: float | None = None
    """Milliseconds for which an animation shows this frame."""
    content: tuple[int, int, int, int] | None = None
    """Insets of a nine-slice's content, in the order of `borders`: libGDX's `pad`."""
    series_index: int | None = None
    """libGDX's `index`. The region `walk` with index 3 is the frame `walk_3`."""
    mesh: tuple[Triangle, ...] | None = None
    """The part of `rect` that is this sprite, if another tool packed it as a polygon."""

    @property
    def rotated(self) -> bool:
        return self.rotation != 0

    @property
    def size(self) -> tuple[int, int]:
        """Width and height of the trimmed sprite, upright."""
        _, _, width, height = self.rect
        return (height, width) if self.rotation % 180 else (width, height)

    @property
    def trimmed(self) -> bool:
        return self.size != self.source_size

    @property
    def margins(self) -> tuple[int, int, int, int]:
        """What trimming took from the left, top, right and bottom."""
        (left, top), (width, height) = self.offset, self.size
        return left, top, self.source_size[0] - left - width, self.source_size[1] - top - height

    @property
    def uv(self) -> NDArray[np.float32]:
        """(4, 2) UVs of the upright sprite's corners: BL, BR, TL, TR."""
        from .uv import quads

        return np.asarray(quads([self.rect], self.page_size, self.rotation)[0])

    def misplacement(self) -> tuple[str, str] | None:
        """The kind and the description of what keeps this frame from being cut out, if anything."""
        x, y, width, height = self.rect
        page_width, page_height = self.page_size
        if x < 0 or y < 0 or x + width > page_width or y + height > page_height:
            return "outside", (
                f"its {width}x{height} rectangle at {x}, {y} "
                f"is not within the {page_width}x{page_height} page"
            )
        if self.rotation % 180:
            width, height = height, width
        left, top = self.offset
        source_width, source_height = self.source_size
        if left < 0 or top < 0 or left + width > source_width or top + height > source_height:
            return "trim", (
                f"its {width}x{height} trimmed part at {left}, {top} "
                f"is not within its source size, {source_width}x{source_height}"
            )
        return None


@dataclass(eq=False, repr=False)
class Atlas(Drawable):
    """Pages as (height, width, 4) uint8 arrays, and frames by name."""

    pages: list[NDArray[np.uint8]]
    frames: dict[str, Frame]
    animations: dict[str, list[str]] = field(default_factory=dict)
    """Frame names in playing order, by animation name."""
    scale: float = 1.0
    premultiplied: bool = False
    extrude: int | None = None
    """Width of the ring round each frame. None if unknown, as for another tool's atlas."""
    filter: tuple[str, str] | None = None
    """The minifying and magnifying filters of an .atlas file, such as "Nearest"."""

    @property
    def occupancy(self) -> float:
        """The share of the pages that frames cover, counting a shared rectangle once."""
        places = {(frame.page, frame.rect) for frame in self.frames.values()}
        area = sum(page.shape[0] * page.shape[1] for page in self.pages)
        return sum(rect[2] * rect[3] for _, rect in places) / area if area else 0.0

    def extract(self, name: str) -> NDArray[np.uint8]:
        """Return a copy of a frame's image, upright and untrimmed, with alpha as on the pages."""
        if (frame := self.frames.get(name)) is None:
            like = [known for known in self.frames if str(name).casefold() in known.casefold()]
            hint = f"; did you mean {min(like, key=len)!r}?" if like else ""
            raise UnknownNameError(f"there is no frame {name!r}{hint}")
        if fault := frame.misplacement():
            raise ValueError(f"frame {name!r}: {fault[1]}")
        x, y, width, height = frame.rect
        block = self.pages[frame.page][y : y + height, x : x + width]
        if frame.mesh is not None:
            block = block * _inside(frame.mesh, frame.rect)[..., None]
        block = np.rot90(block, frame.rotation // 90)
        image = np.zeros((*frame.source_size[::-1], 4), np.uint8)
        left, top = frame.offset
        image[top : top + block.shape[0], left : left + block.shape[1]] = block
        return image

    def save(
        self, path: str | PathLike[str], format: str | None = None, *, page_format: str = "png"
    ) -> "list[Path]":
        """Write descriptors and pages, all or none, and return their paths, descriptors first.

        `format` is a name in `dynatlas.formats.FORMATS`, or else follows from the extension.
        `page_format` is "png" or lossless "webp". Raises ValueError, with the reason, for what
        the format would get wrong.
        """
        from .formats.saving import save

        return save(self, path, format, page_format)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{page.shape[1]}x{page.shape[0]}" for page in self.pages)
        return f"<Atlas: {len(self.frames)} frames on [{sizes}], {self.occupancy:.1%} occupied>"


def stays_whole(name: str, frame: Frame | None) -> bool:
    """Whether a sprite must not be trimmed: engines stretch a nine-slice, and ignore its trim."""
    return name.lower().endswith(".9.png") or bool(frame and frame.borders and not frame.trimmed)


def _inside(mesh: tuple[Triangle, ...], rect: tuple[int, int, int, int]) -> NDArray[np.bool_]:
    """Which texels of `rect` have their centre in a triangle."""
    inside = np.zeros((rect[3], rect[2]), np.bool_)
    for corners in np.array(mesh, float) - rect[:2]:
        left, top = np.floor(corners.min(axis=0)).clip(0, rect[2:]).astype(int)
        right, bottom = np.ceil(corners.max(axis=0)).clip(0, rect[2:]).astype(int)
        x, y = np.arange(left, right) + 0.5, np.arange(top, bottom)[:, None] + 0.5
        a, b, c = (
            (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
            for (x0, y0), (x1, y1) in zip(corners, corners[[1, 2, 0]], strict=True)
        )
        # On one side of all three edges, whichever way the triangle winds.
        inside[top:bottom, left:right] |= (a >= 0) & (b >= 0) & (c >= 0)
        inside[top:bottom, left:right] |= (a <= 0) & (b <= 0) & (c <= 0)
    return inside
