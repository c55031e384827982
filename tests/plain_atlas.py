"""Atlases laid out by a few plain lines, so that tests of files do not depend on the packer."""

import numpy as np

import dynatlas as da

NAMES = [
    "hero.png",
    "walk_1.png",
    "walk_2.png",
    "ui/a b.png",
    "按钮.png",
    "<&\"'>\\",
    "7",
    "é",
    "z",
]


def make_atlas(names=NAMES, *, pages=3, rotations=(0, 90), trim=True, seed=0):
    """Return an atlas with rings of 1, and its sources. Names fill the pages in order."""
    random = np.random.default_rng(seed)
    per_page = -(-len(names) // pages)
    size = (per_page * 12 + 1, 14)
    images = [np.zeros((size[1], size[0], 4), np.uint8) for _ in range(pages)]
    frames, sources = {}, {}
    for at, name in enumerate(names):
        width, height = random.choice(np.arange(2, 10), 2, replace=False).tolist()
        left, top, right, bottom = (random.integers(0, 5, 4) * (trim and at % 4 != 3)).tolist()
        block = random.integers(1, 256, (height, width, 4), np.uint8)
        sources[name] = np.pad(block, ((top, bottom), (left, right), (0, 0)))
        rotation = rotations[at % len(rotations)]
        ringed = np.pad(np.rot90(block, -rotation // 90), ((1, 1), (1, 1), (0, 0)), "edge")
        page, x = at // per_page, at % per_page * 12
        images[page][: ringed.shape[0], x : x + ringed.shape[1]] = ringed
        rect = (x + 1, 1, ringed.shape[1] - 2, ringed.shape[0] - 2)
        frames[name] = da.Frame(page, rect, rotation, (left, top), sources[name].shape[1::-1], size)
    return da.Atlas(images, frames, extrude=1), sources


def make_rich_atlas(**options):
    """One that also has an alias, pivots, a nine-slice and an animation."""
    atlas, sources = make_atlas(**options)
    frames = atlas.frames
    frames["hero.png"] = frames["hero.png"]._replace(pivot=(0.1, 0.875))
    frames["é"] = frames["é"]._replace(pivot=(0.0, 0.0), borders=(1, 0, 0, 1))
    frames["alias"] = frames["walk_1.png"]._replace(offset=(1, 2), source_size=(20, 21))
    left, top = frames["walk_1.png"].offset
    width, height = frames["walk_1.png"].size
    block = sources["walk_1.png"][top : top + height, left : left + width]
    sources["alias"] = np.pad(block, ((2, 19 - height), (1, 19 - width), (0, 0)))
    atlas.animations["walk"] = ["walk_1.png", "walk_2.png"]
    return atlas, sources


def assert_shows(atlas, sources):
    assert atlas.frames.keys() == sources.keys()
    for name, source in sources.items():
        np.testing.assert_array_equal(atlas.extract(name), source, err_msg=name)
