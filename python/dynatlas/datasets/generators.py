"""Seeded sets of sizes. Each generator returns (count, 2) widths and heights."""

import heapq
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import MAX_RECTS, MAX_SIDE
from ..checks import whole_number, whole_numbers
from ..packing import Layout
from ..packing.arguments import as_sizes
from . import real


def uniform(count: int, low: int = 8, high: int = 64, *, seed: int = 0) -> NDArray[np.int32]:
    """Widths and heights that are independent, and even from `low` to `high` inclusive."""
    low = whole_number(low, "low", 1, MAX_SIDE)
    high = whole_number(high, "high", low, MAX_SIDE)
    return random_for(seed).integers(low, high + 1, (_count(count), 2), np.int32)


def lognormal(
    count: int, median: int = 32, spread: float = 0.6, *, largest: int = 512, seed: int = 0
) -> NDArray[np.int32]:
    """Many small sprites and a few large ones, most of them nearly square.

    `spread` is the standard deviation of the logarithm of a sprite's scale; 0 makes all equal.
    Its shape varies half as much.
    """
    largest = whole_number(largest, "largest", 1, MAX_SIDE)
    median = whole_number(median, "median", 1, largest)
    if not 0 <= spread <= 10:
        raise ValueError(f"spread must be from 0 to 10, not {spread!r}")
    scale, shape = random_for(seed).normal(0, spread, (2, _count(count), 1))
    sides = median * np.exp(scale + shape * [0.5, -0.5])
    return np.asarray(np.rint(sides).clip(1, largest), np.int32)


def sample(count: int, source: str | ArrayLike, *, seed: int = 0) -> NDArray[np.int32]:
    """Sizes drawn, with repeats, from a real set of that name or from your own."""
    sizes = real.load(source) if isinstance(source, str) else as_sizes(source)
    if not len(sizes):
        raise ValueError("source has no sizes to draw from")
    return sizes[random_for(seed).integers(len(sizes), size=_count(count))]


def cut(
    count: int, page: tuple[int, int] = (512, 512), pages: int = 1, *, seed: int = 0
) -> NDArray[np.int32]:
    """The shuffled pieces of cut-up pages. The optimum is those pages, with no waste at all."""
    return cut_layout(count, page, pages, seed=seed).rects[:, 2:].copy()


def cut_layout(
    count: int, page: tuple[int, int] = (512, 512), pages: int = 1, *, seed: int = 0
) -> Layout:
    """The optimal layout of the pieces that `cut` gives for the same arguments."""
    width, height = whole_numbers(page, "page", 2, 1, MAX_SIDE)
    pages = whole_number(pages, "pages", 1, MAX_RECTS)
    area = pages * width * height
    count = whole_number(count, "count", pages, min(area, MAX_RECTS))
    random = random_for(seed)
    # The next piece to cut is the largest by a random weight, so that sizes differ widely.
    pieces = [(-math.inf, 0, 0, width, height, number) for number in range(pages)]
    while len(pieces) < count:
        _, x, y, w, h, number = heapq.heappop(pieces)
        direction, share, *weights = random.random(4).tolist()
        across = direction * ((w - 1) ** 2 + (h - 1) ** 2) < (w - 1) ** 2
        at = 1 + int((0.2 + 0.6 * share) * ((w if across else h) - 1))
        first = (x, y, at, h) if across else (x, y, w, at)
        second = (x + at, y, w - at, h) if across else (x, y + at, w, h - at)
        for part, weight in zip((first, second), weights, strict=True):
            heapq.heappush(pieces, ((1 - part[2] * part[3]) * (0.1 + weight), *part, number))
    rows = random.permutation(np.array([piece[1:] for piece in pieces], np.int32))
    page_sizes = np.full((pages, 2), (width, height), np.int32)
    rotated = np.zeros(count, bool)
    return Layout(rows[:, :4].copy(), rows[:, 4].copy(), rotated, page_sizes, pages, area)


def _count(count: int) -> int:
    return whole_number(count, "count", 0, MAX_RECTS)


def random_for(seed: int) -> "np.random.Generator":  # In quotes, since NumPy loads it on first use.
    return np.random.default_rng(whole_number(seed, "seed", 0, 2**64))
