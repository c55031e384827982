"""The two atlases of a simulation, behind one interface."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ..cocos import DynamicAtlasManager, Page, Refusal, SpriteFrame, Texture
from ..cocos.page import GAP
from ..dynamic import AtlasFullError, DynamicAtlas
from ..images import Image
from .assets import Asset


class Outcome(NamedTuple):
    """The state of one atlas at the end of a frame."""

    pages: int
    memory: int
    """Bytes of the pages."""
    occupancy: float
    """The share of the pages that live images cover."""
    fragmentation: float
    """Of the space that live images and their gutters leave, the share that lies outside each
    page's largest usable rectangle."""
    held: int
    """Loaded images that draw from the atlas."""
    duplicates: int
    """Copies that take space although an equal one does."""
    dead: int
    """Copies that take space although their image was released."""
    refused: int
    """Images refused so far."""
    evicted: int
    """Evictions so far."""
    moved: int
    """Texels that compaction has moved so far."""
    draw_calls: int
    """Of this frame."""


class Side(ABC):
    def __init__(self) -> None:
        self.refusals: dict[str, str] = {}

    @abstractmethod
    def draw(self, asset: Asset) -> None:
        """Try to bring an image into the atlas, unless it is there."""

    @abstractmethod
    def release(self, asset: Asset) -> None: ...

    @abstractmethod
    def change_scene(self) -> None: ...

    @abstractmethod
    def texture_of(self, name: str) -> Hashable:
        """What a loaded image draws from."""

    @abstractmethod
    def outcome(self, draw_calls: int) -> Outcome: ...


def _fragmentation(largest: int, free: int) -> float:
    return 1 - largest / free if free > 0 else 0.0


class CocosSide(Side):
    def __init__(self, manager: DynamicAtlasManager) -> None:
        super().__init__()
        self.manager = manager
        self._frames: dict[str, SpriteFrame] = {}
        self._contents: dict[Page, list[Hashable]] = {}  # of each page's copies

    def draw(self, asset: Asset) -> None:
        frame = self._frames.get(asset.name)
        if frame is None:
            size = asset.size if asset.pixels is None else None
            frame = SpriteFrame(Texture(asset.pixels, size=size, name=asset.name))
            if asset.is_label:
                frame.packable = True
            self._frames[asset.name] = frame
        if frame.packed:
            return
        if placement := self.manager.insert(frame):
            self._contents.setdefault(self.manager.pages[placement.page], []).append(asset.content)
        else:
            self.refusals.setdefault(asset.name, str(frame.refusal))

    def release(self, asset: Asset, redrawn: bool = False) -> None:
        frame = self._frames.pop(asset.name)
        if redrawn or not asset.is_label:  # A destroyed label tells the atlas nothing.
            self.manager.delete_frame(frame)
            self._forget_destroyed_pages()

    def change_scene(self) -> None:
        self.manager.launch_scene()
        self._frames.clear()
        self._forget_destroyed_pages()

    def _forget_destroyed_pages(self) -> None:
        self._contents = {page: self._contents.get(page, []) for page in self.manager.pages}

    def texture_of(self, name: str) -> Hashable:
        return self._frames[name].texture

    def outcome(self, draw_calls: int) -> Outcome:
        manager = self.manager
        held = [frame.source.size for frame in self._frames.values() if frame.packed]
        held = [(min(w, manager.texture_size - GAP), h) for w, h in held]  # A wide one overhangs.
        area = manager.memory // 4
        free = area - sum((w + GAP) * (h + GAP) for w, h in held)
        copies = Counter(content for page in self._contents.values() for content in page)
        return Outcome(
            pages=len(manager.pages),
            memory=manager.memory,
            occupancy=sum(w * h for w, h in held) / max(area, 1),
            fragmentation=_fragmentation(self._largest_room(), free),
            held=len(held),
            duplicates=copies.total() - len(copies),
            dead=copies.total() - len(held),
            refused=len(self.refusals),
            evicted=0,
            moved=0,
            draw_calls=draw_calls,
        )

    def _largest_room(self) -> int:
        """Only the current page takes more: at the end of its row, or in a new one."""
        manager = self.manager
        if manager.full or not 0 <= manager.index < len(manager.pages):
            return 0
        x, y, next_y = manager.pages[manager.index].cursor
        side = manager.texture_size
        if next_y > side:
            return 0
        return max((side - x) * (side - y), (side - GAP) * (side - next_y))


class LiveSide(Side):
    def __init__(self, atlas: DynamicAtlas, max_frame_size: int) -> None:
        super().__init__()
        self.atlas = atlas
        self.evicted = self.moved = 0
        self._max_frame_size = max_frame_size
        self._stand_ins = 0
        self._gathered = False

    def draw(self, asset: Asset) -> None:
        if self.atlas.get(asset.name):
            return
        if max(asset.size) > self._max_frame_size and not asset.is_label:
            self.refusals.setdefault(asset.name, str(Refusal.TOO_LARGE))
            return
        if max(asset.size) + 2 * self.atlas.extrude > min(self.atlas.page_size):
            self.refusals.setdefault(asset.name, "with its ring, it is larger than a page")
            return
        pixels = self._pixels(asset)
        if not (self._add(asset, pixels) or (self._gather(asset) and self._add(asset, pixels))):
            self.refusals.setdefault(asset.name, "images of the same frame leave it no room")

    def _add(self, asset: Asset, pixels: Image) -> bool:
        try:
            self.evicted += len(self.atlas.add(asset.name, pixels).evicted)
        except AtlasFullError:
            return False
        return True

    def _gather(self, asset: Asset) -> bool:
        """Compact, as a game would before it gives up: once a frame, and not on full pages."""
        room = self.atlas.memory / 4 * (1 - self.atlas.fill)
        if self._gathered or room < asset.size[0] * asset.size[1]:
            return False
        self._gathered = True
        self._compact(None)
        return True

    def _compact(self, budget: int | None) -> None:
        rings = 2 * self.atlas.extrude
        rects = (move.rect for move in self.atlas.compact(budget))
        self.moved += sum((w + rings) * (h + rings) for _, _, w, h in rects)

    def _pixels(self, asset: Asset) -> Image:
        """A size alone gets a flat colour of its own, so that it equals no other image."""
        if asset.pixels is not None:
            return asset.pixels
        self._stand_ins += 1
        row = np.full(asset.size[0], 0xFF000000 ^ self._stand_ins * 0x3779B1 % 2**24, "<u4")
        return np.broadcast_to(row.view(np.uint8).reshape(-1, 4), (*asset.size[::-1], 4))

    def release(self, asset: Asset) -> None:
        if asset.name in self.atlas:
            self.atlas.remove(asset.name)

    def change_scene(self) -> None:
        self.atlas.clear()

    def next_frame(self, budget: int) -> None:
        self.atlas.next_frame()
        self._gathered = False
        if budget:
            self._compact(budget)

    def texture_of(self, name: str) -> Hashable:
        handle = self.atlas.get(name)
        return handle.page if handle else name

    def outcome(self, draw_calls: int) -> Outcome:
        atlas, pages = self.atlas, self.atlas.free_rects
        largest = sum(int(rects[:, 2:].prod(axis=1).max(initial=0)) for rects in pages)
        return Outcome(
            pages=len(pages),
            memory=atlas.memory,
            occupancy=atlas.occupancy,
            fragmentation=_fragmentation(largest, round(atlas.memory / 4 * (1 - atlas.fill))),
            held=len(atlas),
            duplicates=0,
            dead=0,
            refused=len(self.refusals),
            evicted=self.evicted,
            moved=self.moved,
            draw_calls=draw_calls,
        )
