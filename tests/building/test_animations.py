import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dynatlas as da
from dynatlas.animations import numbered_animations
from sprites import assert_holds, noise


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("walk", ["walk_2.png", "walk_10.png"]),
        ("hero/run", ["hero/run-00.PNG", "hero/run-01.PNG"]),
        ("hero/run", ["hero/run/1.png", "hero/run/2.png"]),
        ("fire", ["fire1", "fire2"]),
        ("走", ["走 (1).png", "走 (2).png"]),
        ("walk@2x", ["walk_1@2x.png", "walk_2@2x.png"]),
    ],
)
def test_numbered_names(title, names):
    others = ["only_1.png", "1.png", "2.png", "icon@2x.png", "icon@3x.png", "plain.png"]
    assert numbered_animations([*names[::-1], *others]) == {title: names}


def pages_of(atlas, animation):
    return {atlas.frames[name].page for name in atlas.animations[animation]}


def squares(names, side=32):
    return {name: noise(side, side, seed) for seed, name in enumerate(names)}


def test_an_animation_stays_on_one_page():
    images = squares(["a", "walk_1", "b", "walk_2"])
    atlas = da.build(images, extrude=0, page=(64, 32))
    assert (len(atlas.pages), len(pages_of(atlas, "walk"))) == (2, 1)
    assert da.build(images, animations=False).animations == {}


def test_animations_that_share_a_block_share_a_page():
    images = squares(["a", "walk_1", "b", "run_1", "c", "walk_2"])
    images["run_2"] = images["walk_2"]
    atlas = da.build(images, extrude=0, page=(96, 32))
    assert (len(atlas.pages), len(pages_of(atlas, "walk") | pages_of(atlas, "run"))) == (2, 1)


@pytest.mark.parametrize("long", [5, 2])
def test_one_that_fits_no_page_is_split_and_spoils_no_other(long):
    # Two frames have less area than a page, and still do not fit one.
    images = squares([f"big_{n}" for n in range(long)], 33) | squares(["s_1", "s_2", "s_3"], 30)
    atlas = da.build(images, extrude=0, page=(64, 64))
    assert (len(atlas.pages), len(pages_of(atlas, "s"))) == (long, 1)
    assert_holds(atlas, images)


@pytest.mark.parametrize("options", [{}, {"max_pages": 2}, {"time_limit": 0.01}])
def test_no_page_is_spent_on_them(options):
    images = squares(["a_1", "b_1", "c_1", "a_2", "b_2", "c_2"])
    atlas = da.build(images, extrude=0, page=(96, 32), **options)
    assert len(atlas.pages) == 2
    assert sorted(len(pages_of(atlas, name)) for name in "abc") == [1, 1, 2]


def test_groups_come_before_animations():
    images = squares(["a_1", "a_2", "x", "y"])
    atlas = da.build(images, extrude=0, page=(64, 32), groups=[["a_1", "x"]])
    assert atlas.frames["a_1"].page == atlas.frames["x"].page
    with pytest.raises(ValueError, match="group 'menu'"):
        da.build(images, extrude=0, page=(64, 32), groups={"menu": ["a_1", "x", "y"]})


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abcde"), *[st.integers(5, 38)] * 2), min_size=1))
def test_they_never_fail_or_cost_a_page(frames):
    images = {f"{title}_{n}": noise(w, h, n % 3) for n, (title, w, h) in enumerate(frames)}
    together, apart = (da.build(images, page=(64, 64), animations=on) for on in (True, False))
    assert len(together.pages) <= len(apart.pages)
    assert_holds(together, images)
