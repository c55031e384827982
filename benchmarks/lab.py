"""Bottom-left as a user's score, beside the built-in rule and rectpack, on the strip task."""

import math

import numba
import numpy as np
import rectpack

import dynatlas as da
from timing import best_time, duration, print_table


def bottom_left(free, w, h):
    return (free[:, 1] + h) * 65536 + free[:, 0]


@numba.cfunc(da.lab.SCORE_SIGNATURE)
def compiled_bottom_left(x, y, width, height, w, h):
    return (y + h) * 65536 + x


def pack_with_rectpack(sizes, width):
    page = rectpack.MaxRectsBl(width, 32767, rot=False)
    for w, h in sorted(sizes, key=lambda size: size[::-1], reverse=True):
        assert page.add_rect(w, h)


def measure(name, with_rectpack):
    sizes = da.datasets.load(name) + 2
    page = (math.ceil(math.sqrt(sizes.prod(axis=1).sum())), None)
    expected = da.pack(sizes, page, "maxrects-bl")
    da.validate(expected, sizes)
    times = []
    for strategy in ("maxrects-bl", compiled_bottom_left, bottom_left):
        assert np.array_equal(da.pack(sizes, page, strategy).rects, expected.rects)
        times.append(best_time(lambda strategy=strategy: da.pack(sizes, page, strategy), 0.1))
    built_in, compiled, python = times
    row = [name, len(sizes), duration(built_in), f"{compiled / built_in:.2f}x", duration(python)]
    if not with_rectpack:
        return row
    peer = best_time(lambda: pack_with_rectpack(sizes.tolist(), page[0]), 0)
    return [*row, duration(peer), f"{peer / python:.0f}x"]


def main(names=None, with_rectpack=True):
    names = names or [name for name in da.datasets.names() if len(da.datasets.load(name)) >= 900]
    header = ["Set", "Sizes", "Built-in", "Compiled ÷ built-in", "Python score"]
    header += ["rectpack", "rectpack ÷ Python"] * with_rectpack
    print_table(header, (measure(name, with_rectpack) for name in names))


if __name__ == "__main__":
    main()
