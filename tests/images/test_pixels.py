import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import dynatlas as da
from dynatlas import _core
from dynatlas.images import encode_image, rescale, to_rgba, unpremultiply
from sprites import framed, noise, sprites, visible


@given(sprites(70))
def test_trim_keeps_exactly_the_visible_bounds(image):
    rows, columns = np.nonzero(image[..., 3]) if image[..., 3].any() else ([0], [0])
    trimmed, offset = da.trim(image)
    assert offset == (min(columns), min(rows))
    assert np.array_equal(
        trimmed, image[min(rows) : max(rows) + 1, min(columns) : max(columns) + 1]
    )


@given(sprites(), st.integers(0, 5))
def test_extrude_repeats_the_edge(image, width):
    expected = np.pad(image, ((width, width), (width, width), (0, 0)), "edge")
    assert np.array_equal(da.extrude(image, width), expected)


@given(sprites(), st.integers(0, 3), st.tuples(*[st.integers(0, 3)] * 4))
def test_paste_turns_clockwise_and_extrudes(image, turns, margins):
    left, top, right, bottom = margins
    expected = np.pad(np.rot90(image, -turns), ((top, bottom), (left, right), (0, 0)), "edge")
    page = framed(np.zeros_like(expected), 1, 1, 1, 1)
    _core.paste(page[1:-1, 1:-1], image, left, top, turns)
    assert np.array_equal(page, framed(expected, 1, 1, 1, 1))


@pytest.mark.parametrize("place", [(-1, 0, 0), (0, 2, 0), (0, 0, 1), (0, 0, 4), (2**31 - 1, 0, 0)])
def test_paste_stays_within_its_target(place):
    with pytest.raises(ValueError, match="out of range"):
        _core.paste(noise(5, 3), noise(4, 2), *place)


@given(sprites(), st.integers(0, 4))
def test_bleed_spreads_a_layer_at_a_time(image, radius):
    height, width = image.shape[:2]
    expected, known = visible(image), image[..., 3] > 0
    for _ in range(radius):
        colours, had = framed(expected, 1, 1, 1, 1), np.pad(known, 1)
        for x, y in [(0, 1), (1, 0), (2, 1), (1, 2), (0, 0), (2, 0), (0, 2), (2, 2)]:
            new = had[y : y + height, x : x + width] & ~known
            expected[new, :3] = colours[y : y + height, x : x + width][new, :3]
            known = known | new
    assert np.array_equal(da.bleed(image, radius), expected)


def test_bleed_stops_once_the_image_is_full():
    image = framed(np.full((1, 1, 4), 200, np.uint8), 0, 0, 50, 9)
    assert (da.bleed(image, 2**31 - 1)[..., :3] == 200).all()


def test_premultiply_rounds_every_pair_of_values_and_can_be_undone():
    colour, alpha = np.meshgrid(np.arange(256), np.arange(256))
    image = np.dstack([colour, 255 - colour, colour // 2, alpha]).astype(np.uint8)
    result = da.premultiply(image)
    assert np.array_equal(result[..., :3], np.round(image[..., :3] * (image[..., 3:] / 255)))
    assert np.array_equal(result[..., 3], alpha)
    assert np.array_equal(da.premultiply(unpremultiply(result)), result)


def test_unpremultiply_rounds_every_colour_and_alpha_to_the_nearest():
    colour, alpha = np.mgrid[:256, :256]
    image = np.dstack([colour, 255 - colour, colour // 2, alpha])
    divisor = np.maximum(image[..., 3:], 1)
    expected = np.dstack([np.minimum((image[..., :3] * 255 + divisor // 2) // divisor, 255), alpha])
    assert np.array_equal(unpremultiply(image.astype(np.uint8)), expected)


@given(sprites(12), st.sampled_from([0.1, 0.33, 0.5, 0.75, 2]))
def test_rescale_is_the_alpha_weighted_mean(image, scale):
    result = rescale(image, scale)
    (height, width), (old_height, old_width) = result.shape[:2], image.shape[:2]
    fine = image.repeat(height, 0).repeat(width, 1).reshape(height, old_height, width, old_width, 4)
    alpha = fine[..., 3:].mean(axis=(1, 3))
    colour = (fine[..., :3] * 1.0 * fine[..., 3:]).mean(axis=(1, 3)) / alpha.clip(1e-9)
    assert abs(result[..., 3:] - alpha).max() <= 0.501
    assert (abs(result[..., :3] - colour) * (alpha > 0)).max() <= 0.501


@given(sprites(90))
def test_results_do_not_depend_on_vectors(image):
    def results():
        arrays = da.trim(image)[0], da.bleed(image), da.premultiply(image)
        return [array.tobytes() for array in arrays], encode_image(image)

    was_on = da.vectors() != "off"
    with_vectors = results()
    da.set_vectors(False)
    try:
        assert results() == with_vectors
    finally:
        da.set_vectors(was_on)


@pytest.mark.parametrize("work", [lambda a: da.trim(a)[0], da.extrude, da.bleed, da.premultiply])
@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[::-1],
        lambda a: a[1::2, ::-3],
        lambda a: a.transpose(1, 0, 2),
        lambda a: a[..., ::-1],
        lambda a: np.asfortranarray(a),
        lambda a: np.broadcast_to(a[4], a.shape),
        lambda a: a.reshape(-1)[1:41].reshape(2, 5, 4),
    ],
)
def test_any_view_works_and_is_left_alone(work, view):
    image = view(framed(noise(7, 9) // 2, 2, 1, 0, 3))
    image.flags.writeable = False
    result = work(image)
    assert np.array_equal(result, work(image.copy()))
    assert not np.shares_memory(result, image)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK"])
def test_arrays_and_pillow_images_become_rgba(mode):
    image = Image.fromarray(noise(5, 4) // 2).convert(mode)
    expected = np.asarray(image.convert("RGBA"))
    assert np.array_equal(to_rgba(image), expected)
    if mode in ("L", "LA", "RGB"):
        assert np.array_equal(to_rgba(np.asarray(image)), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: da.trim(np.zeros((2, 2, 4))), "uint8 texels, not float64"),
        (lambda: da.trim(np.zeros((0, 2, 4), np.uint8)), "at least one texel"),
        (lambda: da.trim(np.zeros((2, 2, 5), np.uint8)), r"not \(2, 2, 5\)"),
        (lambda: da.extrude(noise(2, 2), -1), "width must be from 0"),
        (lambda: da.bleed(noise(2, 2), 1.5), "radius must be a whole number"),
        (lambda: rescale(noise(2, 2), 1e6), "past the limit"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
