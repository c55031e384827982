"""An atlas that takes and drops images while a game runs: keys here, pixels in the core."""

from collections.abc import Hashable, Iterator, Sequence
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from ..checks import UnknownNameError, rect_within, whole_number, whole_numbers
from ..drawable import Drawable
from .handle import Handle, Rect

if TYPE_CHECKING:
    from ..atlas import Atlas
    from ..images import ImageLike

MOST_PAGES = 4096
NO_ID = -1
UNLIMITED = 2**63 - 1


class AtlasFullError(ValueError):
    """There is no room, and none can be made."""


class Move(NamedTuple):
    """One rectangle that a compaction moved, without its ring, and all the keys that share it."""

    keys: tuple[Hashable, ...]
    old_page: int
    old_rect: Rect
    page: int
    rect: Rect


class DynamicAtlas(Drawable):
    """Images under keys, on up to `max_pages` pages. Equal images are stored once.

    Each gets a ring of its repeated edge, `extrude` wide, and rings lie `padding` apart. When all
    pages are full, an add evicts what was least recently used, unless `evict` is false. It never
    evicts what is pinned, or was added or looked up since the last `next_frame`.

    Every method is safe to call from several threads. Hold `lock` to make several calls as one,
    such as `take_dirty` and the upload from `pages`.
    """

    def __init__(
        self,
        page: Sequence[int] = (2048, 2048),
        max_pages: int = 5,
        *,
        extrude: int = 1,
        padding: int = 0,
        evict: bool = True,
    ) -> None:
        self._padding = whole_number(padding, "padding", 0, _core.MAX_SIDE - 1)
        width, height = whole_numbers(page, "page", 2, 1, _core.MAX_SIDE - self._padding)
        self._page_size = (width, height)
        self._max_pages = whole_number(max_pages, "max_pages", 1, MOST_PAGES)
        self._extrude = whole_number(extrude, "extrude", 0, (min(width, height) - 1) // 2)
        self._evict = bool(evict)
        self._core = _core.DynamicAtlas(*self._options())
        self.lock = RLock()
        self._ids: dict[Hashable, int] = {}
        self._keys: dict[int, dict[Hashable, None]] = {}  # Each key is one reference to a sprite.
        self._pinned: set[Hashable] = set()
        self._samplers: dict[Hashable, int] = {}

    def add(
        self,
        key: Hashable,
        image: "ImageLike",
        rect: Sequence[int] | None = None,
        *,
        sampler: Hashable = "linear",
        pin: bool = False,
    ) -> Handle:
        """Store a copy of `image`, or of its `rect`, under `key`, in place of any earlier one.

        Images with different `sampler` names never share a page. Raises AtlasFullError if there
        is no room, and ValueError if no page could hold the image; nothing has changed then.
        """
        if rect is not None:
            image = _cut_out(key, image, rect)
        with self.lock:
            old = self._ids.get(key, NO_ID)
            replaces = old if old != NO_ID and len(self._keys[old]) == 1 else NO_ID
            number = self._samplers.setdefault(sampler, len(self._samplers))
            result = self._core.add(image, number, replaces)
            if result is None:
                result = self._core.add(self._convert(key, image), number, replaces)
                assert result
            id, moves, evicted_ids = result
            if id == NO_ID:
                raise AtlasFullError(f"no room for {key!r}: {self._why_full()}")
            evicted: Sequence[Hashable] = ()
            if id != old:
                if old != NO_ID:
                    pin = pin or key in self._pinned
                if evicted_ids:
                    evicted = self._forget(evicted_ids, key)
                if key in self._ids:
                    self.remove(key)
                self._ids[key] = id
                self._keys.setdefault(id, {})[key] = None
            if pin:
                self.pin(key)
        return Handle(self, key, id, moves, evicted)

    def _convert(self, key: Hashable, image: "ImageLike") -> NDArray[np.uint8]:
        from ..images import to_rgba

        pixels = to_rgba(image, f"image {key!r}")
        height, width, _ = pixels.shape
        page_width, page_height = self._page_size
        if max(width - page_width, height - page_height) + 2 * self._extrude > 0:
            raise ValueError(
                f"image {key!r} is {width}x{height}, which with a ring of {self._extrude} "
                f"does not fit a {page_width}x{page_height} page"
            )
        return pixels.copy()  # It may be a view of a page.

    def _why_full(self) -> str:
        reason = "eviction is off"
        if self._evict:
            reason = "what is in the way is pinned, or in use until next_frame()"
        return f"the atlas is {self.fill:.0%} full at max_pages={self._max_pages}, and {reason}"

    def _forget(self, ids: Sequence[int], replaced: Hashable) -> tuple[Hashable, ...]:
        """Drop the keys of evicted sprites, and return them all but the one being replaced."""
        keys = {key: None for id in ids for key in self._keys.pop(id)}
        for key in keys:
            del self._ids[key]
        if replaced in keys:
            del keys[replaced]
            self._pinned.discard(replaced)
        return tuple(keys)

    def _id(self, key: Hashable) -> int:
        try:
            return self._ids[key]
        except KeyError:
            raise UnknownNameError(f"{key!r} was never added, or is removed or evicted") from None

    def __getitem__(self, key: Hashable) -> Handle:
        """Look a sprite up and mark it as used in this frame."""
        with self.lock:
            id = self._id(key)
            return Handle(self, key, id, self._core.use(id), ())

    def get(self, key: Hashable) -> Handle | None:
        """Like `atlas[key]`, but None if the key is absent, as after an eviction."""
        with self.lock:
            id = self._ids.get(key)
            return None if id is None else Handle(self, key, id, self._core.use(id), ())

    def handles(self) -> dict[Hashable, Handle]:
        """Every sprite by key. This marks none as used."""
        with self.lock:
            describe = self._core.describe
            return {key: Handle(self, key, i, describe(i)[2], ()) for key, i in self._ids.items()}

    def remove(self, key: Hashable) -> None:
        """Drop a key, pinned or not. The space is freed when no other key shares it."""
        with self.lock:
            if key in self._pinned:
                self.unpin(key)
            id = self._id(key)
            del self._ids[key]
            keys = self._keys[id]
            del keys[key]
            if not keys:
                del self._keys[id]
                self._core.remove(id)

    def pin(self, key: Hashable) -> None:
        """Keep a sprite from being evicted or moved."""
        with self.lock:
            if key not in self._pinned:
                self._core.pin(self._id(key), True)
                self._pinned.add(key)

    def unpin(self, key: Hashable) -> None:
        with self.lock:
            id = self._id(key)
            if key in self._pinned:
                self._core.pin(id, False)
                self._pinned.remove(key)

    def next_frame(self) -> None:
        """End a frame. What was used in it may now be evicted."""
        with self.lock:
            self._core.next_frame()

    def compact(self, budget: int | None = None) -> list[Move]:
        """Gather the sprites at the top of the first pages, and drop empty pages at the end.

        At most `budget` texels move, rings included. Call it between frames, since sprites in use
        move too. The moves happen all at once: one may land where another was.
        """
        budget = UNLIMITED if budget is None else whole_number(budget, "budget", 0, UNLIMITED)
        with self.lock:
            return [Move(tuple(self._keys[m[0]]), *m[1:]) for m in self._core.compact(budget)]

    def clear(self) -> None:
        """Drop every sprite and every page, as on a scene change."""
        with self.lock:
            self._core.clear()
            self._ids.clear()
            self._keys.clear()
            self._pinned.clear()

    def take_dirty(self) -> list[NDArray[np.int32]]:
        """For each page, the (k, 4) rectangles that hold all changes since the last call.

        A page starts as zeros, and so must its copy on the GPU.
        """
        with self.lock:
            return self._core.take_dirty()

    @property
    def pages(self) -> list[NDArray[np.uint8]]:
        """Read-only (height, width, 4) views of the pages themselves."""
        with self.lock:
            return self._core.pages()

    @property
    def samplers(self) -> list[Hashable]:
        """Each page's sampler. A page that has been emptied may pass to another."""
        with self.lock:
            names = list(self._samplers)
            return [names[number] for number in self._core.samplers()]

    @property
    def free_rects(self) -> list[NDArray[np.int32]]:
        """For each page, the (k, 4) maximal free rectangles, in which a ring must also fit."""
        with self.lock:
            pages = self._core.free_rects()
        for rects in pages:
            rects[:, 2:] -= self._padding
        return [rects[(rects[:, 2:] > 0).all(axis=1)] for rects in pages]

    @property
    def page_size(self) -> tuple[int, int]:
        return self._page_size

    @property
    def max_pages(self) -> int:
        return self._max_pages

    @property
    def extrude(self) -> int:
        return self._extrude

    @property
    def memory(self) -> int:
        """Bytes of all pages."""
        with self.lock:
            return 4 * self._core.usage()[0]

    @property
    def occupancy(self) -> float:
        """The share of the pages that sprites cover."""
        with self.lock:
            pages, _, area = self._core.usage()
        return area / max(pages, 1)

    @property
    def fill(self) -> float:
        """The share of the pages that sprites and their rings cover."""
        with self.lock:
            pages, area, _ = self._core.usage()
        return area / max(pages, 1)

    def snapshot(self) -> "Atlas":
        """Copy the present state. Frames are named `str(key)`."""
        from ..atlas import Atlas, Frame

        frames = {}
        with self.lock:
            for key, id in self._ids.items():
                if str(key) in frames:
                    raise ValueError(f"two keys would both be named {str(key)!r}")
                page, rect, _, _ = self._core.describe(id)
                frames[str(key)] = Frame(page, rect, 0, (0, 0), rect[2:], self._page_size)
            return Atlas([page.copy() for page in self.pages], frames, extrude=self._extrude)

    def __contains__(self, key: Hashable) -> bool:
        with self.lock:
            return key in self._ids

    def __iter__(self) -> Iterator[Hashable]:
        with self.lock:
            return iter(list(self._ids))

    def __len__(self) -> int:
        with self.lock:
            return len(self._ids)

    def __repr__(self) -> str:
        pages = f"{len(self.pages)} of {self._max_pages} pages"
        return f"<DynamicAtlas: {len(self)} keys on {pages}, {self.occupancy:.1%} occupied>"

    def _options(self) -> tuple[tuple[int, int], int, int, int, bool]:
        return self._page_size, self._max_pages, self._extrude, self._padding, self._evict

    def __getstate__(self) -> tuple[Any, ...]:
        with self.lock:
            pages, samplers, sprites = self.pages, self._core.samplers(), []
            for id, keys in self._keys.items():
                page, (x, y, width, height), _, last_use = self._core.describe(id)
                image = pages[page][y : y + height, x : x + width].copy()
                sprites.append((last_use, image, samplers[page], (page, x, y), list(keys)))
            sprites.sort(key=lambda sprite: sprite[0])
            return self._options(), dict(self._samplers), sprites, set(self._pinned)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (page, max_pages, extrude, padding, evict), samplers, sprites, pinned = state
        DynamicAtlas.__init__(self, page, max_pages, extrude=extrude, padding=padding, evict=evict)
        self._samplers = samplers
        for last_use, image, sampler, at, keys in sprites:
            result = self._core.add(image, sampler, NO_ID, at)
            assert result
            self._keys[result[0]] = dict.fromkeys(keys)
            self._ids.update(dict.fromkeys(keys, result[0]))
            if last_use <= 0:
                self._core.next_frame()
        for key in pinned:
            self.pin(key)


def _cut_out(key: Hashable, sheet: "ImageLike", rect: Sequence[int]) -> NDArray[np.uint8]:
    from ..images import to_rgba

    pixels = to_rgba(sheet, f"image {key!r}")
    x, y, width, height = rect = whole_numbers(rect, "rect", 4, 0, UNLIMITED)
    rect_within(rect, pixels.shape[1::-1])
    return pixels[y : y + height, x : x + width]
