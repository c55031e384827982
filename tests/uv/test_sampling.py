import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da


def noise(width, height, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 99))
def test_bilinear_equals_two_linear_interpolations(width, height, seed):
    image = noise(width, height, seed)[::-1]
    uvs = np.random.default_rng(seed).uniform(-0.5, 1.5, (8, 2))
    for (u, v), color in zip(uvs, da.uv.sample(image, uvs), strict=True):
        for channel in range(4):
            column = [np.interp(u * width - 0.5, range(width), row) for row in image[..., channel]]
            expected = np.interp(v * height - 0.5, range(height), column)
            assert color[channel] * 255 == pytest.approx(expected, abs=1e-3)


def test_nearest_takes_the_texel_under_the_point():
    image = noise(4, 2)[:, ::-1]
    colors = da.uv.sample(image, [(0.24, 0.49), (0.25, 0.5), (1, 1), (-1e300, 9)], filter="nearest")
    assert np.array_equal(np.rint(colors * 255), image[[0, 1, 1, 1], [0, 1, 3, 0]])


def test_mipmaps_are_means_of_four():
    levels = da.uv.mipmaps(noise(16, 4))
    assert [level.shape[:2] for level in levels] == [(4, 16), (2, 8), (1, 4), (1, 2), (1, 1)]
    assert abs(levels[1] - levels[0].reshape(2, 2, 8, 2, 4).mean(axis=(1, 3))).max() <= 0.5


@given(st.integers(1, 40), st.integers(1, 9))
def test_a_mipmap_of_any_size_holds_the_samples_at_its_centres(width, height):
    image, *levels = da.uv.mipmaps(noise(width, height)[::-1])
    for level in levels[:1]:
        centres = np.meshgrid(*(np.arange(0.5, side) / side for side in level.shape[1::-1]))
        assert abs(level - 255 * da.uv.sample(image, np.dstack(centres))).max() < 0.501


def test_a_fractional_level_blends_two():
    levels, uv = da.uv.mipmaps(noise(8, 8)), (0.3, 0.6)
    expected = 0.75 * da.uv.sample(levels[1], uv) + 0.25 * da.uv.sample(levels[2], uv)
    assert np.allclose(da.uv.sample(levels, uv, level=1.25), expected, atol=1e-6)
    assert np.array_equal(da.uv.sample(levels, uv, level=99), da.uv.sample(levels[-1], uv))


def test_draw_chooses_the_level_from_the_scale():
    levels, whole = da.uv.mipmaps(noise(32, 16)), da.uv.quads([(0, 0, 1, 1)], (1, 1))
    for level in levels[:4]:
        assert np.array_equal(da.uv.draw(levels, whole, level.shape[1::-1]), level)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: da.uv.sample(noise(2, 2)[..., :3], (0, 0)), "image must be"),
        (lambda: da.uv.sample(noise(0, 2), (0, 0)), "an image of 0x2"),
        (lambda: da.uv.sample(noise(2, 2), (0, np.nan)), "uvs must be finite"),
        (lambda: da.uv.sample(noise(2, 2), (0, 0), filter="cubic"), "unknown filter"),
        (lambda: da.uv.sample(noise(2, 2), (0, 0), level=1), "needs the list from mipmaps"),
        (lambda: da.uv.draw(noise(2, 2), [(0, 0)], 4), "quad must be"),
        (lambda: da.uv.draw(noise(2, 2), np.zeros((4, 2)), 10**6), "size.* must be from 1 to"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
