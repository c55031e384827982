"""Each allocation of the core fails in turn, under each binding and the objects made of them.

These need a build with tests/c/memory_hooks.h, so only .ci/run collects them.
"""

import ctypes
import gc
import pickle
from contextlib import contextmanager
from itertools import count

import numpy as np
import pytest

import bindings
import dynatlas as da
from dynatlas import _core, _png
from sprites import assert_holds, framed, noise


class FaultPlan(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in ("asked", "first", "last", "refused", "live")]

    @contextmanager
    def failing(self, number):
        self.asked, self.first, self.last, self.refused = 0, number, number, 0
        try:
            yield
        finally:
            self.first = self.last = 0


CORE, PNG = (FaultPlan.in_dll(ctypes.CDLL(each.__file__), "da_faults") for each in (_core, _png))


def outcomes(action, plan=CORE):
    """What `action` returns, or MemoryError, with its first allocation failing, then its second.

    The last is from a run in which none failed. No run may leave a block behind.
    """
    gc.collect()
    live, results = plan.live, []
    for number in count(1):
        with plan.failing(number):
            try:
                results.append(pickle.dumps(action()))
            except MemoryError:
                results.append(MemoryError)
        if plan.live != live:
            gc.collect()
        assert plan.live == live, f"a leak after allocation {number} failed"
        if not plan.refused:
            assert results[-1] is not MemoryError
            return results


def assert_fails_cleanly(action):
    *failures, sound = outcomes(action)
    assert set(failures) <= {MemoryError, sound}
    return failures.count(MemoryError)


@pytest.mark.parametrize("name", [name for name in bindings.NAMES if name != "read"])
def test_a_binding_raises_memory_error_or_gives_its_usual_result(name, tmp_path):
    function, arguments = bindings.calls(tmp_path)[name]
    raised = assert_fails_cleanly(lambda: function(*arguments))
    assert raised or not name.startswith(("pack", "find", "Allocator", "DynamicAtlas"))


def test_png_decoding_falls_back_on_the_other_reader(tmp_path):
    _, (path, _) = bindings.calls(tmp_path)["read"]
    results = outcomes(lambda: da.read_image(path).tolist(), PNG)
    assert len(results) > 3
    assert set(results) == {pickle.dumps(noise(9, 7).tolist())}


def test_a_search_on_two_threads():
    sizes = np.random.default_rng(0).integers(1, 30, (7, 2))
    assert assert_fails_cleanly(lambda: da.pack(sizes, (40, 40), threads=2).rects)


def test_building_and_analysis():
    images = {str(seed): framed(noise(5 + seed, 9, seed), 1, 0, 2, 0) for seed in range(4)}

    def build():
        atlas = da.build(images, effort="fast", threads=1)
        assert_holds(atlas, images)
        return da.analyze(atlas).total

    assert assert_fails_cleanly(build)


def insist(method, *arguments, state):
    """Call again after a MemoryError, which must have changed nothing."""
    before = state()
    try:
        return method(*arguments)
    except MemoryError:
        assert state() == before
        return method(*arguments)


@pytest.mark.parametrize("strategy", ["maxrects", "shelf"])
def test_an_allocator_carries_on(strategy):
    sizes = np.random.default_rng(0).integers(1, 24, (150, 2)).tolist()

    def live():
        allocator = da.Allocator((256, 256), strategy)

        def call(method, *arguments):
            return insist(method, *arguments, state=lambda: allocator.rects.tolist())

        slots = [call(allocator.allocate, *size) for size in sizes]
        for slot in slots[::2]:
            call(allocator.free, slot)
        batch = call(allocator.allocate_many, sizes)
        rects = allocator.rects
        assert _core.find_overlap(rects, [0] * len(rects), 0) is None
        for slot in [*slots[1::2], *batch.ids[batch.placed]]:
            call(allocator.free, slot)
        return call(allocator.allocate, 256, 256).rect

    assert_fails_cleanly(live)


def test_a_dynamic_atlas_carries_on():
    images = [noise(3 + seed % 7, 3 + seed % 5, seed) for seed in range(60)]

    def live():
        atlas = da.DynamicAtlas((32, 32), 2)

        def state():
            return {key: handle.place for key, handle in atlas.handles().items()}

        for key, image in enumerate(images):
            insist(atlas.add, key, image, state=state)
            atlas.next_frame()
            if key % 20 == 19:
                atlas.remove(key)
                insist(atlas.compact, state=state)
        assert 10 < len(atlas) < 50
        return all(np.array_equal(each.extract(), images[k]) for k, each in atlas.handles().items())

    *failures, sound = outcomes(live)
    assert pickle.loads(sound) is True
    assert failures[0] is MemoryError  # Making the atlas.
    assert set(failures[1:]) == {sound}
