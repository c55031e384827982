import itertools
import pickle

import numpy as np
import pytest
from PIL import Image, ImageColor

import dynatlas as da
from dynatlas.analysis.pictures import CHOSEN
from strategies import Rows, bottom_left, tightest, widest_first

SIZES = da.datasets.uniform(40, 4, 30)


def maximal_empty_rectangles(taken):
    """By trying every rectangle of a bitmap."""
    walled = np.pad(taken, 1, constant_values=True)
    spans = [itertools.combinations(range(1, side + 2), 2) for side in taken.shape]
    return sorted(
        [x0 - 1, y0 - 1, x1 - x0, y1 - y0]
        for (y0, y1), (x0, x1) in itertools.product(*spans)
        if not walled[y0:y1, x0:x1].any()
        and walled[[y0 - 1, y1], x0:x1].any(axis=1).all()
        and walled[y0:y1, [x0 - 1, x1]].any(axis=0).all()
    )


@pytest.mark.parametrize("strategy", ["auto", "skyline", "cocos", tightest, widest_first, Rows])
@pytest.mark.parametrize("gap", [0, 1])
def test_the_free_rectangles_are_those_of_a_bitmap(strategy, gap):
    sizes = da.datasets.uniform(12, 1, 5)
    steps = da.lab.steps(sizes, (11, 9), strategy, padding=gap, border=gap, rotate=True)
    assert sorted(step.item for step in steps) == list(range(12))
    for step in steps:
        taken = np.pad(np.zeros((9 - 2 * gap, 11 - 2 * gap), bool), gap, constant_values=True)
        for x, y, w, h in step.placed:
            taken[y - gap : y + h + gap, x - gap : x + w + gap] = True
        assert sorted(step.free.tolist()) == maximal_empty_rectangles(taken)
        x, y, w, h = step.rect
        assert not taken[y : y + h, x : x + w].any()
        assert list(step.rect) == steps.layout.rects[step.item].tolist()


def test_a_step_shows_what_the_score_saw_and_chose():
    seen = []

    def score(free, w, h):
        seen.append(free)
        return bottom_left(free, w, h)

    steps = da.lab.steps(SIZES, (64, 64), score)
    assert len(steps.layout.page_sizes) > 1
    for step, free in zip(steps, seen, strict=True):
        assert sorted(step.fitting.tolist()) == sorted(free.tolist())
        assert list(step.rect[:2]) == free[bottom_left(free, *step.rect[2:]).argmin(), :2].tolist()


def test_steps_come_in_the_order_of_placing():
    sizes = [(2, 2), (5, 5), (3, 3), (4, 4), (1, 1)]

    def items(*arguments, **options):
        return [step.item for step in da.lab.steps(sizes, *arguments, **options)]

    assert items() == [1, 3, 2, 0, 4]
    assert items((6, None), "maxrects-bssf", order="input") == [0, 1, 2, 3, 4]
    assert items(groups=[[0, 2]], fixed={4: (0, 9, 9, False)}) == [4, 2, 0, 1, 3]


def test_steps_can_be_taken_in_any_order_and_pickled():
    steps = pickle.loads(pickle.dumps(da.lab.steps(SIZES, (64, 64), lambda f, w, h: f[:, 0])))
    forwards = [step.free.tolist() for step in steps]
    assert [step.free.tolist() for step in steps[::-1]] == forwards[::-1]
    assert steps[-3].free.tolist() == forwards[-3]
    assert [step.number for step in steps.spaced(4)] == [9, 19, 29, 39]
    with pytest.raises(IndexError, match="no step 40"):
        steps[40]
    assert list(da.lab.steps([])) == []


def test_a_picture_shows_the_choice_where_it_is():
    step = da.lab.steps([(60, 50), (40, 20)], (100, 100), shrink=False)[1]
    pixels = np.asarray(step.picture(200).image)[-201:]
    rows, columns = np.nonzero((pixels == ImageColor.getrgb(CHOSEN)).all(axis=2))
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (121, 1, 199, 39)


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.WEBP"])
def test_an_animation_has_a_frame_for_each_step(tmp_path, name):
    animation = da.lab.steps(SIZES[:7], (48, 48)).animation(size=100)
    animation.save(tmp_path / name)
    with Image.open(tmp_path / name) as image:
        assert image.n_frames == 7
        image.seek(6)
        last = animation.frames[6].image
        written = np.asarray(image.convert("RGB").crop((0, 0, *last.size)), int)
        assert np.abs(written - last).mean() < 1
    assert "data:image/gif;base64,R0lGOD" in animation._repr_html_()
    with pytest.raises(ValueError, match=r"\.mp4"):
        animation.save(tmp_path / "a.mp4")
