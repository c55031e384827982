"""The strip task with a peer from PyPI. Usage: strip_packers.py PEER < task.json

The task is {"sizes", "width"}, and the answer {"corners", "seconds"}, with no corners if the peer
found no layout. It imports only the peer, so any Python can run it.
"""

import json
import sys
from time import perf_counter


def with_rectpack(sizes, width):
    import rectpack

    yield
    by_height = lambda rects: sorted(rects, key=lambda rect: (-rect[1], -rect[0]))  # noqa: E731
    packer = rectpack.newPacker(pack_algo=rectpack.MaxRectsBl, sort_algo=by_height, rotation=False)
    for index, size in enumerate(sizes):
        packer.add_rect(*size, index)
    packer.add_bin(width, 1 << 24)
    packer.pack()
    yield [rect[1:3] for rect in sorted(packer.rect_list(), key=lambda rect: rect[5])]


def with_rectangle_packer(sizes, width):
    import rpack

    yield
    yield rpack.pack([tuple(size) for size in sizes], max_width=width)


def with_packingsolver(sizes, width):
    """It searches until it is stopped, so it gets the two seconds that `best` is allowed."""
    from packingsolver import rectangle

    yield
    indices = {}
    for index, size in enumerate(sizes):
        indices.setdefault(tuple(size), []).append(index)
    builder = rectangle.InstanceBuilder()
    builder.set_objective(rectangle.Objective.OpenDimensionY)
    builder.add_bin_type(width, 4 * width)
    for size, copies in indices.items():
        builder.add_item_type(*size, oriented=True, copies=len(copies))
    parameters = rectangle.OptimizeParameters()
    parameters.time_limit, parameters.verbosity_level = 2, 0
    solution = rectangle.optimize(builder.build(), parameters).solution
    if solution.number_of_items() < len(sizes):
        yield None
    corners, kinds = [None] * len(sizes), list(indices.values())
    for item in solution.bin(0).items:
        corners[kinds[item.item_type_id].pop()] = item.x, item.y
    yield corners


if __name__ == "__main__":
    # Each peer pauses once it is imported, so that only its packing is timed.
    steps = globals()["with_" + sys.argv[1].replace("-", "_")](**json.load(sys.stdin))
    next(steps)
    start = perf_counter()
    corners = next(steps)
    json.dump({"seconds": perf_counter() - start, "corners": corners}, sys.stdout)
