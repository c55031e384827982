import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da
from dynatlas.batching import PublishedAvatars, RoundAvatars, decode_published, encode_published

PAGE = (2048, 2048)


def feathered_circle(side):
    across = (np.arange(side) + 0.5) / side * 2 - 1
    s = np.clip((1 - np.hypot(across, across[:, None])) / 0.1, 0, 1)
    return s * s * (3 - 2 * s)


def alone(image, side):
    """The avatar of an image that is in no atlas."""
    height, width = image.shape[:2]
    crop = min(width, height)
    quad = da.uv.quads([((width - crop) / 2, (height - crop) / 2, crop, crop)], (width, height))
    return da.uv.draw(image, quad, side) * np.dstack(
        [np.ones((side, side, 3)), feathered_circle(side)]
    )


@given(st.integers(0, 2**32), st.sampled_from([0, 90, 180, 270]), st.sampled_from([64, 16384]))
def test_exact_avatars_equal_the_untrimmed_image_alone(seed, rotation, page_width):
    """The page is noise, with no ring round the frame."""
    rng = np.random.default_rng(seed)
    page = np.tile(rng.integers(1, 256, (32, 64, 4), np.uint8), (1, page_width // 64, 1))
    size, (before, after) = rng.integers(1, 25, 2), rng.integers(0, 5, (2, 2))
    rect = (page_width - 27, 3, *(size[::-1] if rotation % 180 else size))
    frame = da.Frame(
        0, rect, rotation, tuple(before), tuple(before + size + after), (page_width, 32)
    )
    image = da.Atlas([page], {"a": frame}).extract("a")
    block = image[before[1] :, before[0] :][: size[1], : size[0], :3]
    image[..., :3] = np.pad(block, [*zip(before[::-1], after[::-1], strict=True), (0, 0)], "edge")
    avatars = RoundAvatars(frame)
    assert abs(avatars.render(0, page, 33) - alone(image, 33)).max() <= 1
    assert abs(avatars.render(0, page, 33, 0.5) - alone(image, 33) * (1, 1, 1, 0.5)).max() <= 1


def test_the_published_technique_is_right_where_a_colour_step_is_a_texel():
    page = np.random.default_rng(0).integers(0, 256, (255, 255, 4), np.uint8)
    page[..., 3] = 255
    rects = [(10, 20, 60, 30), (100, 7, 21, 47), (200, 200, 40, 40)]
    avatars = PublishedAvatars(da.uv.Frames(rects, (255, 255)))
    assert avatars.colors[0].tolist() == [10, 70, 20, 50] and avatars.z[0] == 2
    assert avatars.errors().max() < 1e-9
    for i, (x, y, w, h) in enumerate(rects):
        image = page[y : y + h, x : x + w]
        assert abs(avatars.render(i, page, 20) - alone(image, 20)).max() <= 1
        own = PublishedAvatars(da.uv.Frames([(0, 0, w, h)], (w, h)), packed=False)
        assert own.colors.tolist() == [[0, 0, 0, 1]] and own.errors()[0] == 0
        assert abs(own.render(0, image, 20) - alone(image, 20)).max() <= 1


def test_errors_on_a_2048_page():
    frames = da.uv.Frames([(x, x, 64, 64) for x in range(1985)], PAGE)
    published, exact = PublishedAvatars(frames), RoundAvatars(frames)
    assert 4 <= published.errors().max() < 4.02
    assert 8 <= PublishedAvatars(frames, truncate=True).errors().max() < 8.04
    left, _, right, _ = published.bounds().T
    assert set((right - left).round(1)) == {56.2, 64.3}
    assert published.errors(opacity=0.5).max() == pytest.approx(1024)
    assert not exact.errors().any() and not exact.errors(opacity=0.5).any()


def test_the_published_defects():
    def encode(rect, **frame):
        colors, z = encode_published(da.uv.Frames([rect], PAGE, **frame))
        return colors[0].tolist(), z[0]

    narrow, _ = encode((2, 100, 2, 50))
    assert decode_published(narrow, PAGE).tolist() == [[0, 0, 2048, 2048]]
    assert encode((803, 80, 161, 80), rotated=True)[0] == [100, 100, 10, 20]
    assert encode((0, 0, 10, 10), source_sizes=(30, 10))[1] == 3
    low = PublishedAvatars(da.uv.Frames([(50, 2, 50, 2)], PAGE))
    assert not low.render(0, np.full((*PAGE, 4), 255, np.uint8), 8).any()


def test_after_a_repack_the_colours_stay():
    avatars = pickle.loads(pickle.dumps(RoundAvatars(da.uv.Frames([(0, 0, 8, 8)] * 2, PAGE))))
    colors = avatars.colors
    avatars.properties.take_dirty()
    avatars.update(da.uv.Frames([(9, 9, 8, 8)] * 3, PAGE))
    assert np.array_equal(avatars.colors[:2], colors) and avatars.properties.dirty
    assert avatars.bounds().tolist() == [[9, 9, 17, 17]] * 3


@pytest.mark.parametrize("technique", [RoundAvatars, PublishedAvatars])
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"index": 1}, "index must be"),
        (
            {"page": np.zeros((4, 8, 4), np.uint8)},
            "page is 8x4, but avatar 0 lies on a page of 8x8",
        ),
        ({"page": np.zeros((8, 8))}, "page must be"),
        ({"size": 0}, "size"),
        ({"opacity": 255}, "opacity must be"),
    ],
)
def test_bad_input_is_named(technique, changes, message):
    good = {"index": 0, "page": np.zeros((8, 8, 4), np.uint8), "size": 4}
    with pytest.raises((ValueError, TypeError), match=message):
        technique(da.uv.Frames([(0, 0, 4, 4)], (8, 8))).render(**good | changes)
