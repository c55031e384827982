"""Finds the distinct places of a subject's frames, what lies in them, and the texels' classes."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import starmap

import numpy as np
from numpy.typing import NDArray

from .. import _core
from ..atlas import Frame, stays_whole
from .subject import Gutter, Subject
from .usage import CLASSES, Usage

WIDEST_SPACING = 16
"""Frames that lie further apart than this have free space between them, not a gutter."""
USUAL_SPACING = 2
SPACING_SAMPLE = 1000


class Survey:
    """A place is a rectangle within a page, where one frame lies or several that share it.

    The arrays here have one row for each place, in order of page.
    """

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.clipped = _clip(subject)
        """One row for each frame: the part of it that is on its page."""
        self.frame = _first_frames(subject, self.clipped)
        """The first frame that lies at each place."""
        self.page = subject.page[self.frame]
        self.rects = self.clipped[self.frame]
        self._starts = self.page.searchsorted(np.arange(len(subject.page_sizes) + 1)).tolist()
        self.is_polygon = self._each_frame(lambda _, frame: frame.mesh is not None)
        self.gutter = subject.gutter or self._measure_gutter()
        self.kept, self.originals = self._look_inside()
        """What trimming keeps, and the first place that shows the same."""
        self.is_duplicate = self.originals != np.arange(len(self.frame))

    def pages(self) -> Iterator[tuple[int, slice]]:
        """The index of each page, with the rows of its places."""
        return ((index, self.on(index)) for index in range(len(self.subject.page_sizes)))

    def on(self, page: int) -> slice:
        return slice(self._starts[page], self._starts[page + 1])

    def texels(self, page: int) -> NDArray[np.uint8] | tuple[int, int]:
        """A page as the core takes it: its pixels, or else its size."""
        atlas = self.subject.atlas
        return atlas.pages[page] if atlas else self.subject.page_sizes[page]

    @property
    def ring(self) -> int:
        """The width of the ring that the frames have, or have room for."""
        if self.subject.names is None:
            return 0
        atlas = self.subject.atlas
        return atlas.extrude if atlas and atlas.extrude is not None else min(self.gutter.before, 1)

    @property
    def needed_frames(self) -> NDArray[np.int64]:
        """The frames that repeat no other, in their source's order."""
        return np.delete(np.arange(len(self.subject.page)), self.frame[self.is_duplicate])

    @cached_property
    def usages(self) -> list[Usage]:
        frames = np.bincount(self.subject.page, minlength=len(self.subject.page_sizes)).tolist()
        needs = (self.kept[:, 2:] + 2 * self.ring).prod(axis=1) * ~self.is_duplicate
        usages = []
        for index, rows in self.pages():
            tally, largest, _ = self._classify(index, 0)
            counts = dict(zip(CLASSES, tally.tolist(), strict=True))
            counts["clear"] += counts["trimmable"]
            usage = Usage(
                **counts,
                frames=frames[index],
                lower_bound=min(int(needs[rows].sum()), int(tally.sum())),
                largest_free=largest,
                scattered=counts["hole"] + counts["open"] - largest[2] * largest[3],
                size=self.subject.page_sizes[index],
                file=self.subject.file,
            )
            usages.append(usage)
        return usages

    @property
    def lower_bound(self) -> int:
        return max(sum(usage.lower_bound for usage in self.usages), self.subject.lower_bound)

    def class_map(self, page: int, step: int = 1) -> NDArray[np.uint8]:
        """The index in `CLASSES` of every `step`th texel of every `step`th row."""
        return self._classify(page, step)[2]

    def _classify(
        self, page: int, step: int
    ) -> tuple[NDArray[np.int64], tuple[int, int, int, int], NDArray[np.uint8]]:
        rows = self.on(page)
        kept = self.kept[rows] * ~self.is_duplicate[rows, None]
        return _core.classify(self.texels(page), self.rects[rows], kept, self.gutter, step)

    def _each_frame(self, test: Callable[[str, Frame], bool]) -> NDArray[np.bool_]:
        """Whether the frame at each place passes a test. Without an atlas, none does."""
        if self.subject.atlas is None:
            return np.zeros(len(self.frame), bool)
        return np.fromiter(starmap(test, self.subject.atlas.frames.items()), bool)[self.frame]

    def _look_inside(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        subject, itself = self.subject, np.arange(len(self.frame))
        if subject.atlas:
            may_trim = ~self._each_frame(stays_whole)
            columns = [self.page, self.rects, subject.turns[self.frame], may_trim]
            pages = tuple(subject.atlas.pages)
            kept, found = _core.find_originals(pages, np.column_stack(columns), self.ring > 0)
            # Two frames round the same texels are no waste.
            apart = (kept != kept[found]).any(axis=1) | (self.page != self.page[found])
            return kept.astype(np.int64), np.where(apart, found, itself)
        if subject.originals is None:
            return self.rects, itself
        _, firsts, kinds = np.unique(
            subject.originals[self.frame], return_index=True, return_inverse=True
        )
        return self.rects, firsts[kinds]

    def _measure_gutter(self) -> Gutter:
        """No descriptor states its padding, so take the distance that close frames keep."""
        extrude = self.subject.atlas.extrude if self.subject.atlas else None
        spacing = USUAL_SPACING if extrude is None else 2 * extrude
        if len(self.rects) == 0:
            return Gutter.of(spacing)
        page, rows = max(self.pages(), key=lambda each: each[1].stop - each[1].start)
        size, rects = self.subject.page_sizes[page], self.rects[rows][:SPACING_SAMPLE]

        def quarter_are_within(gap: int) -> bool:
            close = int(np.count_nonzero(_core.find_bleeding(size, rects, 0, gap) >= 0))
            return 4 * close >= len(rects)

        least = 2 * (extrude or 0)
        gaps = range(least, least + WIDEST_SPACING + 1)
        if quarter_are_within(least):  # As in most atlases.
            spacing = least
        elif (found := bisect_left(gaps, True, 1, key=quarter_are_within)) < len(gaps):
            spacing = gaps[found]
        ends = np.array(self.subject.page_sizes)[self.page] - self.rects[:, :2] - self.rects[:, 2:]
        border = int(min(self.rects[:, :2].min(), ends.min()))
        return Gutter.of(spacing, border if spacing // 2 < border <= WIDEST_SPACING else 0)


def _clip(subject: Subject) -> NDArray[np.int64]:
    lost = (subject.page < 0) | (subject.page >= len(subject.page_sizes))
    for frame in lost.nonzero()[0][:1].tolist():
        raise ValueError(
            f"frame {subject.name(frame)!r} is on page {subject.page[frame]}, which does not exist"
        )
    limits = np.array(subject.page_sizes, np.int64).reshape(-1, 2)[subject.page]
    starts = np.minimum(np.maximum(subject.rects[:, :2], 0), limits)
    ends = np.minimum(np.maximum(subject.rects[:, :2] + subject.rects[:, 2:], starts), limits)
    return np.concatenate([starts, ends - starts], 1)


def _first_frames(subject: Subject, rects: NDArray[np.int64]) -> NDArray[np.int64]:
    x, y, width, height = rects.T
    frames: NDArray[np.int64] = (width * height).nonzero()[0]
    if subject.names is None:
        return frames[np.argsort(subject.page[frames], kind="stable")]
    keys = np.array([width << 32 | height, y << 32 | x, subject.page]).take(frames, 1)
    order = np.lexsort(keys)
    keys, is_new = keys.take(order, 1), np.ones(len(order), bool)
    is_new[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0)
    return frames[order[is_new]]
