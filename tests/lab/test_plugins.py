"""A user's score, sort order or packer class, in `pack`."""

import ctypes
import gc
import sys
import threading
from functools import partial

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dynatlas as da
from dynatlas.lab import SCORE_SIGNATURE, CompiledScore, Strategy
from strategies import Rows, bottom_left, tightest, widest_first

SIZES = da.datasets.uniform(60, 4, 40)
SQUARES = [(10, 10), (9, 9), (8, 8), (7, 7)]


@numba.cfunc(SCORE_SIGNATURE)
def compiled_bottom_left(x, y, width, height, w, h):
    return y + h


def same(first, second):
    fields = ("rects", "page", "rotated", "page_sizes")
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in fields)


OPTIONS = st.fixed_dictionaries(
    {"page": st.sampled_from([(128, 128), (200, 90), (150, None)])},
    optional={
        "padding": st.integers(0, 3),
        "border": st.integers(0, 3),
        "align": st.sampled_from([2, 4]),
        "rotate": st.booleans(),
        "order": st.sampled_from(da.packing.ORDERS),
        "power_of_two": st.booleans(),
        "groups": st.just([[0, 1], [2, 3]]),
        "fixed": st.just({4: (0, 4, 8, False)}),
    },
)


@pytest.mark.parametrize("name", da.datasets.names())
@pytest.mark.parametrize("page", [(1024, 1024), (1500, None)])
def test_bottom_left_gives_the_built_in_layout_on_real_sets(name, page):
    sizes = da.datasets.load(name)
    expected = da.pack(sizes, page, "maxrects-bl", padding=2)
    assert same(da.pack(sizes, page, bottom_left, padding=2), expected)
    assert same(da.pack(sizes, page, compiled_bottom_left, padding=2), expected)


@settings(max_examples=60)
@given(st.integers(0, 999), OPTIONS)
def test_a_score_works_with_every_option(seed, options):
    sizes = da.datasets.uniform(40, 1, 40, seed=seed)
    expected = da.pack(sizes, strategy="maxrects-bl", **options)
    for score in (bottom_left, compiled_bottom_left, compiled_bottom_left.ctypes):
        assert same(da.pack(sizes, strategy=score, **options), expected)


@settings(max_examples=60)
@given(st.integers(0, 999), OPTIONS, st.sampled_from([Rows, tightest]))
def test_any_rule_gives_a_valid_layout(seed, options, rule):
    sizes = da.datasets.uniform(40, 1, 20, seed=seed)
    layout = da.pack(sizes, strategy=rule, **options)
    da.validate(layout, sizes, rotate=options.get("rotate", False))
    if "groups" in options:
        assert layout.page[0] == layout.page[1]
    if "fixed" in options:
        assert layout.rects[4, :2].tolist() == [4, 8]


@pytest.mark.parametrize("strategy", ["skyline", bottom_left, widest_first, Rows])
def test_draw_orders_work_with_any_strategy(strategy):
    sizes, screens = [(10, 10)] * 8, [[0, 2, 4, 6], [1, 3, 5, 7]]
    layout = da.pack(sizes, (20, 20), strategy, draw_orders=screens)
    da.validate(layout, sizes)
    assert [len(set(layout.page[screen])) for screen in screens] == [1, 1]


def test_a_score_sees_the_free_rectangles_that_fit_and_the_lowest_wins():
    seen = []

    def leftmost(free, w, h):
        seen.append((sorted(free.tolist()), w, h))
        scores = free[:, 0].tolist()
        free[:] = 0  # The array is the function's own.
        return scores

    layout = da.pack([(30, 20), (10, 10), (80, 5)], (100, 50), leftmost)
    assert seen == [
        ([[0, 0, 100, 50]], 30, 20),
        ([[0, 20, 100, 30], [30, 0, 70, 50]], 10, 10),
        ([[0, 30, 100, 20], [10, 20, 90, 30]], 80, 5),
    ]
    assert layout.rects[:, :2].tolist() == [[0, 0], [0, 20], [0, 30]]


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32, ">f8", np.int64])
def test_equal_scores_of_any_type_fall_back_on_bottom_left(dtype):
    layout = da.pack(SIZES, (128, 128), lambda free, w, h: np.ones(2 * len(free), dtype)[::2])
    assert same(layout, da.pack(SIZES, (128, 128), "maxrects-bl"))


def test_an_infinite_score_is_only_the_worst():
    layout = da.pack(SIZES, (128, 128), lambda free, w, h: np.full(len(free), np.inf))
    assert same(layout, da.pack(SIZES, (128, 128), "maxrects-bl"))


def test_a_strip_takes_one_pass_if_the_score_fills_it_from_the_top():
    calls = []
    da.pack(SIZES, (150, None), lambda free, w, h: calls.append(w) or free[:, 1])
    assert len(calls) == len(SIZES)


def test_a_score_that_would_string_a_strip_out_gets_a_low_page():
    assert da.pack(SIZES, (150, None), lambda free, w, h: free[:, 0]).occupancy > 0.7


def test_a_sort_order_stands_for_a_strategy():
    expected = da.pack(SIZES, (128, 128), "maxrects-bl", order="width")
    assert same(da.pack(SIZES, (128, 128), widest_first), expected)
    assert same(da.pack(SIZES, (128, 128), lambda w, h, k=1000: -w * k - h), expected)
    assert same(da.pack(SIZES, (128, 128), Strategy(widest_first)), expected)
    skyline = da.pack(SIZES, (128, 128), "skyline", order="width")
    assert same(da.pack(SIZES, (128, 128), Strategy("skyline", widest_first)), skyline)
    assert not same(skyline, expected)


def test_a_packer_class_gets_a_new_page_and_a_turned_rectangle_when_it_refuses():
    sizes = [(6, 4), (4, 6), (10, 10)]
    layout = da.pack(sizes, (12, 10), Rows, order="input")
    assert layout.rects[:, :2].tolist() == [[0, 0], [6, 0], [0, 0]]
    assert layout.page.tolist() == [0, 0, 1]
    turned = da.pack([(10, 6), (3, 8)], (10, 10), partial(Rows), order="input", rotate=True)
    assert turned.rects[1].tolist() == [0, 6, 8, 3]
    assert turned.rotated.tolist() == [False, True]


def test_a_compiled_score_runs_without_the_gil():
    holds_gil = ctypes.CFUNCTYPE(ctypes.c_int)(("PyGILState_Check", ctypes.pythonapi))

    @numba.cfunc(SCORE_SIGNATURE)
    def nan_under_the_gil(x, y, width, height, w, h):
        return np.nan if holds_gil() else 0.0

    under_the_gil = ctypes.PYFUNCTYPE(ctypes.c_double, *[ctypes.c_int32] * 6)
    assert np.isnan(under_the_gil(nan_under_the_gil.address)(0, 0, 1, 1, 1, 1))
    assert len(da.pack(SIZES, strategy=nan_under_the_gil)) == len(SIZES)


def test_build_takes_a_strategy_and_names_the_sprite():
    images = {name: np.full((side, side, 4), 255, np.uint8) for name, side in (("a", 9), ("b", 5))}
    for strategy in (bottom_left, compiled_bottom_left, widest_first, Rows):
        assert da.build(images, strategy=strategy).frames["b"].rect == (12, 1, 5, 5)
    with pytest.raises(da.PackError, match=r"step 1, placing 'b' \(7x7\).* overlaps 'a'"):
        da.build(images, strategy=answering((0, 0)))


def test_fixed_rectangles_that_overlap_are_named():
    fixed = {0: (0, 0, 0, False), 1: (0, 5, 5, False)}
    with pytest.raises(da.PackError, match=r"'a' at \[0, 0, 10, 10\] and 'b' at .* overlap"):
        da.pack(SQUARES, strategy=bottom_left, fixed=fixed, names="abcd")


def answering(answer):
    class Stubborn:
        def __init__(self, width, height):
            pass

        def place(self, w, h):
            return answer

    return Stubborn


def on_third(answer):
    def moody(free, w, h):
        return answer(free) if w == 8 else free[:, 1]

    return moody


class Unmakeable(Rows):
    def __init__(self):
        pass


THIRD = r"'moody', step 2, placing rectangle 2 \(8x8\): "
FAULTS = [
    (on_third(lambda free: 1 / 0), THIRD + r"it raised ZeroDivisionError.*line \d+, in moody"),
    (on_third(lambda free: free), THIRD + r"it returned shape \(3, 4\), but needs shape \(3,\)"),
    (on_third(lambda free: free[1:, 0]), THIRD + r"it returned shape \(2,\)"),
    (on_third(lambda free: 3), THIRD + "it returned 3, but"),
    (on_third(lambda free: None), THIRD + "it returned None"),
    (on_third(lambda free: ["1"] * len(free)), THIRD + r"it returned \['1'"),
    (on_third(lambda free: free[:, 0] * 1j), THIRD + "it returned array"),
    (
        on_third(lambda free: np.where(free[:, 0] == 19, np.nan, 0)),
        THIRD + r"its score for the free rectangle \(19, 0, 45, 64\) is NaN",
    ),
    (
        CompiledScore(lambda x, y, width, height, w, h: np.nan if x == 10 else 0),
        r"step 1, placing rectangle 1 \(9x9\): .* \(10, 0, 54, 64\) is NaN",
    ),
    (
        answering((2, 3)),
        r"'Stubborn', step 1, placing rectangle 1 \(9x9\): "
        r"\(2, 3, 9, 9\) overlaps rectangle 0 \(10x10\) at \(2, 3, 10, 10\)",
    ),
    (answering((55, 0)), r"step 0, .*\(55, 0, 10, 10\) leaves the 64x64 page"),
    (answering((-1, 0)), "leaves the 64x64 page"),
    (answering((0, 2**70)), "leaves the 64x64 page"),
    (answering((0.5, 0)), r"it returned \(0.5, 0\), not two integers"),
    (answering((0, 0, 10, 10)), "not two integers"),
    (answering(False), "it returned False"),
    (answering(None), r"'Stubborn' refused rectangle 0 \(10x10\) on a 64x64 page"),
    (Unmakeable, "'Unmakeable', step 0, .* it raised TypeError"),
    (lambda w, h: max(w, h), "order '<lambda>', .* arrays of widths .* raised ValueError"),
    (lambda w, h: w[1:], r"sorting 4 rectangles: it returned shape \(3,\)"),
    (lambda w, h: np.stack([w, h], 1), r"it returned shape \(4, 2\)"),
    (lambda w, h: np.where(w == 8, np.nan, w), r"its key for rectangle 2 \(8x8\) is NaN"),
]


@pytest.mark.parametrize(("strategy", "message"), FAULTS)
def test_a_fault_names_the_strategy_the_step_and_the_rectangles(strategy, message):
    with pytest.raises(da.StrategyError, match=message):
        da.pack(SQUARES, (64, 64), strategy)
    assert da.pack(SQUARES, (64, 64), bottom_left).rects[:, 0].tolist() == [0, 10, 19, 27]


def test_the_cause_is_kept_and_an_interrupt_is_not_wrapped():
    def raising(error):
        def score(free, w, h):
            raise error

        return score

    with pytest.raises(da.StrategyError) as caught:
        da.pack(SIZES, strategy=raising(cause := KeyError("k")))
    assert caught.value.__cause__ is cause
    with pytest.raises(KeyboardInterrupt):
        da.pack(SIZES, strategy=raising(KeyboardInterrupt()))


@pytest.mark.parametrize(
    ("strategy", "error", "message"),
    [
        ("tetris", ValueError, "unknown strategy 'tetris'"),
        (None, TypeError, "a name, a function or a class"),
        (Rows(1, 1), TypeError, "a name, a function or a class"),
        (dict, TypeError, "needs a method place"),
        (lambda size: 0, TypeError, r"must take \(free, w, h\)"),
        (ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(abs), TypeError, "must be float64"),
        (CompiledScore(), ValueError, "null pointer"),
        (Strategy("shelf", "area"), ValueError, "has its own"),
    ],
)
def test_what_is_no_strategy_is_refused(strategy, error, message):
    with pytest.raises(error, match=message):
        da.pack(SIZES, strategy=strategy, order="width")


def test_no_reference_is_leaked_whether_a_strategy_works_or_fails():
    scores, wrong = np.zeros(1), np.zeros((2, 2))

    def score(free, w, h):
        return scores if w == 10 else wrong

    before = [sys.getrefcount(each) for each in (score, scores, wrong)]
    for _ in range(50):
        da.pack(SQUARES[:1], strategy=score)
        with pytest.raises(da.StrategyError):
            da.pack(SQUARES, strategy=score)
    gc.collect()
    assert [sys.getrefcount(each) for each in (score, scores, wrong)] == before


def test_scores_may_pack_and_may_run_in_several_threads():
    def nested(free, w, h):
        da.pack(SQUARES, strategy=tightest)
        return bottom_left(free, w, h)

    layouts = []
    threads = [
        threading.Thread(target=lambda s=score: layouts.append(da.pack(SIZES, (128, 128), s)))
        for score in (nested, compiled_bottom_left) * 2
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [same(each, da.pack(SIZES, (128, 128), "maxrects-bl")) for each in layouts] == [True] * 4
