"""The allocator against a plain bitmap."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da

both = pytest.mark.parametrize("strategy", ["maxrects", "shelf"])


def coverage(size, rects):
    counts = np.zeros(size[::-1], int)
    for x, y, width, height in rects:
        assert 0 <= x < x + width <= size[0] and 0 <= y < y + height <= size[1]
        counts[y : y + height, x : x + width] += 1
    return counts


def maximal_rects(taken):
    """By brute force: the free runs of each band of rows that reach no row above or below."""
    walled, found = np.pad(taken, 1, constant_values=True), set()
    for top in range(1, len(walled) - 1):
        for bottom in range(top + 1, len(walled)):
            edges = np.flatnonzero(np.diff(walled[top:bottom].any(axis=0))) + 1
            for left, right in edges.reshape(-1, 2).tolist():
                if walled[top - 1, left:right].any() and walled[bottom, left:right].any():
                    found.add((left - 1, top - 1, right - left, bottom - top))
    return found


def random_operations(rng, count, largest):
    operations, held = [], []
    for row in range(count):
        if held and rng.random() < 0.45:
            operations.append((0, held.pop(rng.integers(len(held)))))
        else:
            operations.append(tuple(int(largest ** rng.random()) for _ in range(2)))
            held.append(row)
    return operations


@both
@pytest.mark.parametrize("seed", range(4))
def test_a_long_random_sequence_matches_a_bitmap(strategy, seed):
    rng = np.random.default_rng(seed)
    allocator, slots = da.Allocator((24, 20), strategy), []
    for step in range(2500):
        if step % 500 == 499:
            allocator.grow(np.add(allocator.size, rng.integers(0, 6, 2)))
        elif slots and rng.random() < 0.42:
            allocator.free(slots.pop(rng.integers(len(slots))))
        else:
            width, height = (int(14 ** rng.random()) for _ in range(2))
            fits = (allocator.free_rects[:, 2:] >= (width, height)).all(axis=1).any()
            slot = allocator.allocate(width, height)
            assert (slot is not None) == fits
            if slot:
                assert (slot.width, slot.height) == (width, height)
                slots.append(slot)
        taken = coverage(allocator.size, [slot.rect for slot in slots])
        assert taken.max() <= 1
        if step % 100 == 99:
            assert sorted(map(tuple, allocator.rects)) == sorted(slot.rect for slot in slots)
            assert allocator.occupancy == pytest.approx(taken.mean())
            assert not (coverage(allocator.size, allocator.free_rects) * taken).any()
            if strategy == "maxrects":
                assert sorted(map(tuple, allocator.free_rects)) == sorted(maximal_rects(taken > 0))
    allocator.free_many(slots)
    assert allocator.allocate(*allocator.size).rect == (0, 0, *allocator.size)


@both
@given(st.data())
def test_freed_space_merges_on_a_page_of_any_size(strategy, data):
    size = data.draw(st.tuples(*[st.sampled_from([1, 7, 300, 32766, 32767])] * 2))
    sides = st.tuples(*[st.integers(1, side) | st.integers(1, side // 8 + 1) for side in size])
    allocator = da.Allocator(size, strategy)
    ids, _ = allocator.allocate_many(data.draw(st.lists(sides, max_size=40)))
    starts, ends = allocator.rects[:, :2], allocator.rects[:, :2] + allocator.rects[:, 2:]
    assert (starts >= 0).all() and (ends <= size).all()
    assert ((starts[:, None] < ends) & (starts < ends[:, None])).all(axis=2).sum() == len(starts)
    allocator.free_many(data.draw(st.permutations(ids.tolist())))
    assert allocator.free_rects.tolist() == [[0, 0, *size]]


@pytest.mark.parametrize("seed", range(3))
def test_shelves_with_thousands_of_holes_merge_them_all(seed):
    """Past a few hundred holes, neighbours come from an index instead of a scan."""
    rng = np.random.default_rng(seed)
    allocator, held = da.Allocator((400, 300), "shelf"), np.empty(0, np.int64)
    for _ in range(12):
        slots = allocator.allocate_many(rng.integers(1, 5, (rng.integers(500, 9000), 2)))
        held = rng.permutation(np.r_[held, slots.ids[slots.placed]])
        freed, held = np.split(held, [int(len(held) * rng.uniform(0.1, 0.7))])
        allocator.free_many(freed)
        allocator.grow(np.add(allocator.size, rng.integers(0, 3, 2)))
        holes = allocator.free_rects.tolist()
        assert coverage(allocator.size, holes + allocator.rects.tolist()).max() == 1
        assert {(x, y) for x, y, _, _ in holes}.isdisjoint((x + w, y) for x, y, w, _ in holes)
    assert len(holes) > 600
    allocator.free_many(held)
    assert allocator.free_rects.tolist() == [[0, 0, *allocator.size]]


@both
def test_a_replay_equals_single_calls_with_or_without_vectors(strategy):
    operations = random_operations(np.random.default_rng(0), 8000, 60)
    allocator, slots = da.Allocator((256, 256), strategy), []
    for width, height in operations:
        if not width and slots[height]:
            allocator.free(slots[height])
        slots.append(allocator.allocate(width, height) if width else None)
    expected = [[slot.x, slot.y] if slot else [-1, -1] for slot in slots]
    was_on = da.vectors() != "off"
    try:
        for on in (False, True):
            da.set_vectors(on)
            result = da.Allocator((256, 256), strategy).replay(operations)
            assert result.positions.tolist() == expected
            assert result.placed.tolist() == [slot is not None for slot in slots]
    finally:
        da.set_vectors(was_on)


@both
def test_stale_and_foreign_slots_corrupt_nothing(strategy):
    allocator, other = (da.Allocator((8, 8), strategy) for _ in range(2))
    foreign, cleared = other.allocate(8, 4), allocator.allocate(8, 4)
    with pytest.raises(ValueError, match="another allocator"):
        allocator.free(foreign)
    allocator.clear()
    freed = allocator.allocate(8, 4)
    allocator.free(freed)
    first, second = allocator.allocate(8, 4), allocator.allocate(8, 4)
    for slot in (foreign, cleared, freed, freed.id, -1, 2**70):
        assert slot not in allocator
        with pytest.raises(ValueError, match="freed already"):
            allocator.free(slot)
    for batch in ([first, freed], [first, first]):
        with pytest.raises(ValueError, match=r"slots\[1\]"):
            allocator.free_many(batch)
    assert first in allocator and second in allocator
    assert allocator.allocate(1, 1) is None


@both
def test_what_is_larger_than_the_page_finds_no_room(strategy):
    allocator = da.Allocator((8, 8), strategy)
    assert [allocator.allocate(side, 1) for side in (9, 65537, 2**70)] == [None] * 3
    slots = allocator.allocate_many([(65537, 1), (1, 2**31 - 1), (8, 8)])
    assert slots.placed.tolist() == [False, False, True]
    allocator.free_many(slots)
    assert len(allocator) == 0


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda a: a.allocate(0, 1), ValueError, "width"),
        (lambda a: a.allocate(1, -(2**70)), ValueError, "height"),
        (lambda a: a.allocate(1, 2.5), TypeError, "height"),
        (lambda a: a.free(None), TypeError, "slot"),
        (lambda a: a.free_many([1.5]), TypeError, "slots"),
        (lambda a: a.grow((4, 16)), ValueError, "from 8x8"),
        (lambda a: a.allocate_many([(1, 1), (0, 0)]), ValueError, r"sizes\[1\]"),
        (lambda a: a.allocate_many(np.int32([(1, 1), (0, 0)])), ValueError, r"sizes\[1\]"),
        (lambda a: a.allocate_many(np.int64([(2**32 + 1, 1)])), ValueError, "4294967297"),
        (lambda a: a.replay([(1, 1), (1, 0)]), ValueError, r"operations\[1\]"),
        (lambda a: a.replay([(1, 1), (0, 1)]), ValueError, r"operations\[1\]"),
        (lambda a: a.replay([(0, 1), (1, 1)]), ValueError, r"operations\[0\]"),
        (lambda a: a.replay([(1, 1), (0, 0), (0, 0)]), ValueError, r"operations\[2\]"),
        (lambda a: da.Allocator((8, 8), "skyline"), ValueError, "strategy"),
        (lambda a: da.Allocator((8, 40000)), ValueError, r"size\[1\]"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, error, words):
    allocator = da.Allocator((8, 8))
    with pytest.raises(error, match=words):
        call(allocator)
    assert allocator.free_rects.tolist() == [[0, 0, 8, 8]]


@both
def test_threads_may_mix_batches_and_single_calls(strategy):
    allocator = da.Allocator((256, 256), strategy)

    def work(seed):
        for sizes in np.random.default_rng(seed).integers(1, 12, (30, 200, 2)):
            batch, slot = allocator.allocate_many(sizes), allocator.allocate(3, 3)
            allocator.free_many(batch)
            if slot:
                allocator.free(slot)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert allocator.free_rects.tolist() == [[0, 0, 256, 256]]


@pytest.mark.parametrize(
    ("strategy", "fill", "churn"), [("maxrects", 0.9, 0.75), ("shelf", 0.6, 0.5)]
)
def test_real_sizes_are_held_densely(strategy, fill, churn):
    sizes = da.datasets.sample(12_000, "supertux-creatures") + 2
    fills = []
    for start in range(0, 8000, 1000):
        placed = da.Allocator(strategy=strategy).allocate_many(sizes[start:][:4000]).placed
        fills.append(sizes[start:][: placed.argmin()].prod(axis=1).sum() / 2048**2)
    allocator, held, occupancies = da.Allocator(strategy=strategy), deque(), []
    for size in sizes.tolist():
        while not (slot := allocator.allocate(*size)):
            allocator.free(held.popleft())
        held.append(slot)
        occupancies.append(allocator.occupancy)
    assert np.mean(fills) > fill and np.mean(occupancies[6000:]) > churn
