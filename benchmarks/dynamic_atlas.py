"""da.DynamicAtlas: occupancy under its own eviction, the cost of an add, and memory over time."""

import resource
from itertools import count
from statistics import mean
from time import perf_counter

import numpy as np

import dynatlas as da
from dynatlas.dynamic import AtlasFullError
from streams import PAGE, SIDE, blender_traces, streams
from timing import best_time, duration, print_table


class Painter:
    """Makes images that all differ, each for a slot of a given size with its ring."""

    def __init__(self):
        self.canvas = np.zeros((SIDE, SIDE), np.uint32)
        self.pixels = self.canvas.view(np.uint8).reshape(SIDE, SIDE, 4)

    def __call__(self, key, width, height):
        self.canvas[0, 0] = key
        return self.pixels[: height - 2, : width - 2]


def churn(sizes):
    """One add in each frame."""
    live, paint, fills, handles = da.DynamicAtlas(PAGE, 1), Painter(), [], []
    start = perf_counter()
    for key, (width, height) in enumerate(sizes):
        live.next_frame()
        handles.append(live.add(key, paint(key, width, height)))
        fills.append(live.fill)
    seconds = perf_counter() - start
    moves = sum(handle.moved for handle in handles if handle.alive)
    return mean(fills[len(fills) // 2 :]), moves, seconds / len(sizes)


def churn_rows():
    results = {name: churn(sizes) for name, sizes in streams().items()}
    results["mean"] = np.mean(list(results.values()), axis=0)
    for name, (fill, moves, seconds) in results.items():
        yield [name, f"{fill:.1%}", int(moves), duration(seconds)]


def trace_rows():
    for name, frames in blender_traces():
        pages = 1 + max(sum(w * h for _, w, h in frame) for frame in frames) * 5 // (4 * SIDE**2)
        live, paint, fills, uploads, refused = da.DynamicAtlas(PAGE, pages), Painter(), [], 0, 0
        for frame in frames:
            live.next_frame()
            for key, width, height in frame:
                if live.get(key) is None:
                    try:
                        live.add(key, paint(key, width, height))
                        uploads += 1
                    except AtlasFullError:
                        refused += 1
                fills.append(live.fill)
        yield [name, pages, f"{mean(fills[len(fills) // 2 :]):.1%}", f"{uploads:,}", refused]


def add_rows(total=900):
    """Both write to a page whose memory is mapped already."""
    images = list(np.random.default_rng(0).integers(0, 256, (total, 64, 64, 4), np.uint8))
    live, page = da.DynamicAtlas(PAGE, 1), np.ones((SIDE, SIDE, 4), np.uint8)
    places = [live.add(key, image).rect[:2] for key, image in enumerate(images)]

    def time_adds():
        for key in live:
            live.remove(key)
        start = perf_counter()
        for key, image in enumerate(images):
            live.add(key, image)
        return perf_counter() - start

    def copy(images, places):
        for image, (x, y) in zip(images, places, strict=True):
            page[y : y + 64, x : x + 64] = image

    add = min(time_adds() for _ in range(30)) / total
    for name, arguments in {
        "the same images to the same places": (images, places),
        "one image to one place, all in the cache": (images[:1] * total, places[:1] * total),
    }.items():
        plain = best_time(lambda arguments=arguments: copy(*arguments), 0.1) / total
        yield [name, duration(plain), duration(add), f"{add / plain:.1f}x"]


def memory_rows(total=1_000_000):
    """Adds, look-ups, removals and compactions, with keys that never repeat."""
    sizes, paint = streams()["tango"], Painter()
    live, keys = da.DynamicAtlas((512, 512), 2), count()
    for done in range(4, total + 1, 4):
        key = next(keys)
        live.add(key, paint(key, *sizes[key % len(sizes)]))
        live.get(key - 100)
        live.add(("twin", key), paint(key, *sizes[key % len(sizes)]))
        live.remove(key)
        if key % 20 == 0:
            live.next_frame()
        if key % 2000 == 0:
            live.compact(20_000)
        if done in (total // 10, total // 2, total):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            yield [f"{done:,}", f"{peak / 1024:.1f} MiB"]


def main():
    # Memory comes first, since the other tables would raise the peak.
    print_table(["Operations", "Peak memory of the process"], memory_rows())
    print_table(["Churn", "Fill", "Sprites moved", "Time per add"], churn_rows())
    print_table(["Trace", "Pages", "Fill", "Uploads", "Refused"], trace_rows())
    print_table(["NumPy copies a 64x64 image", "Copy", "Add", "Ratio"], add_rows())


if __name__ == "__main__":
    main()
