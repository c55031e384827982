"""No binding gains or loses a reference, or keeps memory, whether it succeeds or raises."""

import gc
import sys
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

import bindings
import dynatlas as da
import strategies
from dynatlas import _core

REPEATS = 120
IMMORTAL = 2**29  # From Python 3.12, the counts of None and its like are vast, and mean nothing.
SHARED = [None, True, False, _core.Slot, _core.Allocator, _core.DynamicAtlas]
SHARED += map(np.dtype, ["?", "u1", "i4", "u4", "i8", "f4", "f8"])
WRONG = [object(), np.zeros((3, 5), complex), np.full((2, 4), -1, np.int32), [[0.5] * 4], [[1], []]]
# A private binding that is handed no tuple where it unpacks one raises SystemError.
REFUSALS = TypeError, ValueError, AttributeError, SystemError
# The cache of attribute look-ups keeps thousands of the names that C code asks for.
clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def parts(value):
    yield value
    if isinstance(value, tuple | list):
        for item in value:
            yield from parts(item)


def spoiled(arguments):
    """The arguments with one of them, or one member of a tuple, replaced by a wrong value."""
    for i, argument in enumerate(arguments):
        for wrong in [*WRONG, *(spoiled(argument) if isinstance(argument, tuple) else ())]:
            yield (*arguments[:i], wrong, *arguments[i + 1 :])


def assert_steady(action, watched=()):
    """A leak grows with every repeat, while caches fill once."""
    watched = [each for each in (*SHARED, *watched) if sys.getrefcount(each) < IMMORTAL]

    def measure(repeats):
        for _ in range(repeats):
            action()
        gc.collect()
        clear_caches()
        counts = np.array([sys.getrefcount(each) for each in watched])
        return counts, tracemalloc.get_traced_memory()[0]

    gc.freeze()  # So that collecting is quick.
    tracemalloc.start()
    try:
        counts, memory = measure(REPEATS // 4)
        new_counts, new_memory = measure(REPEATS)
    finally:
        tracemalloc.stop()
        gc.unfreeze()
    drift = abs(new_counts - counts)
    assert drift.max() < REPEATS // 2, f"references to {watched[drift.argmax()]!r}"
    assert new_memory - memory - 8 * len(watched) < 24 * REPEATS, "memory"


def test_every_binding_is_called():
    names = {name for name, value in vars(_core).items() if callable(value)} - {"Slot"}
    assert names <= set(bindings.NAMES)
    lives = [bindings.allocator_life, bindings.atlas_life]
    used = {name for life in lives for name in life.__code__.co_names} | {"_slot_type"}
    for kind in _core.Slot, _core.Allocator, _core.DynamicAtlas:
        assert {name for name in vars(kind) if not name.startswith("__")} <= used


@pytest.mark.parametrize("name", bindings.NAMES)
def test_a_call_that_succeeds(name, tmp_path):
    function, arguments = bindings.calls(tmp_path)[name]
    assert_steady(lambda: function(*arguments), parts(arguments))


@pytest.mark.parametrize("name", [name for name in bindings.NAMES if "," not in name])
def test_calls_that_are_refused(name, tmp_path):
    function, arguments = bindings.calls(tmp_path)[name]
    refused = []
    for wrong in [(*arguments, *WRONG), *spoiled(arguments)]:
        try:
            function(*wrong)
        except REFUSALS:
            refused.append(wrong)
    assert refused

    def refuse_all():
        for wrong in refused:
            with suppress(*REFUSALS):
                function(*wrong)

    assert_steady(refuse_all, [*parts(arguments), *WRONG])


class Overlapping(strategies.Rows):
    def place(self, w, h):
        return 0, 0


@pytest.mark.parametrize(
    "strategy",
    [strategies.broken, Overlapping, lambda free, w, h: free[:, 0] * np.nan, lambda free, w, h: ""],
)
def test_a_strategy_that_fails(strategy):
    def pack():
        try:
            da.pack([(3, 4), (5, 6)], strategy=strategy)
        except da.StrategyError:
            return
        pytest.fail("the strategy was not refused")

    assert_steady(pack, [strategy])


def test_the_check_sees_leaks():
    kept, watched = [None] * (2 * REPEATS), object()
    places = iter(range(len(kept)))
    with pytest.raises(AssertionError, match="references"):
        assert_steady(lambda: kept.__setitem__(next(places), watched), [watched])
    with pytest.raises(AssertionError, match="memory"):
        assert_steady(lambda: kept.append(bytearray(1)))
