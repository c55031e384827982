"""The core against the plain definitions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dynatlas as da
import texel_reference as reference
from dynatlas import _core


@st.composite
def pages(draw):
    """Pixels of few colours, so that frames often repeat, and frames that may overlap."""
    width, height = draw(st.integers(1, 70)), draw(st.integers(1, 24))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    pixels = (random.integers(0, 2, (height, width, 1)) * [200, 150, 100, 0]).astype(np.uint8)
    pixels[..., 3] = 255 * (random.random((height, width)) < draw(st.sampled_from([0.03, 0.5, 1])))
    longest = draw(st.sampled_from([2, 6, 60]))
    rects = []
    for _ in range(draw(st.integers(0, 25))):
        w, h = random.integers(1, np.minimum([width, height], longest) + 1).tolist()
        rects.append((*random.integers([width - w + 1, height - h + 1]).tolist(), w, h))
    return pixels, rects, random


@pytest.fixture(scope="module", params=[True, False], ids=["vectors", "plain"])
def vectors(request):
    was_on = da.vectors() != "off"
    da.set_vectors(request.param)
    yield
    da.set_vectors(was_on)


@settings(max_examples=200)
@given(pages(), st.tuples(*[st.integers(0, 3)] * 3), st.integers(1, 3), st.booleans())
def test_classes_match_the_reference(vectors, page, gutter, step, has_pixels):
    pixels, rects, random = page
    if not has_pixels:
        pixels[:] = 255
    split = random.integers(len(rects) + 1)
    originals, duplicates = rects[:split], rects[split:]
    kept = [reference.visible_box(pixels, rect) for rect in originals]
    kept += [(0, 0, 0, 0)] * len(duplicates)
    texels = pixels if has_pixels else pixels.shape[1::-1]

    counts, (x, y, w, h), classes = _core.classify(texels, rects, kept, gutter, step)

    expected = reference.classes(pixels, originals, duplicates, gutter)
    assert np.array_equal(classes, expected[::step, ::step])
    assert counts.tolist() == np.bincount(expected.ravel(), minlength=7).tolist()
    free = expected >= reference.HOLE
    assert free[y : y + h, x : x + w].sum() == w * h == reference.largest_area(free)


@given(pages())
def test_originals_match_the_reference(vectors, page):
    pixels, rects, random = page
    turns = random.integers(0, 4, len(rects)).tolist()
    places = [(0, *rect, turn, 1) for rect, turn in zip(rects, turns, strict=True)]
    kept, originals = _core.find_originals((pixels,), places, False)
    looks = [reference.look(pixels, *pair) for pair in zip(rects, turns, strict=True)]
    assert kept.tolist() == [list(reference.visible_box(pixels, rect)) for rect in rects]
    assert originals.tolist() == [looks.index(k) if any(k[1]) else i for i, k in enumerate(looks)]


@pytest.mark.parametrize("rings", [False, True])
def test_a_sprite_is_found_again_at_every_turn(vectors, rings):
    block = np.random.default_rng(1).integers(1, 256, (21, 40, 4), np.uint8)
    block[0] = block[:, 0] = block[-1] = 0  # Extruded on the right alone.
    other_ring = block.copy()
    other_ring[:, -1] = 0
    images = [np.ascontiguousarray(np.rot90(block, -turns)) for turns in range(4)] + [other_ring]
    places = [(i, 1, 1, a.shape[1] - 2, a.shape[0] - 2, i % 4, 1) for i, a in enumerate(images)]
    originals = _core.find_originals(tuple(images), places, rings)[1]
    assert originals.tolist() == [0, 0, 0, 0, 4 if rings else 0]


def assert_partners(partners, troubles):
    for frame, partner in enumerate(partners):
        expected = [j for j in range(len(partners)) if j != frame and troubles(frame, j)]
        assert partner in (expected or [-1])


@given(pages())
def test_overlaps_match_the_reference(page):
    pixels, rects, _ = page
    masks = [reference.cover(pixels.shape[:2], [rect]) for rect in rects]
    assert_partners(_core.find_overlaps(pixels, rects), lambda a, b: (masks[a] & masks[b]).any())


@given(pages(), st.integers(0, 4), st.integers(0, 3))
def test_bleeding_matches_what_a_filter_reads(page, level, ring):
    pixels, rects, _ = page
    shape = height, width = pixels.shape[:2]
    masks = [reference.cover(shape, [rect]) for rect in rects]
    rings = [reference.cover(shape, [rect], ring, ring) for rect in rects]
    foreign = []
    for x, y, w, h in rects:
        margins = (y, height - y - h), (x, width - x - w), (0, 0)
        alone = np.pad(pixels[y : y + h, x : x + w], margins, "edge")
        differs = (alone != pixels).any(axis=2) & (pixels[..., 3] > 0)
        foreign.append(differs & reference.texels_read(shape, (x, y, w, h), level))
    assert_partners(
        _core.find_bleeding(pixels, rects, level, ring),
        lambda a, b: (foreign[a] & rings[b]).any() and not (masks[a] & masks[b]).any(),
    )


@given(pages())
def test_rims_match_the_reference(page):
    pixels, rects, _ = page
    shape = pixels.shape[:2]
    brightness = pixels[..., :3].sum(axis=2, dtype=int)
    for rect, rim in zip(rects, _core.measure_rims(pixels, rects).tolist(), strict=True):
        visible = reference.cover(shape, [rect]) & (pixels[..., 3] > 0)
        padded = np.pad(np.where(visible, brightness, 999), 1, constant_values=999)
        darkest = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).min(axis=(2, 3))
        outline = (darkest < 999) & (pixels[..., 3] == 0)
        x, y, w, h = rect
        margins = (y, shape[0] - y - h), (x, shape[1] - x - w)
        darkest = np.pad(darkest[y : y + h, x : x + w], margins, "edge")
        assert rim == [outline.sum(), (outline & (darkest > brightness)).sum()]


@pytest.mark.parametrize("rect", [(0, 0, 9, 1), (7, 7, 1, 2), (0, 0, 0, 1), (-1, 0, 2, 2)])
def test_the_core_refuses_a_rectangle_off_its_page(rect):
    pixels = np.zeros((8, 8, 4), np.uint8)
    for call in (
        lambda: _core.classify(pixels, [rect], [rect], (0, 0, 0)),
        lambda: _core.find_originals((pixels,), [(0, *rect, 0, 1)], True),
        lambda: _core.find_overlaps(pixels, [rect]),
        lambda: _core.find_bleeding(pixels, [rect], 0, 0),
        lambda: _core.measure_rims(pixels, [rect]),
    ):
        with pytest.raises(ValueError):
            call()
