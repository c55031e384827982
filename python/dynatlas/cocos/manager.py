"""The engine's manager: a list of pages, and an index that only ever looks at one of them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._core import MAX_SIDE
from ..checks import whole_number
from ..drawable import Drawable
from ..locking import Locked, locked
from .assets import SpriteFrame, Texture
from .letters import LetterAtlas
from .page import GAP, Page
from .refusal import Refusal

if TYPE_CHECKING:
    from ..atlas import Atlas
    from .components import Component


class Placement(NamedTuple):
    """The page's position in the list at that moment, and the frame's new origin."""

    page: int
    x: int
    y: int


class DynamicAtlasManager(Drawable, Locked):
    """Cocos Creator 3.8.5's dynamic atlas, or with `legacy` that of 3.8.3 and earlier."""

    def __init__(
        self,
        texture_size: int = 2048,
        max_frame_size: int = 512,
        max_atlas_count: int = 5,
        texture_bleeding: bool = True,
        *,
        enabled: bool = True,
        legacy: bool = False,
    ) -> None:
        super().__init__()
        self.texture_size = whole_number(texture_size, "texture_size", 1, MAX_SIDE)
        self.max_frame_size = whole_number(max_frame_size, "max_frame_size", 0)
        self.max_atlas_count = whole_number(max_atlas_count, "max_atlas_count", 0)
        self.texture_bleeding = texture_bleeding
        self.legacy = legacy
        self.pages: list[Page] = []
        self.index = -1
        """The current page. After the last page has missed, it stays ahead of the list."""
        self.letters = LetterAtlas()
        self._enabled = bool(enabled)

    @property
    def enabled(self) -> bool:
        """Changing this resets the manager."""
        return self._enabled

    @enabled.setter
    @locked
    def enabled(self, value: bool) -> None:
        if bool(value) != self._enabled:
            self.reset()
        self._enabled = bool(value)

    @property
    def full(self) -> bool:
        """Whether everything is refused, however small."""
        if self.legacy:
            return self.index == self.max_atlas_count
        return self.index >= self.max_atlas_count

    @locked
    def insert(self, frame: SpriteFrame) -> Placement | None:
        """Pack a frame. None if it is refused, and `frame.refusal` then says why."""
        _expect(frame, SpriteFrame)
        frame.refusal = frame._obstacle(self.max_frame_size)
        if not self._enabled:
            frame.refusal = Refusal.DISABLED
        elif self.full:
            frame.refusal = frame.refusal or Refusal.FULL
        if frame.refusal:
            return None
        page = self._current_page() or self._advance()
        placed = page and page._insert(frame, self.texture_bleeding)
        if not placed and not self.full:
            page = self._advance()
            placed = page and page._insert(frame, self.texture_bleeding)
        if page and placed:
            return Placement(self.pages.index(page), *frame.rect[:2])
        too_tall = frame.texture.height > self.texture_size - 2 * GAP
        frame.refusal = Refusal.TALLER_THAN_PAGE if too_tall else Refusal.NO_PAGE
        return None

    def _current_page(self) -> Page | None:
        return self.pages[self.index] if 0 <= self.index < len(self.pages) else None

    def _advance(self) -> Page | None:
        self.index += 1
        if self.index >= self.max_atlas_count and not self.legacy:
            return None
        self.pages.append(Page(self.texture_size))
        return self.pages[-1]

    @locked
    def show(self, *components: "Component") -> None:
        """Enable sprites, labels and skeletons in one frame, in this order.

        Show a label again after changing it. Each component's `texture` and `refusal` tell the
        outcome. To destroy a component, drop it: the engine tells the atlas nothing.
        """
        from .components import Component

        for component in components:
            _expect(component, Component)
        for component in sorted(components, key=lambda each: not each._skips_queue):
            component.refusal = component._show(self)

    @locked
    def delete_frame(self, frame: SpriteFrame) -> None:
        """Restore a packed frame and delete its whole texture, even if other frames use it."""
        _expect(frame, SpriteFrame)
        if frame.packed:
            for page in self.pages:
                page.frames.pop(frame, None)
            frame._restore()
            self.delete_texture(frame.texture)

    @locked
    def delete_texture(self, texture: Texture) -> None:
        """Forget a texture, whose space is not reused, and destroy every page left with none."""
        _expect(texture, Texture)
        for page in self.pages.copy():
            page.textures.pop(texture, None)
            if not page.textures:
                page._destroy()
                self.pages.remove(page)
                self.index -= 1

    @locked
    def reset(self) -> None:
        """Destroy all pages, and return every frame to its own texture."""
        for page in self.pages:
            page._destroy()
        self.pages.clear()
        self.index = -1

    @locked
    def launch_scene(self) -> None:
        """What a scene change does: a reset, and an empty letter atlas."""
        self.reset()
        self.letters.clear()

    @property
    def memory(self) -> int:
        """Bytes of all pages on the GPU."""
        return sum(4 * page.width * page.height for page in self.pages)

    @property
    @locked
    def occupancy(self) -> float:
        """The share of the pages taken by textures that are not deleted."""
        area = sum(
            min(copy.texture.width, page.width - copy.x) * copy.texture.height
            for page in self.pages
            for copy in page.textures.values()
        )
        return 4 * area / self.memory if self.pages else 0.0

    @locked
    def snapshot(self) -> "Atlas":
        """Copy the pages and their frames. A frame with no unique name gets a number."""
        from ..atlas import Atlas, Frame

        frames: dict[str, Frame] = {}
        for i, page in enumerate(self.pages):
            for frame in page.frames:
                name = frame.name
                while not name or name in frames:
                    name += f"#{len(frames)}"
                x, y, width, height = frame.stored_rect
                x = min(x, page.width)  # A wide texture overhangs its page.
                width = min(width, page.width - x)
                size = (height, width) if frame.rotated else (width, height)
                rect = (x, y, width, height)
                frames[name] = Frame(i, rect, 90 * frame.rotated, (0, 0), size, page.size)
        pages = [
            np.zeros((*page.size, 4), np.uint8) if page.pixels is None else page.pixels.copy()
            for page in self.pages
        ]
        return Atlas(pages, frames)

    def __repr__(self) -> str:
        state = f"{len(self.pages)} of {self.max_atlas_count} pages, {self.occupancy:.1%} occupied"
        return f"<DynamicAtlasManager: {state}{', full' if self.full else ''}>"


def _expect(value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"expected a cocos {kind.__name__}, not {type(value).__name__}")
