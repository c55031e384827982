import io

import numpy as np
import pytest
from PIL import Image, ImageColor

import dynatlas as da
from dynatlas.analysis import pictures
from dynatlas.analysis.drawing import draw_together
from dynatlas.analysis.usage import CLASSES
from made_atlases import atlas_of, solid, wasteful


def count(picture, color):
    return int((np.asarray(picture.image) == ImageColor.getrgb(color)).all(axis=2).sum())


def test_a_step_shows_placed_free_and_chosen_rectangles():
    page = pictures.draw_page(
        (40, 20), [(0, 0, 10, 10)], free=[(20, 0, 20, 20)], chosen=(10, 0, 10, 5), scale=4
    )
    placed, chosen, free, empty = map(page.image.getpixel, [(20, 20), (60, 9), (99, 40), (20, 60)])
    assert page.image.size == (161, 81)
    expected = (pictures.FILLS[0], pictures.CHOSEN, pictures.EMPTY)
    assert (placed, chosen, empty) == tuple(map(ImageColor.getrgb, expected))
    assert free[1] - free[0] > empty[1] - empty[0]


def test_pictures_are_set_in_rows_under_their_labels():
    page = pictures.draw_page((49, 29), scale=1)
    assert pictures.side_by_side([("", page)] * 3, 2).image.size == (114, 74)
    labelled = pictures.side_by_side({"one": page, "two\nlines": page})
    assert labelled.image.size == (114, 68)
    assert np.asarray(labelled.image)[:18, :50].min() < 100


def test_several_results_share_one_scale():
    small = atlas_of((50, 50), {"a": (0, 0, solid(50, 50, (255, 0, 0)))})
    large = atlas_of((100, 100), {"a": (0, 0, solid(100, 100, (0, 0, 255)))})
    both = draw_together({"small": small, "large": large})
    assert count(both, "blue") / count(both, "red") == pytest.approx(4, rel=0.02)


def test_a_report_colours_each_class_in_proportion():
    picture = da.analyze(wasteful()).picture()
    texel = count(picture, "red") / 100
    for name, texels in {"duplicate": 100, "trimmable": 84, "gutter": 132}.items():
        assert count(picture, CLASSES[name].color) / texel == pytest.approx(texels, rel=0.1)


def test_what_jupyter_stores_is_small():
    random = np.random.default_rng(0)
    noise = atlas_of((1024, 1024), {"a": (0, 0, random.integers(0, 256, (1024, 1024, 4)))})
    layout = da.pack(random.integers(4, 40, (20000, 2)), (256, 256), effort="fast")
    for source, most in ((noise, 400_000), (layout, 100_000)):
        png = source._repr_png_()
        assert len(png) < most
        assert Image.open(io.BytesIO(png)).width <= 800


def test_a_picture_is_saved_by_its_extension(tmp_path):
    picture = wasteful().picture()
    picture.save(tmp_path / "new" / "a.png")
    with Image.open(tmp_path / "new" / "a.png") as saved:
        assert saved.tobytes() == picture.image.tobytes()
    with pytest.raises(ValueError, match=r"such as a\.png"):
        picture.save(tmp_path / "a.json")
