"""The classes of texels and the faults of frames, from their definitions, in plain NumPy."""

import numpy as np

VISIBLE, CLEAR, TRIMMABLE, DUPLICATE, GUTTER, HOLE, OPEN = range(7)


def cover(shape, rects, before=0, after=0):
    mask = np.zeros(shape, bool)
    for x, y, w, h in rects:
        mask[max(y - before, 0) : y + h + after, max(x - before, 0) : x + w + after] = True
    return mask


def visible_box(pixels, rect):
    x, y, w, h = rect
    rows, columns = np.nonzero(pixels[y : y + h, x : x + w, 3])
    if rows.size == 0:
        return x, y, 1, 1
    return x + columns.min(), y + rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


def classes(pixels, originals, duplicates, gutter):
    """The class of each texel. Later assignments win."""
    before, after, border = gutter
    shape = height, width = pixels.shape[:2]
    taken = cover(shape, [*originals, *duplicates], before, after)
    enclosed = np.ones(shape, bool)
    for axis in (0, 1):
        enclosed &= np.logical_or.accumulate(taken, axis)
        enclosed &= np.flip(np.logical_or.accumulate(np.flip(taken, axis), axis), axis)
    result = np.where(enclosed, HOLE, OPEN)
    y, x = np.indices(shape)
    result[np.minimum.reduce([x, y, width - 1 - x, height - 1 - y]) < border] = GUTTER
    result[taken] = GUTTER
    result[cover(shape, duplicates)] = DUPLICATE
    result[cover(shape, originals)] = TRIMMABLE
    result[cover(shape, [visible_box(pixels, rect) for rect in originals])] = CLEAR
    result[cover(shape, originals) & (pixels[..., 3] > 0)] = VISIBLE
    return result


def largest_area(free):
    """Of a rectangle within a mask, by trying every band of rows."""
    best = 0
    for top in range(len(free)):
        for height, row in enumerate(np.logical_and.accumulate(free[top:]), 1):
            best = max(best, height * max(map(len, row.tobytes().split(b"\0"))))
    return best


def look(pixels, rect, turns):
    """Equal for frames that are equal once trimmed and upright."""
    x, y, w, h = visible_box(pixels, rect)
    block = np.rot90(pixels[y : y + h, x : x + w], turns)
    return block.shape, (block * (block[..., 3:] > 0)).tobytes()


def texels_read(shape, rect, level):
    """The texels behind each mipmap texel that a bilinear sample inside `rect` gives weight to."""
    x, y, w, h = rect

    def along(start, length, size):
        positions = np.arange(2 * start, 2 * (start + length) + 1) / 2 / 2**level - 0.5
        return np.isin(np.arange(size) >> level, [np.floor(positions), np.ceil(positions)])

    return np.outer(along(y, h, shape[0]), along(x, w, shape[1]))
