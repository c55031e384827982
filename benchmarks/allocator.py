"""da.Allocator beside etagere and guillotiere on the stream tasks. Needs cargo."""

import argparse
from collections import OrderedDict
from functools import partial
from itertools import cycle
from statistics import mean

import numpy as np

import dynatlas as da
from peers.rust_allocators import RustAllocator
from streams import LENGTH, PAGE, SIDE, blender_traces, streams
from timing import best_time, duration, print_table

FILLED_PAGES = 8
ALLOCATORS = {
    "maxrects": partial(da.Allocator, PAGE, "maxrects"),
    "shelf": partial(da.Allocator, PAGE, "shelf"),
    "etagere": partial(RustAllocator, PAGE, "etagere"),
    "guillotiere": partial(RustAllocator, PAGE, "guillotiere"),
}


class CocosPage:
    def __init__(self):
        self.manager = da.cocos.DynamicAtlasManager(SIDE, SIDE, 1)

    def allocate(self, width, height):
        texture = da.cocos.Texture(size=(width - 2, height - 2))
        return self.manager.insert(da.cocos.SpriteFrame(texture))


def fill(new, sizes):
    """Mean occupancy of pages filled until their first refusal, which starts the next page."""
    page, pages, area = new(), FILLED_PAGES, 0
    for width, height in cycle(sizes):
        while page.allocate(width, height) is None:
            page, pages = new(), pages - 1
            if pages == 0:
                return area / FILLED_PAGES / SIDE**2
        area += width * height


def churn(new, items):
    """Keep (key, width, height) on one page, freeing the least recently needed on a refusal.

    Returns the mean occupancy over the second half, the misses, and the operations as a batch.
    """
    page, held, operations, areas, area, misses = new(), OrderedDict(), [], [], 0, 0
    for key, width, height in items:
        if key not in held:
            operations.append((width, height))
            while (slot := page.allocate(width, height)) is None:
                oldest, row, freed = held.popitem(last=False)[1]
                page.free(oldest)
                operations += [(0, row), (width, height)]
                area -= freed
            held[key] = (slot, len(operations) - 1, width * height)
            area += width * height
            misses += 1
        held.move_to_end(key)
        areas.append(area)
    return mean(areas[len(areas) // 2 :]) / SIDE**2, misses, np.array(operations, np.int32)


def replay_time(new, operations):
    return best_time(lambda: new().replay(operations), 0.1)


def measure(new, sizes):
    occupancy, _, operations = churn(new, [(key, *size) for key, size in enumerate(sizes)])
    return fill(new, sizes), occupancy, replay_time(new, operations) / LENGTH


def stream_tables(seed):
    tasks = streams(seed)
    results = {
        name: np.array([measure(new, sizes) for sizes in tasks.values()])
        for name, new in ALLOCATORS.items()
    }
    cocos = [fill(CocosPage, sizes) for sizes in tasks.values()]
    cell = lambda result: f"{result[0]:.1%} / {result[1]:.1%} / {duration(result[2])}"  # noqa: E731
    rows = [
        [task, f"{cocos[i]:.1%}", *(cell(each[i]) for each in results.values())]
        for i, task in enumerate(tasks)
    ]
    means = {name: each.mean(axis=0) for name, each in results.items()}
    rows.append(["mean", f"{mean(cocos):.1%}", *map(cell, means.values())])
    print_table(["Fill / churn / time per churn item", "Cocos", *results], rows)
    print(f"\nshelf runs at {means['etagere'][2] / means['shelf'][2]:.2f}x the speed of etagere.")


def trace_rows():
    for name, frames in blender_traces():
        cells = []
        for new in ALLOCATORS.values():
            occupancy, misses, operations = churn(new, [item for frame in frames for item in frame])
            time = duration(replay_time(new, operations) / misses)
            cells.append(f"{occupancy:.1%} / {misses:,} / {time}")
        yield [name, *cells]


def call_row(strategy):
    """What a call from Python adds to the same work in a batch, the loop included."""
    sizes = next(iter(streams().values()))[:2000]
    array, allocator = np.array(sizes, np.int32), ALLOCATORS[strategy]()

    def singly():
        allocator.clear()
        for width, height in sizes:
            allocator.allocate(width, height)

    def together():
        allocator.clear()
        allocator.allocate_many(array)

    single, batch = (best_time(work) / len(sizes) for work in (singly, together))
    return [strategy, duration(single), duration(batch), duration(single - batch)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the streams")
    stream_tables(parser.parse_args().seed)
    print_table(["Occupancy / uploads / time per upload", *ALLOCATORS], trace_rows())
    print_table(
        ["allocate", "One call", "In a batch", "Added"], map(call_row, ("maxrects", "shelf"))
    )


if __name__ == "__main__":
    main()
