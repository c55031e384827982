"""Bottom-left as a user's score, beside the built-in rule and rectpack, on the strip task."""

import math
from functools import partial
from time import perf_counter

import numba
import numpy as np
import rectpack

import dynatlas as da
from timing import best_time, duration, print_table

PATIENCE = 250
"""rectpack takes minutes on the larger sets, so it is stopped at this many times our time."""


def bottom_left(free, w, h):
    return (free[:, 1] + h) * 65536 + free[:, 0]


@numba.cfunc(da.lab.SCORE_SIGNATURE)
def compiled_bottom_left(x, y, width, height, w, h):
    return (y + h) * 65536 + x


def time_rectpack(sizes, width, limit):
    """Seconds taken, and how many it placed before it finished or passed `limit` seconds."""
    start = perf_counter()
    page = rectpack.MaxRectsBl(width, 32767, rot=False)
    for w, h in sorted(sizes, key=lambda size: size[::-1], reverse=True):
        assert page.add_rect(w, h)
        if perf_counter() - start > limit:
            break
    return perf_counter() - start, len(page)


def measure(name):
    sizes = da.datasets.load(name) + 2
    page = (math.ceil(math.sqrt(sizes.prod(axis=1).sum())), None)
    expected = da.pack(sizes, page, "maxrects-bl")
    da.validate(expected, sizes)
    times = []
    for strategy in ("maxrects-bl", compiled_bottom_left, bottom_left):
        assert np.array_equal(da.pack(sizes, page, strategy).rects, expected.rects)
        times.append(best_time(partial(da.pack, sizes, page, strategy), 0.1))
    built_in, compiled, python = times
    peer, placed = time_rectpack(sizes.tolist(), page[0], PATIENCE * python)
    ratio = f"{peer / python:.0f}x"
    if placed < len(sizes):
        ratio = f"over {PATIENCE}x (stopped at {placed / len(sizes):.0%})"
    slowdown = f"{compiled / built_in:.2f}x"
    return name, len(sizes), duration(built_in), slowdown, duration(python), ratio


def main():
    names = [name for name in da.datasets.names() if len(da.datasets.load(name)) >= 900]
    header = ["Set", "Sizes", "Built-in", "Compiled ÷ built-in", "Python", "rectpack ÷ Python"]
    print_table(header, map(measure, names))


if __name__ == "__main__":
    main()
