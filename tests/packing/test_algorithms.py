"""Each placement rule against its definition, worked out by brute force on a bitmap."""

from itertools import combinations, product

import numpy as np
import pytest

import dynatlas as da

SIDE = 14


def maximal_free_rectangles(taken):
    walled = np.pad(taken, 1, constant_values=True)
    for (x0, x1), (y0, y1) in product(combinations(range(1, SIDE + 2), 2), repeat=2):
        if not walled[y0:y1, x0:x1].any() and all(
            line.any() for line in outline(walled, x0, y0, x1, y1)
        ):
            yield x0 - 1, y0 - 1, x1 - x0, y1 - y0


def outline(walled, x0, y0, x1, y1):
    return walled[y0 - 1, x0:x1], walled[y1, x0:x1], walled[y0:y1, x0 - 1], walled[y0:y1, x1]


def contact(taken, x, y, w, h):
    walled = np.pad(taken, 1, constant_values=True)
    return sum(int(line.sum()) for line in outline(walled, x + 1, y + 1, x + w + 1, y + h + 1))


RULES = {
    "maxrects-bl": lambda taken, x, y, fw, fh, w, h: (y + h, x),
    "maxrects-bssf": lambda taken, x, y, fw, fh, w, h: sorted([fw - w, fh - h]),
    "maxrects-blsf": lambda taken, x, y, fw, fh, w, h: sorted([fw - w, fh - h])[::-1],
    "maxrects-baf": lambda taken, x, y, fw, fh, w, h: (fw * fh, min(fw - w, fh - h)),
    "maxrects-cp": lambda taken, x, y, fw, fh, w, h: -contact(taken, x, y, w, h),
}


@pytest.mark.parametrize("rotate", [False, True])
@pytest.mark.parametrize("strategy", RULES)
def test_maxrects_takes_the_best_maximal_rectangle(strategy, rotate):
    sizes = np.random.default_rng(len(strategy)).integers(1, 7, (20, 2))
    layout = da.pack(sizes, (SIDE, SIDE), strategy, order="input", rotate=rotate)
    da.validate(layout, sizes, rotate=rotate)
    taken = np.zeros((SIDE, SIDE), bool)
    for size, (x, y, w, h), page in zip(
        sizes.tolist(), layout.rects.tolist(), layout.page, strict=True
    ):
        choices = [
            (RULES[strategy](taken, *free, *way), (*free[:2], *way))
            for free in maximal_free_rectangles(taken)
            for way in [size, size[::-1]][: 1 + rotate]
            if way[0] <= free[2] and way[1] <= free[3]
        ]
        assert bool(choices) == (page == 0)
        if choices:
            assert (min(choices)[0], (x, y, w, h)) in choices
            taken[y : y + h, x : x + w] = True


def test_skyline_rests_each_rectangle_as_high_as_a_step_allows():
    sizes = da.datasets.uniform(150, 1, 12)
    layout = da.pack(sizes, (60, None), "skyline", order="input")
    levels = np.zeros(60, int)
    for x, y, w, h in layout.rects.tolist():
        steps = [0, *(np.nonzero(np.diff(levels))[0] + 1)]
        assert (y, x) == min((levels[at : at + w].max(), at) for at in steps if at + w <= 60)
        levels[x : x + w] = y + h


def test_guillotine_layouts_come_apart_by_straight_cuts():
    def separable(rects):
        if len(rects) < 2:
            return True
        for axis in (0, 1):
            ends = rects[:, axis] + rects[:, axis + 2]
            for cut in np.unique(ends)[:-1]:
                if not ((rects[:, axis] < cut) & (cut < ends)).any():
                    return separable(rects[ends <= cut]) and separable(rects[ends > cut])
        return False

    sizes = da.datasets.uniform(120, 2, 30)
    assert separable(da.pack(sizes, (200, None), "guillotine").rects)
    assert not separable(da.pack(sizes, (200, None), "maxrects-bl").rects)


def test_the_row_rule_is_the_engines():
    """With its 2 px of padding and border, as the model of the engine places them."""
    sizes = da.datasets.load("pingus")[:600]
    layout = da.pack(sizes, strategy="cocos", padding=2, border=2)
    manager = da.cocos.DynamicAtlasManager()
    places = [
        manager.insert(da.cocos.SpriteFrame(da.cocos.Texture(size=each))) for each in sizes.tolist()
    ]
    assert layout.page.max() > 0
    expected = [[place.page, place.x, place.y] for place in places]
    assert np.c_[layout.page, layout.rects[:, :2]].tolist() == expected


@pytest.mark.parametrize(
    ("order", "key"),
    [
        ("input", lambda w, h: 0),
        ("height", lambda w, h: (-h, -w)),
        ("width", lambda w, h: (-w, -h)),
        ("area", lambda w, h: -w * h),
        ("perimeter", lambda w, h: (-w - h, -h)),
        ("long-side", lambda w, h: (-max(w, h), -min(w, h))),
        ("short-side", lambda w, h: (-min(w, h), -max(w, h))),
    ],
)
@pytest.mark.parametrize("count", [30, 1100])
def test_orders_sort_the_largest_first_and_keep_equals_in_place(order, key, count):
    sizes = da.datasets.uniform(count, 1, 25)
    one_row = da.pack(sizes, (30000, 25), "cocos", order=order)
    assert np.argsort(one_row.rects[:, 0]).tolist() == sorted(
        range(count), key=lambda i: key(*sizes[i])
    )


@pytest.fixture
def without_vectors():
    def run(work):
        assert da.vectors() in ("avx2", "neon")
        da.set_vectors(False)
        try:
            assert da.vectors() == "off"
            return work()
        finally:
            da.set_vectors(True)

    return run


@pytest.mark.parametrize("strategy", da.packing.STRATEGIES)
def test_vectors_change_nothing(strategy, without_vectors):
    sizes = da.datasets.load("supertux-objects")

    def rects():
        return da.pack(sizes, (1024, 1024), strategy, rotate=True, padding=1).rects

    assert np.array_equal(rects(), without_vectors(rects))
