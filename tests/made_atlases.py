"""Atlases laid out by hand, with the faults that a packer would avoid."""

import numpy as np

import dynatlas as da


def solid(width, height, color=(255, 255, 255), margin=0):
    """An opaque block inside a clear black margin."""
    block = np.full((height, width, 4), (*color, 255), np.uint8)
    return np.pad(block, [(margin, margin), (margin, margin), (0, 0)])


def atlas_of(size, sprites, **fields):
    """One page, from {name: (x, y, image)}. What leaves the page is cut off."""
    page, frames = np.zeros((size[1], size[0], 4), np.uint8), {}
    for name, (x, y, image) in sprites.items():
        height, width = image.shape[:2]
        target = page[y : y + height, x : x + width]
        target[:] = image[: target.shape[0], : target.shape[1]]
        frames[name] = da.Frame(0, (x, y, width, height), 0, (0, 0), (width, height), size)
    return da.Atlas([page], frames, **fields)


def wasteful(names=("red", "copy", "loose")):
    """64x64, with frames 2 apart: a sprite, its copy, and one that was not trimmed."""
    red = solid(10, 10, (255, 0, 0))
    places = [(1, 1, red), (13, 1, red), (1, 13, solid(4, 4, (0, 255, 0), margin=3))]
    return atlas_of((64, 64), dict(zip(names, places, strict=True)))
