from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da
from dynatlas import datasets


def test_the_real_sets_equal_their_source(shared):
    files = sorted((shared / "corpus" / "sizes").glob("*.txt"))
    assert sorted(file.stem for file in files) == datasets.names()
    for file in files:
        assert datasets.load(file.stem).ravel().tolist() == list(map(int, file.read_text().split()))


def test_each_real_set_credits_its_makers():
    for name in datasets.names():
        assert name.split("-")[0] in datasets.credit(name).lower()
    with pytest.raises(ValueError, match=r"'\.\./tango'; choose from .*tango"):
        datasets.load("../tango")


@pytest.mark.parametrize(
    "generate",
    [datasets.uniform, datasets.lognormal, datasets.cut, partial(datasets.sample, source="pingus")],
)
def test_the_seed_decides_the_sizes(generate):
    sizes = generate(50, seed=1)
    assert (sizes.shape, sizes.dtype) == ((50, 2), np.int32)
    assert sizes.min() >= 1
    assert np.array_equal(sizes, generate(50, seed=1))
    assert not np.array_equal(sizes, generate(50, seed=2))


def test_generators_keep_to_their_parameters():
    assert np.unique(datasets.uniform(500, 3, 5)).tolist() == [3, 4, 5]
    assert np.unique(datasets.lognormal(50, 20, 0)).tolist() == [20]
    sizes = datasets.lognormal(20_000, 100, 0.5, largest=400)
    assert np.median(sizes) == pytest.approx(100, abs=2)
    assert np.log(sizes.prod(axis=1)).std() / 2 == pytest.approx(0.5, abs=0.02)
    assert sizes.max() == 400
    assert set(map(tuple, datasets.sample(50, [(1, 2), (3, 4)]).tolist())) == {(1, 2), (3, 4)}


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 3), st.data())
def test_cut_pieces_cover_their_pages_exactly_once(width, height, pages, data):
    count = data.draw(st.integers(pages, pages * width * height))
    layout = datasets.cut_layout(count, (width, height), pages, seed=count)
    da.validate(layout, datasets.cut(count, (width, height), pages, seed=count), rotate=False)
    cover = np.zeros((pages, height, width), int)
    for page, (x, y, w, h) in zip(layout.page, layout.rects, strict=True):
        cover[page, y : y + h, x : x + w] += 1
    assert len(layout) == count
    assert (cover == 1).all()


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: datasets.cut(17, (4, 4)), "count"),
        (lambda: datasets.cut(1, pages=2), "count"),
        (lambda: datasets.uniform(-1), "count"),
        (lambda: datasets.uniform(5, 9, 8), "high"),
        (lambda: datasets.lognormal(5, spread=float("nan")), "spread"),
        (lambda: datasets.sample(5, []), "source"),
        (lambda: datasets.uniform(5, seed=-1), "seed"),
    ],
)
def test_a_bad_argument_is_named(call, name):
    with pytest.raises(ValueError, match=name):
        call()


@pytest.mark.parametrize(("release", "loaded"), [(True, 10), (False, 60)])
def test_a_play_keeps_so_many_sprites_in_view(release, loaded):
    events = datasets.play(20, [(4, 4), (8, 2)], visible=10, turnover=3, release=release)
    simulation = da.simulate(events, 64)
    in_view = [row["draw_calls_before"] for row in simulation.history[::2]]
    assert in_view == [3, 6, 9] + [10] * 17
    assert len(simulation.live) == loaded


def test_screens_share_only_their_common_sprites():
    first, second = datasets.screens(2, 100, 2000, common=0.2)
    shared = np.intersect1d(first, second)
    assert len(shared) == 20
    assert np.union1d(first, second).tolist() == list(range(100))
    assert np.isin(first, shared).mean() == pytest.approx(0.2, abs=0.03)
    assert not len(np.intersect1d(*datasets.screens(2, 100, common=0)))
