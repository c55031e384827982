"""The places and trims of many sprites, as arrays."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import columns


class FrameLike(Protocol):
    """What UV math reads of a `dynatlas.Frame`."""

    @property
    def rect(self) -> tuple[int, int, int, int]: ...
    @property
    def page_size(self) -> tuple[int, int]: ...
    @property
    def rotation(self) -> int: ...
    @property
    def offset(self) -> tuple[int, int]: ...
    @property
    def source_size(self) -> tuple[int, int]: ...


class Frames:
    """Frames as arrays. Every argument after `rects` is one value for all, or one for each.

    `rects` are (n, 4) as they lie on the page, and `rotated` is a bool or clockwise degrees.
    `offsets` and `source_sizes` place the trimmed part in the upright, untrimmed image.
    Index it like an array to pick or repeat frames.
    """

    def __init__(
        self,
        rects: ArrayLike,
        page_size: ArrayLike,
        rotated: ArrayLike = False,
        offsets: ArrayLike = (0, 0),
        source_sizes: ArrayLike | None = None,
    ) -> None:
        table = columns.rectangles(rects)
        count = len(table)
        columns.require(np.isfinite(table), table, "rects", "finite numbers")
        columns.require(table[:, 2:] > 0, table, "rects", "a width and a height above 0")
        turns = columns.quarter_turns(rotated, count)
        trims = np.empty((count, 4), np.float32)
        trims[:, :2] = columns.floats(offsets, "offsets", 2, count)
        upright = _upright(table, turns)
        given = upright if source_sizes is None else source_sizes
        trims[:, 2:] = columns.sizes(given, "source_sizes", count)
        within = (trims[:, :2] >= 0) & (trims[:, :2] + upright.astype(np.float32) <= trims[:, 2:])
        columns.require(within, trims[:, :2], "offsets", "the trimmed part inside its source size")
        pages = columns.sizes(page_size, "page_size", count)

        self.rects: NDArray[Any] = table.copy()
        self.page_sizes: NDArray[np.float32] = np.broadcast_to(pages, (count, 2)).copy()
        self.turns: NDArray[np.uint8] = np.broadcast_to(turns[:, 0], count).copy()
        """Clockwise quarter turns."""
        self.trims: NDArray[np.float32] = trims
        """The offset, then the source size."""

    @staticmethod
    def of(frames: "AnyFrames") -> "Frames":
        """Gather one `Frame`, or several (a list, or `atlas.frames`)."""
        if isinstance(frames, Frames):
            return frames
        many: Any = frames.values() if isinstance(frames, Mapping) else frames
        try:
            each = cast(Iterable[FrameLike], [many] if hasattr(many, "rect") else many)
            table = [(*f.rect, *f.page_size, f.rotation, *f.offset, *f.source_size) for f in each]
        except (AttributeError, TypeError):
            raise TypeError("frames must be a Frame, several of them, or a uv.Frames") from None
        a = np.array(table).reshape(-1, 11)
        return Frames(a[:, :4], a[:, 4:6], a[:, 6], a[:, 7:9], a[:, 9:])

    @property
    def rotation(self) -> NDArray[np.int32]:
        """(n,): clockwise degrees."""
        return self.turns.astype(np.int32) * 90

    @property
    def sources(self) -> NDArray[np.float64]:
        """(n, 4): x, y, width and height that each untrimmed image would have on the page."""
        turns, each = self.turns[:, None], np.arange(len(self))[:, None]
        before = self.trims[:, :2]
        after = self.trims[:, 2:] - before - _upright(self.rects, turns)
        # The margins run clockwise from the left, so a quarter turn moves each on by one.
        margins = np.hstack([before, after]).astype(float)[each, (np.arange(4) - turns) % 4]
        sizes = self.rects[:, 2:] + margins[:, :2] + margins[:, 2:]
        return np.hstack([self.rects[:, :2] - margins[:, :2], sizes])

    def __len__(self) -> int:
        return len(self.rects)

    def __getitem__(self, which: Any) -> "Frames":
        picked = Frames.__new__(Frames)
        rows = [which] if isinstance(which, int | np.integer) else which
        for name, array in vars(self).items():
            setattr(picked, name, np.ascontiguousarray(array[rows]))
        return picked

    def __repr__(self) -> str:
        return f"<Frames: {len(self)}>"


def _upright(rects: NDArray[Any], turns: NDArray[np.uint8]) -> NDArray[Any]:
    return np.where(turns & 1, rects[:, :1:-1], rects[:, 2:])


AnyFrames: TypeAlias = Frames | FrameLike | Iterable[FrameLike] | Mapping[str, FrameLike]
