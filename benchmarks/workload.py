"""A folder of sprites, in each of the forms that dynatlas takes. Each is made on first use."""

import random
import shutil
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from PIL import Image

import dynatlas as da
import strips
import uv
from allocator import ALLOCATORS, churn
from streams import stream

LONGEST_SIDE = 510


def sample_files(art, count):
    """A fixed random choice of the PNG files that a dynamic atlas would take."""
    files, chosen = sorted(Path(art).rglob("*.png")), []
    random.Random(0).shuffle(files)
    for file in files:
        with Image.open(file) as image:
            if max(image.size) <= LONGEST_SIDE:
                chosen.append(file)
        if len(chosen) == count:
            return chosen
    raise SystemExit(f"{art} has {len(chosen)} PNG sprites, and {count} are needed")


class Workload:
    """`files` as sprites, and `items` of whatever a game has many of: quads, ids and draws."""

    def __init__(self, files, items, scratch):
        self.count, self.items, self.scratch = len(files), items, scratch
        self.folder = self.fresh()
        self.files = [Path(self.folder, f"s{i}x.png") for i in range(self.count)]
        for file, copy in zip(files, self.files, strict=True):
            shutil.copyfile(file, copy)
        self.picks = np.random.default_rng(0).integers(0, self.count, items, np.int32)

    def fresh(self, name=""):
        """A path in a new folder."""
        return Path(mkdtemp(dir=self.scratch), name)

    def fill_live(self):
        live = da.DynamicAtlas(max_pages=64)
        for name, image in self.sprites.items():
            live.add(name, image)
        return live

    @cached_property
    def live(self):
        return self.fill_live()

    @cached_property
    def sprites(self):
        return {file.name: da.read_image(file) for file in self.files}

    @cached_property
    def images(self):
        return list(self.sprites.values())

    @cached_property
    def sizes(self):
        return np.array([da.trim(image)[0].shape[1::-1] for image in self.images], np.int32) + 2

    @cached_property
    def size_list(self):
        return [tuple(size) for size in self.sizes.tolist()]

    @cached_property
    def strip(self):
        return strips.width_for(self.sizes), None

    @cached_property
    def layout(self):
        return da.pack(self.sizes, effort="fast")

    @cached_property
    def screens(self):
        return da.datasets.screens(10, self.count)

    @cached_property
    def atlas(self):
        return da.build(self.sprites, effort="fast")

    @cached_property
    def saved(self):
        """The atlas' files. The first is the descriptor to load."""
        return self.atlas.save(self.fresh("a.json"))

    def saved_as(self, suffix):
        return [path for path in self.saved if path.suffix == suffix]

    @cached_property
    def report(self):
        return da.analyze(self.atlas, repack=False)

    @cached_property
    def comparison(self):
        return da.compare(self.sizes, effort="fast")

    @cached_property
    def churn(self):
        """Allocations and releases on a full page, as a batch for each allocator."""
        items = [(key, *size) for key, size in enumerate(stream(self.sizes, 10 * self.count))]
        return {name: churn(new, items)[2] for name, new in ALLOCATORS.items()}

    @cached_property
    def fill_and_empty(self):
        """A batch that places ten small slots for each sprite, which all fit, and frees them."""
        sizes = np.tile(np.minimum(self.sizes // 10 + 1, 10), (10, 1))
        order = np.random.default_rng(0).permutation(len(sizes))
        return np.r_[sizes, np.c_[0 * order, order]].astype(np.int32)

    @cached_property
    def frames(self):
        return da.uv.Frames.of(self.atlas.frames)[self.picks]

    @cached_property
    def uv(self):
        """By name, one of our functions and its plain NumPy form."""
        rng = np.random.default_rng(0)
        return uv.uv_tasks(self.items, rng) | uv.property_tasks(self.items, rng)

    @cached_property
    def points(self):
        return np.random.default_rng(0).random((self.items, 2), np.float32)
