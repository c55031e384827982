import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dynatlas as da


def calls(layout, orders):
    return sum(da.draw_calls(order, atlas=layout, buffer_size=None).count for order in orders)


def screens(rng, count, many):
    """Each screen draws from its own sprites, which are scattered over the input."""
    shares = np.array_split(rng.permutation(count), many)
    return [rng.choice(share, 3 * len(share)) for share in shares]


def test_screens_that_fill_a_page_each_get_one():
    sizes, orders = [(32, 32)] * 256, screens(np.random.default_rng(0), 256, 4)
    layout = da.pack(sizes, (256, 256), draw_orders=iter(orders), max_pages=4)
    assert calls(layout, orders) == 4 and layout.occupancy == 1


def test_real_sizes_need_far_fewer_calls_for_little_area():
    sizes = da.datasets.load("supertux-objects")
    orders = screens(np.random.default_rng(0), len(sizes), 12)
    options = {"page": (1024, 1024), "effort": "fast"}
    blind = da.pack(sizes, **options)
    layout, again = (da.pack(sizes, draw_orders=orders, threads=n, **options) for n in (1, 2))
    da.validate(layout, sizes)
    assert 2 * calls(layout, orders) <= calls(blind, orders) and layout.area <= 1.03 * blind.area
    assert np.array_equal(layout.rects, again.rects) and np.array_equal(layout.page, again.page)


def test_progress_covers_the_trial_pages():
    sizes, shares = da.datasets.load("supertux-objects"), []
    orders = screens(np.random.default_rng(0), len(sizes), 12)
    da.pack(sizes, (1024, 1024), effort="fast", draw_orders=orders, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    assert len({share for share in shares if 0.2 < share < 1}) > 5


@settings(max_examples=40)
@given(
    st.integers(0, 2**32),
    st.fixed_dictionaries(
        {"strategy": st.sampled_from(["auto", "maxrects-bl", "skyline", "shelf"])},
        optional={
            "padding": st.integers(0, 3),
            "border": st.integers(0, 3),
            "align": st.sampled_from([2, 4]),
            "power_of_two": st.booleans(),
            "square": st.booleans(),
            "shrink": st.booleans(),
        },
    ),
)
def test_every_other_option_still_holds(seed, options):
    rng = np.random.default_rng(seed)
    sizes, rotate = rng.integers(4, 36, (120, 2)), rng.random(120) < 0.5
    orders, groups = screens(rng, 110, 5), rng.permutation(120)[:12].reshape(4, 3)
    options |= {"page": (128, 128), "effort": "fast", "rotate": rotate, "groups": groups}
    blind = da.pack(sizes, **options)
    if options["strategy"] in ("auto", "maxrects-bl") and seed % 2:
        kept = [int(groups[0, 0]), int(np.argmax(blind.page))]
        places = np.c_[blind.page, blind.rects[:, :2], blind.rotated].tolist()
        options["fixed"] = {i: tuple(places[i]) for i in kept}
        blind = da.pack(sizes, **options)
    most = len(blind.page_sizes) + seed % 3
    layout = da.pack(sizes, draw_orders=orders, max_pages=most, **options)

    da.validate(layout, sizes, rotate=rotate)
    assert calls(layout, orders) <= calls(blind, orders)
    assert layout.lower_bound <= layout.area <= 1.03 * blind.area
    assert len(layout.page_sizes) <= most and layout.page_sizes.max() <= 128
    assert (layout.page[groups] == layout.page[groups[:, :1]]).all()
    for i, place in options.get("fixed", {}).items():
        assert (layout.page[i], *layout.rects[i, :2], layout.rotated[i]) == place
    assert not (layout.rects[:, :2] % options.get("align", 1)).any()
    widths, heights = layout.page_sizes.T
    assert not options.get("square") or (widths == heights).all()
    assert not options.get("power_of_two") or not (layout.page_sizes & layout.page_sizes - 1).any()
    assert options.get("shrink", True) or (layout.page_sizes == blind.page_sizes[0]).all()


def test_build_takes_names():
    rng = np.random.default_rng(0)
    sprites = {f"{i:02}": rng.integers(1, 256, (14, 14, 4), np.uint8) for i in range(32)}
    orders = [list(sprites)[0::2], list(sprites)[1::2]]
    atlas = da.build(sprites, page=(64, 64), draw_orders=orders)
    assert [da.draw_calls(order, atlas=atlas).count for order in orders] == [1, 1]
    assert all(np.array_equal(atlas.extract(name), sprites[name]) for name in sprites)


@pytest.mark.parametrize("orders", [[], [[]], [[1]], [[0, 0]]])
def test_orders_with_no_breaks_change_nothing(orders):
    sizes = [(8, 8), (6, 6), (7, 7)]
    assert np.array_equal(
        da.pack(sizes, (8, 8), draw_orders=orders).page, da.pack(sizes, (8, 8)).page
    )


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ([0, 1], "must hold lists"),
        (3, "must hold lists"),
        ([[0], [0, 2]], r"draw_orders\[1\]\[1\] holds 2"),
    ],
)
def test_bad_orders_are_named(orders, message):
    with pytest.raises((ValueError, TypeError), match=message):
        da.pack([(1, 1)] * 2, draw_orders=orders)
