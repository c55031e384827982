"""Shared objects, and separate calls, under more threads than there are cores."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

import dynatlas as da
from dynatlas import _core
from dynatlas.cocos import DynamicAtlasManager, Label, SpriteFrame, Texture
from sprites import assert_holds, noise, write

THREADS = 8


def together(work):
    """Run work(0), work(1) and so on at once, switching between them as often as Python can."""
    barrier, interval = Barrier(THREADS), sys.getswitchinterval()

    def start(number):
        barrier.wait()
        return work(number)

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(start, range(THREADS)))
    finally:
        sys.setswitchinterval(interval)


def assert_apart(rects, pages=None):
    assert _core.find_overlap(rects, pages or [0] * len(rects), 0) is None


@pytest.mark.parametrize("strategy", ["maxrects", "shelf"])
def test_an_allocator(strategy):
    allocator = da.Allocator((2048, 2048), strategy)

    def work(number):
        kept = []
        for sizes in np.random.default_rng(number).integers(1, 30, (60, 40, 2)):
            batch = allocator.allocate_many(sizes)
            kept.append(allocator.allocate(*sizes[0]))
            assert_apart(allocator.rects)
            allocator.free_many(batch)
            assert len(allocator.free_rects)
        return kept

    slots = [slot for kept in together(work) for slot in kept]
    assert sorted(slot.rect for slot in slots) == sorted(map(tuple, allocator.rects.tolist()))
    allocator.free_many(slots)
    assert allocator.allocate(2048, 2048)


def test_a_dynamic_atlas():
    atlas = da.DynamicAtlas((400, 400), 2)
    # The large ones are copied without the GIL.
    images = [noise(*((140, 130) if k % 4 == 0 else (9 + k, 30)), seed=k) for k in range(60)]

    def work(number):
        for step, key in enumerate(np.random.default_rng(number).integers(0, 60, 150).tolist()):
            atlas.next_frame()
            atlas.add(key, images[key])
            if step % 30 == number:
                atlas.compact()
            with atlas.lock:
                if handle := atlas.get(step % 60):
                    assert np.array_equal(handle.extract(), images[step % 60])

    together(work)
    handles = atlas.handles()
    assert all(np.array_equal(handle.extract(), images[key]) for key, handle in handles.items())
    assert_apart([each.rect for each in handles.values()], [each.page for each in handles.values()])


def test_a_property_atlas():
    atlas = da.PropertyAtlas({"owner": 1, "turn": 1})

    def work(number):
        kept = []
        for turn in range(80):
            ids = atlas.add_many(40, owner=number)
            atlas.set(ids, turn=turn)
            atlas.remove(ids[20:])
            kept.append(ids[:20])
            atlas.take_dirty()
        return np.concatenate(kept)

    owned = together(work)
    assert sorted(np.concatenate(owned)) == atlas.ids.tolist()
    for number, ids in enumerate(owned):
        assert (atlas.get(ids, "owner") == number).all()
        assert (atlas.get(ids, "turn") == np.arange(80).repeat(20)).all()


def test_a_cocos_manager():
    manager = DynamicAtlasManager(256, max_atlas_count=1000)

    def work(number):
        frames = [SpriteFrame(Texture(size=(5 + number, 5 + k % 20))) for k in range(300)]
        return [(manager.insert(frame).page, frame.rect) for frame in frames]

    pages, rects = zip(*(each for placed in together(work) for each in placed), strict=True)
    assert_apart(rects, pages)
    assert sum(len(page.frames) for page in manager.pages) == len(rects)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_gets_a_lock_of_its_own(clone):
    properties, manager = da.PropertyAtlas({"glow": 1}), DynamicAtlasManager()
    hero = properties.add(glow=3)
    manager.show(Label("Game over", "bitmap"))
    assert clone(properties).get(hero, "glow") == 3
    assert clone(manager).occupancy == manager.occupancy > 0
    for original in properties, manager:
        assert clone(original).lock is not original.lock


def test_packs_at_the_same_time():
    sizes = np.random.default_rng(0).integers(1, 60, (200, 2))

    def pack(number):
        strategy = ["auto", "maxrects-bssf"][number % 2]
        return da.pack(sizes, (256, 256), strategy, threads=1 + number % 3).rects.tolist()

    assert together(pack) == [pack(0), pack(1)] * (THREADS // 2)


def test_builds_and_saves_at_the_same_time(tmp_path):
    images = {f"{k:02}.png": noise(10 + 7 * k, 170 - 5 * k, k) for k in range(24)}
    folder = write(tmp_path / "sprites", images)

    def build(number):
        return da.build(folder, effort="fast").save(tmp_path / "out" / f"{number}.json")[0]

    for path in together(build):
        assert_holds(da.load(path), images)
