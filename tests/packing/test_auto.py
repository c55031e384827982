"""The search: how dense it is, and what it promises about effort, rotation and threads."""

import json
import math
import signal
import threading
import zlib
from pathlib import Path
from statistics import geometric_mean, mean

import numpy as np
import pytest

import dynatlas as da

PEERS = json.loads((Path(__file__).parents[2] / "benchmarks/peers.json").read_text())


def checked(sizes, *arguments, **options):
    layout = da.pack(sizes, *arguments, **options)
    da.validate(layout, sizes, rotate=options.get("rotate", False))
    return layout


def cost(layout):
    return len(layout.page_sizes), layout.area


def strip_waste(name, **options):
    layout = checked(da.datasets.load(name) + 2, (PEERS[name]["width"], None), **options)
    return 100 - 100 * layout.occupancy


@pytest.mark.parametrize("name", PEERS)
def test_bottom_left_wastes_what_the_reference_does(name):
    assert (
        round(strip_waste(name, strategy="maxrects-bl"), 2) == PEERS[name]["waste"]["maxrects_bl"]
    )


def test_fast_and_good_beat_the_best_peer():
    def gain(name, effort):
        return PEERS[name]["waste"]["best_peer"] / strip_waste(name, effort=effort)

    assert geometric_mean(gain(name, "fast") for name in PEERS if PEERS[name]["count"] >= 400) > 1.6
    gains = [gain(name, "good") for name in PEERS]
    assert min(gains) > 1.5
    assert geometric_mean(gains) > 4


def test_classic_bin_packing(shared):
    instances = json.loads((shared / "corpus/classic/bin-packing-500.json").read_text())
    layouts = [checked(each["sizes"], each["bin"], shrink=False) for each in instances]
    assert sum(layout.least_pages for layout in layouts) <= 7225  # the best known
    assert all(layout.least_pages <= len(layout.page_sizes) for layout in layouts)
    assert sum(len(layout.page_sizes) for layout in layouts) <= 7250


def test_hopper_turton_strips(shared):
    instances = json.loads((shared / "corpus/classic/hopper-turton.json").read_text())
    heights = [checked(each["sizes"], (each["width"], None)).page_sizes[0, 1] for each in instances]
    optima = [each["optimal_height"] for each in instances]
    assert mean(np.divide(heights, optima)) < 1.012


def random_task(seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([3, 12, 60]))
    page = int(random.integers(70, 300)), None if seed % 4 == 0 else int(random.integers(70, 300))
    options = [{}, {"power_of_two": True}, {"padding": 2}, {"groups": np.arange(count) // 2}]
    return da.datasets.uniform(count, 2, 34, seed=seed), page, options[random.integers(4)]


@pytest.mark.parametrize("seed", range(24))
def test_neither_effort_nor_rotation_makes_it_worse(seed):
    sizes, page, options = random_task(seed)
    fast, fast_turned, good, good_turned = (
        cost(checked(sizes, page, effort=effort, rotate=rotate, **options))
        for effort in ("fast", "good")
        for rotate in (False, True)
    )
    assert good_turned <= fast_turned <= fast
    assert good_turned <= good <= min(fast, cost(da.pack(sizes, page, "maxrects-bl", **options)))


def test_best_goes_beyond_good():
    assert strip_waste("supertux-150", effort="best") < 0.75 * strip_waste("supertux-150")


TASKS = {
    "one page": {},
    "pages": {"page": (1024, 1024), "rotate": True},
    "trading": {"page": (520, 520)},
    "groups": {"page": (1024, 1024), "groups": np.arange(430) // 2},
}


def fingerprint(task, threads):
    layout = checked(da.datasets.load("supertux-objects"), threads=threads, **TASKS[task])
    return zlib.crc32(np.c_[layout.rects, layout.page].astype("<i4").tobytes())


@pytest.mark.parametrize("task", TASKS)
def test_threads_change_nothing(task):
    assert len({fingerprint(task, threads) for threads in (1, 2, 3, 16)}) == 1


@pytest.mark.parametrize("seed", range(8))
def test_the_bounds_hold_for_a_known_optimum(seed):
    pages = 1 + seed % 4
    sizes = da.datasets.cut(6 * pages, (100, 80), pages, seed=seed)
    layout = checked(sizes, (100, 80))
    assert layout.least_pages == pages
    assert layout.lower_bound == pages * 8000


def test_the_page_bound_sees_more_than_area():
    assert da.pack([(35, 35)] * 9, (100, 100)).least_pages == 3


@pytest.mark.parametrize(
    ("count", "options", "sides"),
    [
        (24, {}, [40, 60]),
        (13, {}, [10, 130]),
        (18, {"power_of_two": True}, [32, 64]),
        (12, {"square": True}, [40, 40]),
        (9, {"multiple_of": 16}, [32, 32]),
    ],
)
def test_the_smallest_page_and_then_the_squarest(count, options, sides):
    assert sorted(checked([(10, 10)] * count, **options).page_sizes[0]) == sides


def test_tall_strips_pack_as_well_as_wide_ones():
    random = np.random.default_rng(0)
    tall = np.c_[random.integers(1, 9, 500), random.integers(200, 900, 500)]
    assert min(checked(tall).occupancy, checked(tall[:, ::-1]).occupancy) > 0.985


def test_dust_costs_the_giants_nothing():
    giants = da.datasets.uniform(5, 500, 900)
    assert checked(np.r_[giants, da.datasets.uniform(2000, 2, 8)]).area <= checked(giants).area


def test_a_set_of_many_pages():
    sizes = da.datasets.uniform(100_000)
    layout = checked(sizes, (4096, 4096), effort="fast")
    assert len(layout.page_sizes) == layout.least_pages
    assert layout.occupancy > 0.995


def test_more_equal_sizes_than_a_lane_counts():
    assert checked(np.full((90_000, 2), 3), effort="fast").occupancy > 0.99


def test_a_time_limit_searches_on_and_reports_progress():
    sizes, shares = da.datasets.load("supertux-150"), []
    longer = checked(sizes, time_limit=0.3, progress=shares.append)
    assert longer.area <= checked(sizes).area
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] == 1


@pytest.mark.parametrize("options", [{}, {"page": (64, 64), "shrink": False}, {"page": (64, None)}])
def test_the_search_stops_at_a_lower_bound(options):
    """It would not return otherwise."""
    layout = checked([(16, 16)] * 144, effort="best", time_limit=math.inf, **options)
    assert layout.area == layout.lower_bound


def test_an_exception_in_the_callback_ends_the_search():
    with pytest.raises(ZeroDivisionError):
        da.pack(da.datasets.load("pingus-40"), time_limit=math.inf, progress=lambda share: 1 / 0)


@pytest.fixture
def interruptible():
    """A process that a shell starts in the background ignores Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_ends_the_search(interruptible):
    """The timer's thread gets to run only because the search releases the GIL."""
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        da.pack(da.datasets.load("freeciv"), effort="best", rotate=True)
        timer.cancel()


def test_progress_moves_for_a_count_past_32_bits_of_work():
    shares = []

    def stop_at_first(share):
        shares.append(share)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        da.pack(np.full((11_000_000, 2), 4, np.int32), effort="fast", progress=stop_at_first)
    assert 0 < shares[0] < 0.1
