"""One good call of every function and method of the extensions, with fresh arguments."""

import numpy as np
from PIL import Image

import strategies
from dynatlas import _core, _png
from dynatlas.packing.plugins import driver_for
from dynatlas.packing.strategy import Strategy
from sprites import framed, noise


def _pack_calls():
    sizes = np.random.default_rng(0).integers(1, 20, (12, 2), np.int32)
    turns, ranks = np.ones(12, bool), np.arange(12, dtype=np.int32)
    groups, pins = np.where(ranks < 2, 0, -1).astype(np.int32), np.full((12, 4), -1, np.int32)
    pins[3] = 0

    def call(placer, page=(40, 40), groups=None, pins=None, poll=None):
        if callable(placer):
            placer = driver_for(Strategy(placer), sizes, None)
        rules, offers = (*page, 1, False, False, True), np.zeros(12, np.int64)
        ties = turns, groups, pins, placer, 1, ranks, offers
        return _core.pack, (sizes, rules, 1, 0, 1, *ties, 0, 2, poll)

    return {
        "pack": call(None, poll=lambda share: False),
        "pack, grouped": call(None, groups=groups),
        "pack, pinned": call("maxrects-bl", groups=groups, pins=pins),
        "pack, strip": call("guillotine", page=(40, 0)),
        "pack, misfit": call("skyline", page=(3, 3)),
        "pack, score": call(strategies.tightest, page=(40, 0)),
        "pack, class": call(strategies.Rows, pins=pins),
    }


def _function_arguments():
    image, rects = framed(noise(9, 7), 2, 1, 0, 3), np.array([[0, 0, 5, 4], [4, 3, 6, 6]], np.int32)
    one, two, four, eight = (np.ones(count, np.float32) for count in (1, 2, 4, 8))
    flags, points, ids = np.zeros(2, bool), np.ones((2, 2)), np.arange(2, dtype=np.int64)
    places = 2, rects, 64 * two, np.zeros(2, np.uint8), False
    graph = np.arange(3, dtype=np.int64), np.array([1, 0], np.int32), ids + 1, ids + 1, flags
    return {
        "algorithms": (),
        "bleed": (image.copy(), 2),
        "carve": ([[0, 0, 64, 64]], rects),
        "classify": (image, rects, rects, (1, 1, 0), 2),
        "cut": (image, True, 2, 1, 2),
        "exact_avatar": (image, eight, four, four, 0.1, 1.0, (4, 4)),
        "find_bleeding": (image, rects, 1, 1),
        "find_originals": ((image,), [[0, 0, 0, 5, 4, 1, 1]] * 2, True),
        "find_overlap": (rects, [0, 0], 1),
        "find_overlaps": ((16, 16), rects),
        "first_fit_buffers": (np.array([4, 8, 4], np.int32), 8),
        "int32_rows": ([[1.0, 2.0]], "sizes", 2, 1, 9),
        "measure_rims": (image, rects),
        "next_mipmap": (image,),
        "partition": (graph, ids + 2, np.zeros(2, np.int32), 1),
        "paste": (noise(20, 20), image, 1, 1, 1),
        "place_in_rows": (64, (2, 2, 2), 8, 8),
        "premultiply": (image.copy(),),
        "published_avatar": (image, eight, four, 1.0, (4, 4)),
        "resize": (noise(5, 5), image),
        "sample": (image, points, points, False),
        "scanlines": (image, 0, 4, True),
        "set_vectors": (_core.vectors() != "off",),
        "span_of_ids": (ids, 2, ~flags, True),
        "trim": (image,),
        "unpremultiply": (image.copy(),),
        "uv_map": (places, four, points, True),
        "uv_mesh": (places, four, two, two, two, one, 0.5),
        "uv_nine_slice": (places, four, 0.5),
        "uv_quads": (places, flags, flags, 0.5),
        "vectors": (),
        "write_properties": (np.zeros(8, np.float32), 0, 4, 4, ids, four),
    }


def allocator_life(size, width, operations, larger):
    allocator = _core.Allocator(size, False, 1)
    slot = allocator.allocate(width, 3)
    seen = [slot.id, slot.x, slot.y, slot.width, slot.height, slot.rect, repr(slot)]
    ids, positions = allocator._replay(operations, "operations", 0)
    allocator._grow(larger)
    allocator.free(slot)
    allocator._free_many(ids[1:2])
    seen += [positions, slot in allocator, len(allocator), allocator.size, allocator.occupancy]
    seen += [allocator.rects, allocator.free_rects, allocator.allocate(999, 1)]
    allocator.clear()
    return seen


def atlas_life(page, first, second, third, budget):
    atlas = _core.DynamicAtlas(page, 1, 1, 0, True)
    seen = [atlas.add(first, 0, -1), atlas.add(second, 0, -1), atlas.add(third, 0, -1)]
    kept = seen[1][0]
    atlas.next_frame()
    atlas.pin(kept, True)
    seen += [atlas.use(kept), atlas.add(third, 0, -1)]
    atlas.pin(kept, False)
    atlas.remove(seen[-1][0])
    seen += [atlas.compact(budget), atlas.describe(kept), atlas.samplers(), atlas.usage()]
    seen += [atlas.pages()[0].copy(), atlas.free_rects(), atlas.take_dirty()]
    atlas.clear()
    return seen


def calls(folder):
    """{name: (function, arguments)}. A file is written in `folder`."""
    Image.fromarray(noise(9, 7)).save(folder / "a.png")
    operations = np.array([(5, 5), (7, 2), (0, 0), (3, 9)])
    return {
        **{name: (getattr(_core, name), given) for name, given in _function_arguments().items()},
        **_pack_calls(),
        "Allocator": (allocator_life, ([32, 32], 4, operations, [48, 40])),
        "DynamicAtlas": (atlas_life, ((20, 10), *(noise(8, 8, seed) for seed in range(3)), 999)),
        "read": (_png.read, (str(folder / "a.png"), 999)),
    }


NAMES = [*_function_arguments(), *_pack_calls(), "Allocator", "DynamicAtlas", "read"]
