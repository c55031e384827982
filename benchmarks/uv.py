"""UV math and property updates, beside the plain NumPy form of each."""

import numpy as np

import dynatlas as da
from timing import best_time, duration, print_table

PAGE = (2048, 2048)
TRIANGLES = np.array([0, 1, 2, 1, 3, 2], np.uint32)


def edges(rects):
    x, y, w, h = rects.T.astype(np.float32)
    return x / PAGE[0], y / PAGE[1], (x + w) / PAGE[0], (y + h) / PAGE[1]


def numpy_quads(rects):
    left, top, right, bottom = edges(rects)
    return np.stack([left, bottom, right, bottom, left, top, right, top], 1).reshape(-1, 4, 2)


def numpy_turned_quads(rects, rotated, flip_x, flip_y):
    left, top, right, bottom = edges(rects)
    left, right = np.where(flip_x, right, left), np.where(flip_x, left, right)
    top, bottom = np.where(flip_y, bottom, top), np.where(flip_y, top, bottom)
    upright = [left, bottom, right, bottom, left, top, right, top]
    turned = [left, top, left, bottom, right, top, right, bottom]
    corners = [np.where(rotated, a, b) for a, b in zip(turned, upright, strict=True)]
    return np.stack(corners, 1).reshape(-1, 4, 2)


def numpy_nine_slice(rects, border):
    left, top, right, bottom = edges(rects)
    dx, dy = border / PAGE[0], border / PAGE[1]
    grid = np.empty((len(rects), 4, 4, 2), np.float32)
    grid[..., 0] = np.stack([left, left + dx, right - dx, right], 1)[:, None, :]
    grid[..., 1] = np.stack([bottom, bottom - dy, top + dy, top], 1)[:, :, None]
    return grid


def numpy_to_atlas(points, rect):
    return (points * rect[2:].astype(np.float32) + rect[:2].astype(np.float32)) / np.float32(PAGE)


def numpy_mesh(rects, positions):
    x, y = positions.T
    right, bottom = (positions + rects[:, 2:].astype(np.float32)).T
    corners = np.stack([x, bottom, right, bottom, x, y, right, y], 1).reshape(-1, 4, 2)
    indices = np.arange(len(rects), dtype=np.uint32)[:, None] * 4 + TRIANGLES
    return np.concatenate([corners, numpy_quads(rects)], 2).reshape(-1, 4), indices.ravel()


def uv_tasks(count, rng):
    rects = rng.integers(8, 1000, (count, 4), np.int32)
    flags, points = rng.random((3, count)) < 0.5, rng.random((count, 2), np.float32)
    frames = da.uv.Frames(rects, PAGE)
    first, floats = frames[0], rects.astype(np.float32)
    return {
        "`quads`": (lambda: da.uv.quads(rects, PAGE), lambda: numpy_quads(rects)),
        "`quads`, float32": (lambda: da.uv.quads(floats, PAGE), lambda: numpy_quads(floats)),
        "`quads`, mixed turns and flips": (
            lambda: da.uv.quads(rects, PAGE, *flags),
            lambda: numpy_turned_quads(rects, *flags),
        ),
        "`nine_slice`": (
            lambda: da.uv.nine_slice(rects, PAGE, (3, 3, 3, 3)),
            lambda: numpy_nine_slice(rects, 3),
        ),
        "`to_atlas`": (
            lambda: da.uv.to_atlas(points, first),
            lambda: numpy_to_atlas(points, rects[0]),
        ),
        "`mesh`": (lambda: da.uv.mesh(frames, points)[0], lambda: numpy_mesh(rects, points)[0]),
    }


def property_tasks(count, rng):
    """NumPy gets a bare array with a row for each id, and tracks neither ids nor changes."""
    props, table = da.PropertyAtlas({"tint": 4, "glow": 1}), np.zeros((count, 8), np.float32)
    ordered = props.add_many(count)
    shuffled = rng.permutation(ordered)
    tint, glow = rng.random((count, 4), np.float32), rng.random(count, np.float32)
    written = props.texture.reshape(-1, 8)[:count]

    def task(ids, **values):
        def ours():
            props.set(ids, **values)
            return written

        def plain():
            for name, rows in values.items():
                table[ids, slice(4) if name == "tint" else 4] = rows
            return table

        return ours, plain

    return {
        "`set`, 4 + 1 floats, ids in order": task(ordered, tint=tint, glow=glow),
        "`set`, 4 + 1 floats, ids shuffled": task(shuffled, tint=tint, glow=glow),
        "`set`, 1 float, ids in order": task(ordered, glow=glow),
        "`set`, 1 float, ids shuffled": task(shuffled, glow=glow),
    }


def measure(tasks):
    rng = np.random.default_rng(0)
    by_count = [tasks(count, rng) for count in (1_000_000, 10_000, 1000)]
    for name in by_count[0]:
        cells = []
        for ours, plain in (each[name] for each in by_count):
            assert np.allclose(ours(), plain(), atol=1e-6), name
            seconds = best_time(ours, 0.06), best_time(plain, 0.06)
            cells.append(f"{duration(seconds[0])} ({seconds[1] / seconds[0]:.1f}x)")
        yield name, *cells


def main():
    for tasks in (uv_tasks, property_tasks):
        print_table(["Time (speed beside NumPy)", "1,000,000", "10,000", "1,000"], measure(tasks))


if __name__ == "__main__":
    main()
