"""What is saved comes back, and what a format cannot hold is refused."""

import json
import pickle
import plistlib
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import dynatlas as da
from dynatlas.formats import FORMATS, format_for
from plain_atlas import assert_shows, make_atlas, make_rich_atlas

JSON = ["json-hash", "json-array", "phaser"]
SPINE = ["spine", "spine3", "spine4"]
SAME_NAMES = [*JSON, "plist", "plist2", *SPINE, "starling"]


def save(atlas, folder, format, **options):
    return atlas.save(folder / f"ui{FORMATS[format].extension}", format, **options)


@pytest.mark.parametrize("format", SAME_NAMES)
def test_everything_that_the_format_holds_survives(tmp_path, format):
    atlas, sources = make_rich_atlas(rotations=(0, 90, 180, 270))
    atlas.scale, atlas.premultiplied = 0.25, format != "spine3"
    before = pickle.dumps(atlas)
    paths = save(atlas, tmp_path, format)
    assert pickle.dumps(atlas) == before
    assert set(paths) == set(tmp_path.glob("[!.]*"))
    loaded = pickle.loads(pickle.dumps(da.load(paths[0])))
    assert_shows(loaded, sources)
    assert loaded.premultiplied == atlas.premultiplied
    assert loaded.scale == (1 if format == "spine3" else 0.25)
    assert loaded.animations == ({} if format.startswith("plist") else atlas.animations)
    for name, frame in atlas.frames.items():
        twin = loaded.frames[name]
        assert (twin.page, twin.rect, twin.offset) == (frame.page, frame.rect, frame.offset)
        assert twin.pivot == (frame.pivot if format in [*JSON, "plist", "starling"] else None)
        assert twin.borders == (frame.borders if format in JSON + SPINE else None)


@pytest.mark.parametrize("format", SAME_NAMES)
@settings(max_examples=25)
@given(names=st.lists(st.text(max_size=6), min_size=1, max_size=3, unique=True))
@example(names=["__BASE"])
def test_any_name_survives_or_is_refused(tmp_path_factory, format, names):
    atlas, sources = make_atlas(names, pages=1)
    try:
        paths = save(atlas, tmp_path_factory.mktemp("names"), format)
    except ValueError as error:
        assert format not in JSON or "reserves" in str(error)
        assert any(repr(name) in str(error) for name in names)
    else:
        assert_shows(da.load(paths[0]), sources)


@pytest.mark.parametrize("extrude", [1, None])
@pytest.mark.parametrize(("format", "before", "after"), [("spine", 90, 270), ("plist", 270, 90)])
def test_the_ring_turns_with_its_frame(tmp_path, format, before, after, extrude):
    atlas, _ = make_atlas(rotations=(0, before))
    atlas.extrude = extrude
    loaded = da.load(save(atlas, tmp_path, format)[0])
    assert {frame.rotation for frame in loaded.frames.values()} == {0, after}
    for frame in loaded.frames.values():
        x, y, width, height = frame.rect
        ringed = loaded.pages[frame.page][y - 1 : y + height + 1, x - 1 : x + width + 1]
        expected = np.pad(ringed[1:-1, 1:-1], ((1, 1), (1, 1), (0, 0)), "edge")
        np.testing.assert_array_equal(ringed, expected)


def test_frames_that_touch_turn_without_harm_but_overlapping_ones_cannot(tmp_path):
    page = np.random.default_rng(0).integers(0, 256, (3, 6, 4), np.uint8)
    frames = {f"f{x}": da.Frame(0, (x, 0, 2, 3), 90, (0, 0), (3, 2), (6, 3)) for x in (0, 2, 4)}
    atlas = da.Atlas([page], frames)
    assert_shows(
        da.load(atlas.save(tmp_path / "a.atlas")[0]), {n: atlas.extract(n) for n in frames}
    )
    frames["across"] = da.Frame(0, (1, 0, 2, 3), 0, (0, 0), (2, 3), (6, 3))
    with pytest.raises(ValueError, match=r"'f0'.*overlaps"):
        atlas.save(tmp_path / "b.atlas")


def test_offsets_follow_each_formats_own_rule(tmp_path):
    """A 10x10 image with a 3x4 patch at left 1, top 2."""
    frame = da.Frame(0, (5, 6, 3, 4), 0, (1, 2), (10, 10), (16, 16), pivot=(0.25, 1.0))
    atlas = da.Atlas([np.zeros((16, 16, 4), np.uint8)], {"a.png": frame})

    def written(format):
        return save(atlas, tmp_path / format, format)[0].read_text()

    assert "  orig: 10, 10\n  offset: 1, 4\n" in written("spine")
    assert "  offsets: 1, 4, 10, 10\n" in written("spine4")
    assert plistlib.loads(written("plist2").encode())["frames"]["a.png"] == {
        "frame": "{{5,6},{3,4}}",
        "offset": "{-2.5,1}",
        "rotated": False,
        "sourceColorRect": "{{1,2},{3,4}}",
        "sourceSize": "{10,10}",
    }
    assert plistlib.loads(written("plist").encode())["frames"]["a.png"] == {
        "aliases": [],
        "anchor": "{0.25,0}",
        "spriteOffset": "{-2.5,1}",
        "spriteSize": "{3,4}",
        "spriteSourceSize": "{10,10}",
        "textureRect": "{{5,6},{3,4}}",
        "textureRotated": False,
    }
    element = ElementTree.fromstring(written("starling"))[0]
    keys = "frameX", "frameY", "frameWidth", "pivotX", "pivotY"
    assert [element.get(key) for key in keys] == ["-1", "-2", "10", "2.5", "10"]
    assert "region = Rect2(5, 6, 3, 4)\nmargin = Rect2(1, 2, 7, 6)\n" in written("godot")


def test_godot_resources_find_their_pages(tmp_path):
    atlas, sources = make_atlas(
        ["a.png", "a.jpg", "deep/er/b.png", "../../up", 'q"'], rotations=(0,)
    )
    paths = atlas.save(tmp_path / "ui.tres")
    resources = [path for path in paths if path.suffix == ".tres"]
    for path, (name, source) in zip(resources, sources.items(), strict=True):
        assert path.resolve().is_relative_to(tmp_path / "ui.sprites")
        text = path.read_text()
        assert f"resource_name = {json.dumps(name)}\n" in text
        page = da.read_image(path.parent / re.search(r'path="(.*?)"', text)[1])
        (x, y, w, h), (left, top, wider, taller) = map(json.loads, _rectangles(text))
        margins = (top, taller - top), (left, wider - left), (0, 0)
        np.testing.assert_array_equal(np.pad(page[y : y + h, x : x + w], margins), source)


def _rectangles(text):
    return [f"[{numbers}]" for numbers in re.findall(r"Rect2\((.*)\)", text)]


@pytest.mark.parametrize("format", ["libgdx", "libgdx-new"])
def test_libgdx_gets_animations_as_indices(tmp_path, format):
    atlas, sources = make_atlas(["run3.png", "run10.png", "idle"])
    atlas.animations = {"run": ["run3.png", "run10.png"], "back": ["run10.png", "run3.png"]}
    loaded = da.load(save(atlas, tmp_path, format)[0])
    assert loaded.animations == {"run": ["run_3", "run_10"], "back": ["back_0", "back_1"]}
    np.testing.assert_array_equal(loaded.extract("back_0"), sources["run10.png"])


def test_spine_regions_keep_numbered_names(tmp_path):
    """A skeleton finds its regions by their whole names."""
    atlas, _ = make_atlas(["eye_1", "eye_2"], pages=1)
    atlas.animations = {"eye": ["eye_1", "eye_2"]}
    assert "\neye_2\n" in atlas.save(tmp_path / "a.atlas")[0].read_text()


def test_nine_slices_count_from_the_trimmed_part_in_an_atlas_file(tmp_path):
    frame = da.Frame(0, (0, 0, 8, 8), 0, (1, 2), (12, 12), (8, 8), borders=(2, 4, 6, 6))
    atlas = da.Atlas([np.zeros((8, 8, 4), np.uint8)], {"a": frame._replace(content=(1, 2, 3, 2))})
    path = atlas.save(tmp_path / "a.atlas")[0]
    assert "  split: 1, 3, 2, 4\n  pad: 0, 0, 0, 0\n" in path.read_text()
    assert da.load(path).frames == atlas.frames
    atlas.frames["a"] = frame._replace(borders=(0, 4, 6, 6))
    with pytest.raises(ValueError, match=r"'a'.*untrimmed"):
        atlas.save(path)


def test_webp_pages_are_lossless(tmp_path):
    atlas, _ = make_atlas()
    atlas.pages[0][-1, -1] = 9, 8, 7, 0
    paths = atlas.save(tmp_path / "ui.json", page_format="webp")
    assert paths[-1].read_bytes()[8:12] == b"WEBP"
    np.testing.assert_array_equal(da.load(paths[0]).pages, atlas.pages)


@pytest.mark.parametrize(
    ("format", "name", "reason"),
    [
        *[(format, "ui:ok", "colon") for format in [*SPINE, "libgdx"]],
        *[("spine", name, "empty") for name in ["", " a", "a\t", "a\nb", "a\rb"]],
        ("json-hash", "__BASE", "reserves"),
        ("phaser", "hasOwnProperty", "reserves"),
        ("plist", "a\x01", "XML cannot hold"),
        ("starling", "a\x00", "XML cannot hold"),
        ("godot", "a", "rotated"),
        ("css", "a", "rotated"),
    ],
)
def test_a_refusal_names_the_frame_and_writes_nothing(tmp_path, format, name, reason):
    atlas, _ = make_atlas(["first", name], pages=1)
    with pytest.raises(ValueError, match=rf"ui\..*{re.escape(repr(name))}.*{reason}"):
        save(atlas, tmp_path, format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"page": 5}, "no page 5"),
        ({"rect": (35, 1, 4, 4)}, "not within the 37x14 page"),
        ({"rect": (1.5, 1, 2, 2)}, "whole numbers"),
        ({"offset": (90, 0)}, "not within its source size"),
        ({"pivot": (float("nan"), 0)}, "pivot"),
        ({"rotation": 45, "source_size": (30, 30)}, "rotated"),
    ],
)
def test_an_impossible_frame_is_not_written(tmp_path, change, reason):
    atlas, _ = make_atlas()
    atlas.frames["hero.png"] = atlas.frames["hero.png"]._replace(**change)
    with pytest.raises(ValueError, match=f"'hero.png'.*{reason}"):
        atlas.save(tmp_path / "ui.json")


def test_other_refusals(tmp_path):
    atlas, _ = make_atlas(rotations=(0,))
    for path, options, reason in [
        ("ui.txt", {}, r"ui\.txt.*\.json"),
        ("ui.png", {"format": "json-hash"}, "name the descriptor"),
        ("ui.json", {"format": "yaml"}, "unknown format 'yaml'"),
        ("ui.json", {"page_format": "jpg"}, "page_format"),
        ("a:b.atlas", {}, "page 'a:b.png'"),
    ]:
        with pytest.raises(ValueError, match=reason):
            atlas.save(tmp_path / path, **options)
    with pytest.raises(ValueError, match="not valid Unicode"):
        make_atlas(["caf\udce9.png"])[0].save(tmp_path / "ui.json")
    atlas.premultiplied = True
    for format in "css", "spine3":
        with pytest.raises(ValueError, match="premultiplied"):
            save(atlas, tmp_path, format)
    atlas.animations["lost"] = ["nobody"]
    with pytest.raises(ValueError, match=r"'lost'.*'nobody'"):
        atlas.save(tmp_path / "ui.json")
    assert not list(tmp_path.iterdir())


def test_a_colon_in_the_name_is_no_drive(tmp_path):
    atlas, sources = make_atlas()
    assert_shows(da.load(atlas.save(tmp_path / "a:b.json")[0]), sources)


def test_the_extension_chooses_the_format():
    paths = ["a.JSON", "a.plist", "a.atlas", "a.atlas.txt", "a.xml", "a.tres", "a.css"]
    names = ["json-hash", "plist", "spine", "spine", "starling", "godot", "css"]
    assert [format_for(path).name for path in paths] == names


@pytest.mark.parametrize("format", SAME_NAMES)
@pytest.mark.parametrize("file", ["图 集.v2.data", "ui", "UI.JSON"])
def test_a_descriptor_may_have_any_name(tmp_path, format, file):
    atlas, sources = make_atlas()
    assert_shows(da.load(atlas.save(tmp_path / file, format)[0]), sources)
