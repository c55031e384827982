"""`auto` on awkward shapes, on sprite folders of your choice, and as the count grows.

Usage: python benchmarks/shapes.py [FOLDER...]
It stands beside the best of 12 MaxRects passes: three rules, each in four orders.
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np

import dynatlas as da
from timing import best_time, duration, print_table

RULES = ["maxrects-bl", "maxrects-bssf", "maxrects-baf"]
ORDERS = ["height", "width", "area", "long-side"]
# In a process of its own, since the peak of this one never falls. It reads Linux's /proc.
MEMORY = """
import re, pathlib, numpy as np, dynatlas as da
def kib(field):
    return int(re.search(field + r":\\s+(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
sizes = np.random.default_rng(0).integers(8, 65, (10**6, 2), np.int32)
da.pack(sizes[:10])
before = kib("VmRSS")
da.pack(sizes, (4096, 4096), effort="fast")
print((kib("VmHWM") - before) * 1024 / len(sizes))
"""


def cases():
    between = np.random.default_rng(1).integers
    wide = np.c_[between(200, 900, 500), between(1, 9, 500)]
    yield "5 sprites", between(16, 200, (5, 2))
    yield "1,000 equal", np.full((1000, 2), 34)
    yield "500 wide strips", wide
    yield "500 tall strips", wide[:, ::-1]
    yield "250 of each", np.r_[wide[:250], wide[250:, ::-1]]
    yield "5 giants, 5,000 specks", np.r_[between(500, 900, (5, 2)), between(2, 9, (5000, 2))]
    yield "120 large", between(150, 900, (120, 2))
    yield "50,000 glyphs", da.datasets.sample(50_000, "dejavu-glyphs") + 2
    for folder in sys.argv[1:]:
        sizes = {}
        for path in sorted(Path(folder).rglob("*.png")):
            image = da.trim(da.read_image(path))[0]
            sizes[image.tobytes()] = image.shape[1::-1]
        kept = np.array([size for size in sizes.values() if max(size) <= 512]) + 2
        yield f"{Path(folder).name}, {len(kept):,} sprites", kept


def describe(layout, sizes):
    da.validate(layout, sizes, rotate=False)
    return f"{100 - 100 * layout.occupancy:.2f}% on {len(layout.page_sizes)}"


def compare(name, sizes):
    passes = (da.pack(sizes, strategy=rule, order=order) for rule, order in product(RULES, ORDERS))
    cells = [describe(min(passes, key=lambda each: (len(each.page_sizes), each.area)), sizes)]
    for effort in ("fast", "good", "best"):
        layouts = []
        seconds = best_time(lambda: layouts.append(da.pack(sizes, effort=effort)), 0.05)  # noqa: B023
        cells.append(f"{describe(layouts[0], sizes)} in {duration(seconds)}")
    return name, *cells


def growth():
    sizes = da.datasets.uniform(10**6)
    for count in (10**4, 10**5, 10**6):
        some = sizes[:count]
        seconds = best_time(lambda some=some: da.pack(some, (4096, 4096), effort="fast"), 1)
        layout = da.pack(some, (4096, 4096), effort="fast")
        yield f"{count:,}", describe(layout, some), duration(seconds)


def main():
    header = ["Waste, on so many pages of 2048²", "MaxRects", "fast", "good", "best"]
    print_table(header, (compare(*case) for case in cases()))
    print_table(["Rectangles", "Waste, on so many pages of 4096²", "fast"], growth())
    each = float(subprocess.check_output([sys.executable, "-c", MEMORY]))
    print(f"\nA million rectangles take {each:.0f} bytes each, the result included.")


if __name__ == "__main__":
    main()
