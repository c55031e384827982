import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import dynatlas as da
from dynatlas.building import blocks, rows
from dynatlas.demo import sample_sprites
from sprites import assert_holds, clamped, framed, noise, sprites, visible, with_ring

named_sprites = st.lists(sprites(24), min_size=1, max_size=8).map(
    lambda images: dict(zip("abcdefgh", images, strict=False))
)


@given(
    named_sprites,
    st.fixed_dictionaries(
        {
            "trim": st.booleans(),
            "extrude": st.integers(0, 3),
            "alpha": st.sampled_from(["keep", "bleed", "premultiply"]),
            "rotate": st.booleans(),
            "padding": st.integers(0, 2),
            "border": st.integers(0, 2),
            "align": st.sampled_from([1, 4]),
            "page": st.sampled_from([(44, 44), (2048, 2048), (60, None)]),
        }
    ),
)
def test_frames_and_rings_hold_what_the_source_holds(images, options):
    before = {name: image.copy() for name, image in images.items()}
    atlas = da.build(images, effort="fast", **options)
    treat = {"keep": np.asarray, "bleed": visible, "premultiply": da.premultiply}[options["alpha"]]
    for name, image in before.items():
        found = with_ring(atlas, name, options["extrude"])
        found = visible(found) if options["alpha"] == "bleed" else found
        assert np.array_equal(found, treat(clamped(image, atlas.frames[name], options["extrude"])))
        assert np.array_equal(visible(atlas.extract(name)), visible(treat(image)))
        assert np.array_equal(images[name], image)
    assert atlas.premultiplied == (options["alpha"] == "premultiply")


@given(sprites(24))
def test_bilinear_filtering_draws_no_dark_rim(image):
    image = image.copy()
    image[image[..., 3] > 0, :3] = (250, 120, 30)
    block = with_ring(da.build({"a": image, "b": noise(9, 9)}), "a", 1)
    quads = np.lib.stride_tricks.sliding_window_view(block, (2, 2), (0, 1))
    seen = quads[quads[:, :, 3].any(axis=(2, 3))]
    assert (seen[:, :3] == np.array([250, 120, 30])[:, None, None]).all()


def test_far_clear_texels_are_zeroed():
    image = noise(30, 30)
    image[1:, 1:, 3] = 0
    assert not da.build({"a": image}).extract("a")[4:, 4:].any()


def test_size_is_judged_after_trimming():
    image = framed(noise(4, 4), 50, 40, 46, 56)
    assert_holds(da.build({"a": image}, page=(64, 64)), {"a": image})


def test_a_sprite_too_large_is_named_with_both_sizes():
    with pytest.raises(ValueError, match=r"'big' \(11x11\).*10x10"):
        da.build({"ok": noise(2, 2), "big": noise(11, 11)}, extrude=0, page=(10, 10))
    with pytest.raises(
        ValueError, match=r"'big' \(12x12\).*10x10 page.*10x10 texels inside a 1 px ring"
    ):
        da.build({"big": noise(10, 10)}, page=(10, 10))


@pytest.mark.parametrize("padding", [0, 1, 5])
def test_neighbours_have_their_own_full_rings(padding):
    colours = {"red": (255, 0, 0, 255), "blue": (0, 0, 255, 255)}
    images = {name: np.full((2, 2, 4), colour, np.uint8) for name, colour in colours.items()}
    atlas = da.build(images, padding=padding)
    for name, colour in colours.items():
        assert np.array_equal(with_ring(atlas, name, 1), np.full((4, 4, 4), colour))


def test_a_clear_image_keeps_its_name_and_size():
    atlas = da.build({"nothing": noise(8, 4) * np.uint8([1, 1, 1, 0])})
    assert (atlas.frames["nothing"].size, atlas.frames["nothing"].source_size) == ((1, 1), (8, 4))
    assert not atlas.pages[0].any()


def test_a_data_texture_keeps_every_byte():
    data = noise(8, 4) * np.uint8([1, 1, 1, 0])
    assert np.array_equal(da.build({"a": data}, trim=False, alpha="keep").extract("a"), data)


@pytest.mark.parametrize("extrude", [0, 1, 3])
def test_equal_blocks_share_a_rectangle(extrude):
    tight, wide = framed(noise(5, 4), 1, 1, 1, 1), framed(noise(5, 4), 7, 3, 2, 5)
    wide[0, 0, :3] = 99
    images = {"a": tight, "b": tight.copy(), "c": wide}
    atlas = da.build(images, extrude=extrude)
    assert len({frame.rect for frame in atlas.frames.values()}) == 1
    assert [frame.offset for frame in atlas.frames.values()] == [(1, 1), (1, 1), (7, 3)]
    assert_holds(atlas, images)


def test_sprites_whose_rings_differ_do_not_share():
    images = {"tile": noise(5, 4), "decal": framed(noise(5, 4), 1, 1, 1, 1)}
    for extrude, places in ((0, 1), (1, 2)):
        assert len({f.rect for f in da.build(images, extrude=extrude).frames.values()}) == places


def test_equal_hashes_are_not_enough(monkeypatch):
    monkeypatch.setattr(blocks, "crc32", lambda _: 0)
    images = {"a": noise(4, 6), "b": noise(4, 6, 1), "c": noise(4, 6).reshape(4, 6, 4)}
    assert_holds(da.build(images, extrude=0), images)


def test_grey_rgb_and_pillow_sources():
    image = noise(5, 4)
    atlas = da.build({"grey": image[..., 0], "rgb": image[..., :3], "pil": Image.fromarray(image)})
    assert_holds(atlas, {"grey": image[..., [0, 0, 0, 3]], "rgb": image, "pil": image})


def test_the_same_bytes_on_any_thread_count_and_after_pickling():
    one, many = (da.build(sample_sprites(), threads=n, page=(300, 300)) for n in (1, 5))
    many = pickle.loads(pickle.dumps(many))
    assert one.frames == many.frames
    assert [page.tobytes() for page in one.pages] == [page.tobytes() for page in many.pages]


@pytest.mark.parametrize("rotate", [["a"], {"a": True, "b": False}, [True, False]])
def test_rotation_by_name(rotate):
    images = {"a": noise(8, 2), "b": noise(2, 8, 1)}
    atlas = da.build(images, extrude=0, page=(4, 8), rotate=rotate)
    assert [frame.rotated for frame in atlas.frames.values()] == [True, False]
    assert_holds(atlas, images)
    with pytest.raises(ValueError, match="'b'"):
        da.build(images, extrude=0, page=(8, 4), rotate=rotate)


@pytest.mark.parametrize(
    "option",
    [
        {"groups": {"menu": ["a", "d"]}},
        {"groups": [["a", "d"]]},
        {"draw_orders": [list("adadbcbc")]},
    ],
)
def test_groups_and_draw_orders_by_name(option):
    images = {name: noise(30, 30, seed) for seed, name in enumerate("abcd")}
    atlas = da.build(images, page=(64, 32), **option)
    assert len(atlas.pages) == 2
    assert atlas.frames["a"].page == atlas.frames["d"].page


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"padding": 3, "border": 2},
        {"align": 8, "padding": 1, "rotate": True},
        {"power_of_two": True, "groups": [["0/0", "5/3"]]},
    ],
)
def test_rows_of_like_sprites_break_no_rule(options, monkeypatch):
    monkeypatch.setattr(rows, "_TOLERATED_WASTE", 1)
    images = {
        f"{folder}/{frame}": noise(90 + 7 * frame, 150 + 11 * folder, 10 * folder + frame)
        for folder in range(12)
        for frame in range(6)
    }
    atlas = da.build(images, **options)
    assert_holds(atlas, images)
    frames = list(atlas.frames.values())
    assert len({frame.rect[1] for frame in frames[:6]}) == 1
    rects = np.array([frame.rect for frame in frames], np.int32) + np.int32([-1, -1, 2, 2])
    rules = options.get("padding", 0), options.get("border", 0)
    flags = np.zeros(len(frames), np.int32)
    da.validate(da.Layout(rects, flags, flags > 0, np.int32([frames[0].page_size]), 1, 0, *rules))
    assert not (rects[:, :2] % options.get("align", 1)).any()


def test_rows_give_way_where_they_would_cost_a_page():
    # Two flat ones side by side leave no room for a tall one.
    images = {f"flat{name}": noise(400, 300, seed) for seed, name in enumerate("abcdef")}
    images |= {f"{name}/tall": noise(600, 900, seed) for seed, name in enumerate("xy")}
    atlas = da.build(images, extrude=0, page=(1000, 900))
    assert len(atlas.pages) == 2
    assert_holds(atlas, images)


def test_fixed_places_are_those_of_frames():
    images = {"a": noise(4, 4), "twin": noise(4, 4), "b": noise(9, 9)}
    atlas = da.build(images, fixed={"a": (0, 20, 7, False), "twin": (0, 1, 1, False)})
    assert [atlas.frames[name].rect[:2] for name in ("a", "twin")] == [(20, 7), (1, 1)]
    assert_holds(atlas, images)


@pytest.mark.parametrize("options", [{}, {"time_limit": 0.05}])
def test_progress_rises_to_one(options):
    shares = []
    da.build(sample_sprites(), progress=shares.append, **options)
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_scaling_draws_no_dark_rim():
    image = np.zeros((41, 41, 4), np.uint8)
    image[7:30, 9:28] = (255, 200, 100, 255)
    image[30, 9:28] = (255, 200, 100, 9)
    atlas = da.build({"a": image, "dot": noise(1, 1)}, scale=0.4)
    small = atlas.extract("a")
    assert (atlas.scale, small.shape, atlas.frames["dot"].size) == (0.4, (16, 16, 4), (1, 1))
    assert (small[small[..., 3] > 0, :3] == (255, 200, 100)).all()
    assert small[..., 3].mean() == pytest.approx(image[..., 3].mean(), rel=0.01)


@pytest.mark.parametrize("rotate", [False, True])
@pytest.mark.parametrize("levels", [1, 2, 4])
def test_mipmaps_reach_no_neighbour(levels, rotate):
    random = np.random.default_rng(levels)
    colours = {f"{number}": (8 * number, 255 - 8 * number, 77) for number in range(30)}
    images = {}
    for number, (name, colour) in enumerate(colours.items()):
        image = np.full((*random.integers(1, 50, 2), 4), (*colour, 255), np.uint8)
        images[name] = framed(image, *random.integers(0, 3, 4) * (number % 2))

    def strangers(atlas):
        """Texels of another colour that bilinear sampling of a frame reads, at any level."""
        count, pages = 0, [page.astype(float) for page in atlas.pages]
        for level in range(levels + 1):
            for name, frame in atlas.frames.items():
                x, y, width, height = np.array(frame.rect) / 2**level
                rows, columns = (
                    slice(max(0, int(np.floor(start - 0.5))), int(np.ceil(start + size + 0.5)))
                    for start, size in ((y, height), (x, width))
                )
                read = pages[frame.page][rows, columns, :3]
                count += (read != colours[name]).any(axis=2).sum()
            even = [page[: len(page) // 2 * 2, : page.shape[1] // 2 * 2] for page in pages]
            pages = [(p[::2, ::2] + p[1::2, ::2] + p[::2, 1::2] + p[1::2, 1::2]) / 4 for p in even]
        return count

    atlas = da.build(images, mip_levels=levels, rotate=rotate, page=(300, 300))
    assert all(side % 2**levels == 0 for page in atlas.pages for side in page.shape[:2])
    assert strangers(atlas) == 0
    assert strangers(da.build(images, rotate=rotate, page=(300, 300))) > 0
    assert_holds(atlas, images)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"extrude": -1}, "extrude"),
        ({"extrude": 1.5}, "extrude"),
        ({"alpha": "straight"}, "unknown alpha"),
        ({"scale": 0}, "scale"),
        ({"scale": float("nan")}, "scale"),
        ({"scale": 1e300}, "'a'.*limit"),
        ({"mip_levels": 40}, "mip_levels"),
        ({"strategy": "tetris"}, "tetris"),
        ({"page": 512}, "page"),
        ({"padding": 2**40}, "padding"),
        ({"pading": 2}, r"build\(\).*'pading'"),
        ({"groups": {"menu": ["z"]}}, "menu.*'z'"),
        ({"groups": ["a"]}, "list of sprites' names"),
        ({"animations": {"run": ["z"]}}, "run.*'z'"),
        ({"fixed": {"a": (0, 0, 0, False)}}, "'a'.*ring"),
        ({"fixed": {"a": (1, 1)}}, r"fixed\['a'\]"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        da.build({"a": noise(4, 4)}, **options)
