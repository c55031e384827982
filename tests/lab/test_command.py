"""`dynatlas compare`, and the sizes and strategies that it loads."""

import json
import sys

import numpy as np
import pytest
from PIL import Image

import dynatlas as da
from dynatlas.cli import main

IDEAS = """\
from dynatlas.lab import Strategy
from neighbour_of_ideas import WEIGHT

def corner(free, w, h):
    return free[:, 0] + WEIGHT * free[:, 1]

def broken(free, w, h):
    return free[:, 9]

tall_skyline = Strategy("skyline", lambda w, h: -h)

if __name__ == "__main__":
    raise SystemExit("this is no script")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "ideas.py").write_text(IDEAS)
    (tmp_path / "neighbour_of_ideas.py").write_text("WEIGHT = 2")
    (tmp_path / "typo.py").write_text("x = 1\ndef f(:")
    (tmp_path / "sizes.txt").write_text("10 20\n30 5\n")
    (tmp_path / "sizes.csv").write_bytes(b"\xef\xbb\xbfname,width,height\r\na,10,20\r\nb,30,5\r\n")
    (tmp_path / "bad.txt").write_text("10 20\n30 -5\n")
    (tmp_path / "empty").mkdir()
    (tmp_path / "sprites").mkdir()
    for name, (width, height) in {"a": (8, 18), "b": (28, 3), "copy_of_a": (8, 18)}.items():
        image = np.pad(np.full((height, width, 4), 200, np.uint8), [(3, 3), (3, 3), (0, 0)])
        Image.fromarray(image).save(tmp_path / "sprites" / f"{name}.png")


def rows(capsys, *arguments):
    assert main(["compare", "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("source", ["sizes.txt", "sizes.csv", "sprites", "out/atlas.plist"])
def test_each_kind_of_source_gives_the_same_sizes(capsys, source):
    da.build("sprites", rotate=True, padding=3).save("out/atlas.plist")
    assert sorted(da.lab.load_sizes(source).tolist()) == [[10, 20], [30, 5]]
    areas = {row["strategy"]: row["area"] for row in rows(capsys, source, "--page", "40x")}
    assert areas == dict.fromkeys(da.packing.STRATEGIES, 800)


def test_occupancy_counts_what_an_atlas_counts():
    options = {"page": (40, None), "extrude": 2, "trim": False}
    (row,) = da.compare("sprites", "shelf/area", **options)
    assert row["strategy"] == "shelf/area"
    assert row["occupancy"] == da.build("sprites", strategy="shelf/area", **options).occupancy


@pytest.mark.parametrize(
    "source",
    [
        {"a": (10, 20), "b": (30, 5)},
        {"a": Image.new("L", (8, 18)), "b": np.ones((3, 28, 4), np.uint8)},
        da.pack([(10, 20), (30, 5)], (15, 30), rotate=True),
        zip([10, 30], [20, 5], strict=True),
    ],
)
def test_one_data_set_may_be_a_mapping_a_layout_or_an_iterator(source):
    assert da.compare(source, "shelf", page=(40, None))["area"] == [800]


@pytest.mark.parametrize(
    ("sizes", "message"), [([(1, 2), (3,)], "different lengths"), (np.ones((4, 3), int), "shape")]
)
def test_malformed_sizes_are_not_taken_for_an_image(sizes, message):
    with pytest.raises(ValueError, match=f"sizes .*{message}"):
        da.compare({"mine": sizes}, "shelf")


def test_the_options_reach_the_packer(capsys):
    flags = ["--only", "-s", "shelf", "--no-trim", "--extrude", "0", "--padding", "4", "--rotate"]
    (row,) = rows(capsys, "sprites", *flags, "--page", "30x64", "--seeds", "3", "--order", "input")
    layout = da.pack([(14, 24), (34, 9)], (30, 64), "shelf", padding=4, rotate=True, order="input")
    assert (row["area"], row["runs"], row["order"]) == (layout.area, 3, "input")


def test_strategies_from_a_file_are_ranked_with_the_field(capsys):
    own = ["-s", "ideas.py:corner", "--strategy", "ideas.py:tall_skyline", "-s", "auto/fast"]
    areas = {row["strategy"]: row["area"] for row in rows(capsys, "tango", *own)}
    assert set(areas) == {*da.packing.STRATEGIES, "corner", "tall_skyline", "auto/fast"}
    sizes = da.datasets.load("tango")
    assert areas["corner"] == da.pack(sizes, strategy=lambda f, w, h: f[:, 0] + 2 * f[:, 1]).area


def test_the_table_and_the_plot(capsys):
    arguments = ["sizes.txt", "--only", "-s", "cocos", "--page", "40", "--plot", "plots/rank.PNG"]
    assert main(["compare", *arguments]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "sizes.txt: 2 rectangles"
    assert lines[3].split()[:4] == ["1", "cocos", "1", "43.75%"]
    with Image.open("plots/rank.PNG") as image:
        assert image.format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "'nowhere.csv' is no file"),
        (["empty"], "no sprites in empty"),
        (["bad.txt"], "line 2"),
        (["sizes.txt", "--page", "25"], "sizes.txt: 'line 2' (30x5) does not fit"),
        (["sprites", "--page", "25"], "sprites: 'b.png' (30x5) does not fit"),
        (["sizes.txt", "--only"], "--only needs"),
        (["sizes.txt", "--plot", "a.doc"], "'.doc'"),
        (["sizes.txt", "-s", "tetris"], "unknown strategy 'tetris'"),
        (["sizes.txt", "-s", "shelf/colour"], "unknown order 'colour'"),
        (["sizes.txt", "-s", "ideas.py"], "ideas.py:name"),
        (["sizes.txt", "-s", "gone.py:f"], "gone.py does not exist"),
        (["sizes.txt", "-s", "ideas.py:f"], "ideas.py defines no 'f'"),
        (["sizes.txt", "-s", "ideas.py:WEIGHT"], "a name, a function or a class, not 2"),
        (["sizes.txt", "-s", "typo.py:f"], "typo.py, line 2"),
        (["sizes.txt", "-s", "ideas.py:broken"], "'broken', step 0, placing 'line 1' (10x20)"),
        (["sizes.txt", "-s", "ideas.py:broken"], "(line 8, in broken)"),
    ],
)
def test_bad_input_is_one_line(capsys, arguments, message):
    assert main(["compare", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
