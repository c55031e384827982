import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da

PAGE = (37, 23)


def one_sprite(rotation, seed=0):
    """An atlas of noise with one trimmed frame, and the frame's trimmed image."""
    page = np.random.default_rng(seed).integers(1, 256, (*PAGE[::-1], 4), np.uint8)
    size = (5, 9) if rotation % 180 else (9, 5)
    frame = da.Frame(0, (11, 3, *size), rotation, (2, 1), (14, 10), PAGE)
    atlas = da.Atlas([page], {"a": frame})
    return atlas, frame, atlas.extract("a")[1:6, 2:11]


def test_every_case_recorded_from_the_engine(shared):
    cases = json.loads((shared / "cocos/uv.json").read_text())["cases"]
    cases += [case | case["packed"] for case in cases if "packed" in case]
    assert len(cases) > 40
    for case in cases:
        x, y, w, h = case["rect"]
        rect = [(x, y, h, w) if case["rotated"] else (x, y, w, h)]
        quad = da.uv.quads(rect, case["texture"], case["rotated"], case["flipX"], case["flipY"])
        grid = da.uv.nine_slice(rect, case["texture"], case["insets"], case["rotated"])
        assert np.array_equal(quad.ravel(), np.float32(case["uv"])), case
        assert np.array_equal(grid.ravel(), np.float32(case["sliced"])), case


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
class TestAgainstPixels:
    def test_a_frames_uvs_draw_it_upright(self, rotation):
        atlas, frame, block = one_sprite(rotation)
        assert np.array_equal(da.uv.draw(atlas.pages[0], frame.uv, frame.size), block)
        assert np.array_equal(da.uv.quads([frame.rect], PAGE, rotation)[0], frame.uv)

    def test_flips_act_on_the_axes_of_the_page(self, rotation):
        atlas, frame, block = one_sprite(rotation)
        quad = da.uv.quads([frame.rect], PAGE, rotation, flip_x=True)
        mirrored = block[::-1] if rotation % 180 else block[:, ::-1]
        assert np.array_equal(da.uv.draw(atlas.pages[0], quad, frame.size), mirrored)

    def test_nine_slice_cells(self, rotation):
        atlas, frame, block = one_sprite(rotation)
        grid = da.uv.nine_slice([frame.rect], PAGE, (2, 1, 3, 2), rotation)[0]
        middle = da.uv.draw(atlas.pages[0], grid[1:3, 1:3].reshape(4, 2), (4, 2))
        assert np.array_equal(middle, block[1:3, 2:6])
        assert np.array_equal(grid[::3, ::3].reshape(4, 2), frame.uv)

    @pytest.mark.parametrize("v_up", [False, True])
    def test_mapped_points_find_their_texels(self, rotation, v_up):
        atlas, frame, block = one_sprite(rotation)
        points = (np.stack(np.meshgrid(range(2, 11), range(1, 6)), -1) + 0.5) / (14, 10)
        page = atlas.pages[0]
        if v_up:
            points[..., 1], page = 1 - points[..., 1], page[::-1]
        uvs = da.uv.to_atlas(points, frame, v_up=v_up)
        assert np.array_equal(np.rint(da.uv.sample(page, uvs, filter="nearest") * 255), block)
        assert np.allclose(da.uv.from_atlas(uvs, frame, v_up=v_up), points, atol=1e-6)

    def test_a_mesh_covers_the_trimmed_part(self, rotation):
        _, frame, _ = one_sprite(rotation)
        vertices, indices = da.uv.mesh([frame, frame], [(100, 50), (0, 0)], scale=2)
        assert vertices[:4, :2].tolist() == [[104, 62], [122, 62], [104, 52], [122, 52]]
        assert np.array_equal(vertices[4:, 2:], frame.uv)
        assert indices.tolist() == [0, 1, 2, 1, 3, 2, 4, 5, 6, 5, 7, 6]


def test_a_mesh_turns_and_mirrors_about_its_pivot():
    frames = da.uv.Frames([(0, 0, 4, 2)], (8, 8))

    def corners(**pose):
        return da.uv.mesh(frames, (10, 10), **pose).vertices[:, :2].round(4).tolist()

    assert corners(angle=90) == [[8, 10], [8, 14], [10, 10], [10, 14]]
    assert corners(angle=90, v_up=True) == [[8, 10], [8, 6], [10, 10], [10, 6]]
    assert corners(scale=(-1, 1), pivot=(0.5, 1)) == [[12, 10], [8, 10], [12, 8], [8, 8]]
    assert corners(scale=[[3]]) == corners(scale=3)


def test_the_fringe_grows_only_trimmed_sides():
    frames = da.uv.Frames([(8, 8, 4, 4)], (16, 16), offsets=(2, 0), source_sizes=(6, 9))
    bottom_left, _, _, top_right = da.uv.mesh(frames, fringe=0.5).vertices * (1, 1, 16, 16)
    assert bottom_left.tolist() == [1.5, 4.5, 7.5, 12.5]
    assert top_right.tolist() == [6, 0, 12, 8]


def test_an_inset_stops_at_the_middle():
    quads = da.uv.quads([(2, 4, 4, 8), (2, 4, 1, 1)], (16, 16), inset=1) * 16
    assert quads[0].tolist() == [[3, 11], [5, 11], [3, 5], [5, 5]]
    assert quads[1].tolist() == [[2.5, 4.5]] * 4
    grid = da.uv.nine_slice([(2, 4, 4, 8)], (16, 16), (0, 2, 1, 0), inset=0.5)[0] * 16
    assert grid[0, :, 0].tolist() == [2.5, 2.5, 5, 5.5]
    assert grid[:, 0, 1].tolist() == [11.5, 11.5, 6, 4.5]


@given(st.integers(0, 2**32), st.integers(0, 40), st.booleans())
def test_arrays_of_arguments_equal_one_call_each(seed, count, v_up):
    rng = np.random.default_rng(seed)
    rects, pages = rng.integers(1, 999, (count, 4)), rng.integers(1, 4096, (count, 2))
    turns, flips = rng.integers(0, 4, count) * 90, rng.random((2, count)) < 0.5
    quads = da.uv.quads(rects, pages, turns, *flips, v_up=v_up)
    assert quads.shape == (count, 4, 2) and quads.dtype == np.float32
    for quad, *arguments in zip(quads, rects, pages, turns, *flips, strict=True):
        alone = da.uv.quads(*arguments)[0]
        assert np.allclose(quad, alone * (1, -1) + (0, 1) if v_up else alone, atol=1e-4)
    frames = da.uv.Frames(rects, pages, turns)
    top_left = da.uv.to_atlas(np.zeros((count, 2)), frames)
    assert np.array_equal(top_left, da.uv.quads(rects, pages, turns)[:, 2])


@pytest.mark.parametrize("dtype", ["i2", "u2", "i4", ">i4", "i8", "u8", "f4", "f8", ">f8"])
def test_awkward_arrays(dtype):
    rects = np.arange(48).reshape(6, 8).astype(dtype)[::-2, ::2]
    rects.flags.writeable = False
    unaligned = np.frombuffer(b"." + rects.tobytes(), dtype, offset=1).reshape(3, 4)
    expected = da.uv.quads(rects.tolist(), PAGE)
    for awkward in (rects, np.asfortranarray(rects), unaligned):
        assert np.array_equal(da.uv.quads(awkward, PAGE), expected)


def test_frames_can_be_gathered_picked_and_pickled():
    atlas, frame, _ = one_sprite(90)
    atlas.frames["b"] = frame._replace(rect=(0, 0, 5, 9))
    frames = pickle.loads(pickle.dumps(da.uv.Frames.of(atlas.frames)))
    assert frames[[1, 1, 0]].rects[:, 0].tolist() == [0, 0, 11]
    assert len(frames[0]) == 1
    assert da.uv.mesh([]).vertices.shape == (0, 4)
    assert da.uv.quads([], PAGE).shape == (0, 4, 2)


RECTS = [(0, 0, 1, 1)] * 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: da.uv.quads([(0, 0, 1, 1), (0, 0, -1, 1)], PAGE), r"rects\[1\] has a negative"),
        (lambda: da.uv.quads([(np.nan, 0, 1, 1)], PAGE), r"rects\[0\].*not finite"),
        (lambda: da.uv.quads([(0, 0, 1)], PAGE), r"rects must have shape"),
        (lambda: da.uv.quads([(0, 0, 1, 1), (0,)], PAGE), "rects has rows of different"),
        (lambda: da.uv.quads([("0", 0, 1, 1)], PAGE), "rects must hold numbers"),
        (lambda: da.uv.quads(RECTS, (0, 8)), "page_size is"),
        (lambda: da.uv.quads(RECTS, (8, None)), "page_size must hold numbers"),
        (lambda: da.uv.quads(RECTS, PAGE, [True, False]), "rotated must have shape"),
        (lambda: da.uv.quads(RECTS, PAGE, [0, 45, 0]), r"rotated\[1\] is 45"),
        (lambda: da.uv.quads(RECTS, PAGE, inset=-1), "inset must be"),
        (lambda: da.uv.nine_slice(RECTS, PAGE, (0, -1, 0, 0)), "borders is"),
        (lambda: da.uv.to_atlas([(0, 0)] * 2, da.uv.Frames(RECTS, PAGE)), "2 points need"),
        (lambda: da.uv.to_atlas([0, 0, 0], da.uv.Frames(RECTS, PAGE)), "points must have"),
        (lambda: da.uv.mesh(RECTS), "frames must be a Frame"),
        (lambda: da.uv.mesh(da.uv.Frames(RECTS, PAGE), (0, np.inf)), "positions is"),
        (lambda: da.uv.Frames([(0, 0, 0, 1)], PAGE), "rects is"),
        (lambda: da.uv.Frames(RECTS, PAGE, offsets=(1, 0)), r"offsets\[0\].*inside its source"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
