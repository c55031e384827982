"""What `pack` promises with every strategy: pages, their rules, groups, and its errors."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dynatlas as da

STRATEGIES = da.packing.STRATEGIES
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)
side = st.integers(1, 24)
OPTIONS = {
    "padding": st.integers(0, 3),
    "border": st.integers(0, 3),
    "align": st.sampled_from([2, 4]),
    "multiple_of": st.sampled_from([2, 8]),
    "power_of_two": st.booleans(),
    "square": st.booleans(),
    "shrink": st.booleans(),
}


@settings(max_examples=400)
@given(
    st.lists(st.tuples(side, side, st.booleans(), st.integers(-6, 12)), min_size=1, max_size=40),
    st.tuples(st.integers(64, 140), st.none() | st.integers(64, 140)),
    st.sampled_from([*STRATEGIES, "auto", "auto", "auto"]),
    st.fixed_dictionaries({}, optional=OPTIONS),
    st.booleans(),
)
def test_every_option_holds_with_every_other(rows, page, strategy, options, grouping):
    sizes, rotate = [row[:2] for row in rows], [row[2] for row in rows]
    labels = np.array([row[3] for row in rows])
    groups = [np.nonzero(labels == label)[0][:2] for label in range(13)] if grouping else None
    if page[1] is None:
        options["square"] = False
    layout = da.pack(sizes, page, strategy, rotate=rotate, groups=groups, **options)

    da.validate(layout, sizes, rotate=rotate)
    pages = layout.page_sizes
    assert set(layout.page) == set(range(len(pages)))
    assert (pages <= [page[0], page[1] or np.inf]).all()
    assert page[1] or len(pages) == 1
    assert layout.least_pages <= len(pages)
    assert layout.lower_bound <= layout.area
    assert all(len(set(layout.page[group])) <= 1 for group in groups or [])
    assert not (layout.rects[:, :2] % options.get("align", 1)).any()
    assert not (pages % max(options.get("multiple_of", 1), options.get("align", 1))).any()
    assert not options.get("power_of_two") or not (pages & (pages - 1)).any()
    assert not options.get("square") or (pages[:, 0] == pages[:, 1]).all()
    assert options.get("shrink", True) or (pages == pages[0]).all()


@every_strategy
@pytest.mark.parametrize("padding", [0, 2])
def test_what_fits_only_turned_is_turned(strategy, padding):
    layout = da.pack([(300, 60)] * 4, (256, 512), strategy, rotate=True, padding=padding)
    assert len(layout.page_sizes) == 1
    assert layout.rotated.all()


def test_rotation_does_not_spoil_a_perfect_fit():
    assert da.pack([(20, 30)] * 4, (40, 60), rotate=True).page_sizes.tolist() == [[40, 60]]


@every_strategy
def test_a_misfit_is_named_with_both_sizes(strategy):
    with pytest.raises(da.PackError, match=r"rectangle 1 \(11x11\) does not fit on a 10x10 page"):
        da.pack([(1, 1), (11, 11)], (10, 10), strategy)


def test_rotation_is_allowed_one_by_one():
    with pytest.raises(da.PackError, match=r"rectangle 1 \(8x2\)"):
        da.pack([(8, 2)] * 2, (4, 8), rotate=[True, False])
    alone = da.pack([(8, 2)], (4, 8), rotate=[True])
    assert (alone.rects.tolist(), alone.rotated.tolist()) == ([[0, 0, 2, 8]], [True])


@every_strategy
def test_pages_shrink_unless_equal_ones_are_asked_for(strategy):
    sizes = [(64, 64), (8, 8)]
    assert da.pack(sizes, (64, 64), strategy).page_sizes.tolist() == [[64, 64], [8, 8]]
    assert da.pack(sizes, (64, 64), strategy, shrink=False).page_sizes.tolist() == [[64, 64]] * 2


@every_strategy
def test_padding_lies_between_rectangles_only(strategy):
    assert da.pack([(4, 4)] * 4, (11, 11), strategy, padding=3).page_sizes.tolist() == [[11, 11]]


@every_strategy
def test_the_largest_page(strategy):
    sizes = [(32767, 16767), (16384, 16000), (16383, 16000)]
    layout = da.pack(sizes, (32767, 32767), strategy)
    da.validate(layout, sizes)
    assert layout.page_sizes.tolist() == [[32767, 32767]]


@every_strategy
def test_a_strip_may_be_taller_than_any_page(strategy):
    sizes = da.datasets.uniform(900, 100, 200)
    layout = da.pack(sizes, (400, None), strategy, "fast", padding=2, border=3)
    da.validate(layout, sizes)
    assert layout.page_sizes[0, 1] > 40000
    assert layout.occupancy > 0.55


@every_strategy
def test_nothing_takes_no_page(strategy):
    layout = da.pack([], strategy=strategy)
    assert (layout.rects.shape, layout.page_sizes.shape, layout.occupancy) == ((0, 4), (0, 2), 0)


@every_strategy
def test_many_pages(strategy):
    layout = da.pack([(40, 40)] * 5000 + [(20, 20)] * 10, (64, 64), strategy, "fast")
    da.validate(layout)
    assert 5000 <= len(layout.page_sizes) <= 5002


@every_strategy
@pytest.mark.parametrize("groups", [[[1, 3]], {"walk": [1, 3]}, [None, "walk", -1, "walk"]])
def test_a_group_shares_a_page(strategy, groups):
    layout = da.pack([(32, 32)] * 4, (64, 32), strategy, groups=groups)
    assert len(layout.page_sizes) == 2
    assert layout.page[1] == layout.page[3]


def test_groups_that_share_a_member_share_a_page():
    layout = da.pack([(32, 32)] * 6, (96, 32), groups=[[0, 3], [3, 5]])
    assert layout.page[0] == layout.page[3] == layout.page[5]


@every_strategy
@pytest.mark.parametrize("size", [(60, 60), (33, 33)], ids=["by area", "by shape"])
def test_an_impossible_group_is_named(strategy, size):
    with pytest.raises(
        da.PackError, match=r"group 'boss' \(2 rectangles\) does not fit on a 64x64"
    ):
        da.pack(
            [(8, 8), size, (8, 8), size], (64, 64), strategy, groups={"ui": [0, 2], "boss": [1, 3]}
        )


@pytest.mark.parametrize("strategy", ["auto", "maxrects-bssf"])
def test_fixed_rectangles_stay(strategy):
    sizes = da.datasets.uniform(200)
    before = da.pack(sizes, (400, 400), effort="fast", rotate=True, padding=1)
    kept = range(0, 200, 2)
    fixed = {i: (before.page[i], *before.rects[i, :2], before.rotated[i]) for i in kept}
    after = da.pack(sizes, (400, 400), strategy, rotate=True, padding=1, fixed=fixed)
    da.validate(after, sizes)
    assert np.array_equal(after.rects[kept], before.rects[kept])
    assert np.array_equal(after.page[kept], before.page[kept])


def test_a_new_rectangle_goes_in_a_hole_before_the_page_grows():
    fixed = {0: (0, 0, 0, False), 1: (0, 0, 20, False)}
    assert da.pack([(30, 10)] * 3, fixed=fixed).page_sizes.tolist() == [[30, 30]]


def test_max_pages():
    assert len(da.pack([(8, 8)] * 3, (8, 8), max_pages=3).page_sizes) == 3
    with pytest.raises(da.PackError, match=r"took 3 pages of 8x8, but max_pages is 2"):
        da.pack([(8, 8)] * 3, (8, 8), max_pages=2)


@pytest.mark.parametrize("dtype", ["u1", ">i2", "i8", "u8", "f4"])
def test_sizes_may_be_any_array_of_whole_numbers(dtype):
    sizes = da.datasets.uniform(40)
    given = np.asfortranarray(np.repeat(sizes, 2, axis=0).astype(dtype))[::2]
    given.flags.writeable = False
    assert np.array_equal(da.pack(given, effort="fast").rects, da.pack(sizes, effort="fast").rects)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sizes": [(1, 1), (-3, 4)]}, ValueError, r"sizes\[1\] holds -3"),
        ({"sizes": [(0, 4)]}, ValueError, r"sizes\[0\] holds 0"),
        ({"sizes": [(2.5, 4)]}, ValueError, r"sizes\[0\] holds 2.5"),
        ({"sizes": [(np.nan, 4)]}, ValueError, r"sizes\[0\] holds nan"),
        ({"sizes": [(2**32 + 4, 4)]}, ValueError, r"sizes\[0\] holds 4294967300"),
        ({"sizes": [(2**70, 4)]}, TypeError, "sizes must hold"),
        ({"sizes": [(2**31 - 1, 4)]}, da.PackError, "2147483647x4"),
        ({"sizes": [("1", "2")]}, TypeError, "sizes must hold"),
        ({"sizes": [(1, 2, 3)]}, ValueError, r"sizes must have shape \(n, 2\)"),
        ({"sizes": [(1, 2), (3,)]}, ValueError, "sizes has rows of different lengths"),
        ({"sizes": np.broadcast_to(1, (10**9, 2))}, ValueError, "the limit is 16,000,000"),
        ({"page": 64}, TypeError, "page must be"),
        ({"page": (40000, 64)}, ValueError, "page's width"),
        ({"page": (64, 0)}, ValueError, "page's height"),
        ({"page": (64, None), "square": True}, ValueError, "no layout is possible on a strip"),
        ({"strategy": "magic"}, ValueError, "unknown strategy 'magic'.*maxrects-bl"),
        ({"effort": "huge"}, ValueError, "unknown effort 'huge'"),
        ({"strategy": "shelf", "order": "colour"}, ValueError, "unknown order 'colour'"),
        ({"padding": -1}, ValueError, "padding"),
        ({"padding": 0.5}, TypeError, "padding"),
        ({"border": 1024}, ValueError, "no layout is possible .* border=1024"),
        ({"power_of_two": True, "multiple_of": 3}, ValueError, "no layout is possible"),
        ({"rotate": [True]}, ValueError, "rotate has shape"),
        ({"groups": [[0, 2]]}, ValueError, r"groups\[0\]"),
        ({"fixed": {0: (0, 2046, 0, False)}}, da.PackError, "at its fixed place"),
        ({"fixed": {0: (0, 0, 0, False), 1: (0, 1, 1, False)}}, da.PackError, "overlap"),
        ({"time_limit": -1}, ValueError, "time_limit"),
    ],
)
def test_bad_input_is_named(options, error, message):
    with pytest.raises(error, match=message):
        da.pack(**{"sizes": [(4, 4), (5, 5)]} | options)


def test_sizes_may_come_from_an_iterator_or_a_mappings_values():
    sizes = {"a": (3, 4), "b": (5, 6)}
    for each in sizes.values(), iter(sizes.values()):
        assert da.pack(each).rects[:, 2:].tolist() == [[3, 4], [5, 6]]
    for each in sizes, set(sizes.values()), None:
        with pytest.raises(TypeError, match="pairs in order"):
            da.pack(each)


@pytest.mark.parametrize(
    "option",
    [{"groups": 3}, {"fixed": [(0, 0, 0, 0)]}, {"names": []}, {"progress": 3}, {"time_limit": "1"}],
)
def test_an_option_of_the_wrong_kind_is_named(option):
    with pytest.raises((TypeError, ValueError), match=next(iter(option))):
        da.pack([(3, 4)], **option)
