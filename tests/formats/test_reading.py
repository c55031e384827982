"""Files that other tools wrote."""

import json
import plistlib
import warnings

import numpy as np
import PIL.Image
import pytest

import dynatlas as da
from dynatlas.formats import examine, find_atlases
from plain_atlas import assert_shows, make_atlas

# Frames, and how many of them are rotated and trimmed.
SAMPLES = {
    "aseprite-beetle": (3, 0, 0),
    "aseprite-deliveryman": (6, 0, 0),
    "jsonarray-sprite": (4, 2, 2),
    "jsonhash-building": (5, 3, 4),
    "jsonhash-multipack": (5, 0, 0),
    "libgdx-new-ninepatch": (25, 0, 0),
    "libgdx-new-trimmed": (12, 7, 12),
    "libgdx-old-multipage": (12, 6, 12),
    "phasermulti-volcano": (13, 0, 12),
    "plist2-interface": (8, 3, 5),
    "plist2-smileys": (2, 2, 2),
    "plist2-turret": (8, 0, 0),
    "plist3-sprite": (4, 2, 2),
    "spine2-tree": (5, 2, 0),
    "spine3-blend": (4, 0, 0),
    "spine4-dragon": (17, 10, 0),
    "starling-demo": (23, 7, 16),
}


@pytest.fixture
def sample(shared):
    def load(name):
        (path,) = find_atlases((shared / "formats/samples" / name).iterdir())
        with warnings.catch_warnings(action="ignore" if name == "spine2-tree" else "error"):
            return da.load(path)

    return load


@pytest.fixture
def load(tmp_path):
    """Loads a descriptor beside a 32x32 a.png."""

    def load(name, content):
        PIL.Image.new("RGBA", (32, 32)).save(tmp_path / "a.png")
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return da.load(tmp_path / name)

    return load


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_loads(sample, name):
    frames = sample(name).frames.values()
    counts = len(frames), sum(f.rotated for f in frames), sum(f.trimmed for f in frames)
    assert counts == SAMPLES[name]


def test_samples_keep_their_extras(sample):
    building = sample("jsonhash-building")
    assert building.scale == 0.5
    assert building.frames["star1.png"].pivot == (0.5, 0.5)
    assert building.animations == {"star": [f"star{n}.png" for n in (1, 2, 3, 4)]}
    assert sample("spine4-dragon").premultiplied
    assert sample("starling-demo").animations == {"flight": [f"flight_{n:02}" for n in range(14)]}
    beetle = sample("aseprite-beetle")
    numbers = {tag: [int(name[7]) for name in names] for tag, names in beetle.animations.items()}
    assert numbers == {"Loop": [0, 1, 2, 1], "Animation 2": [2, 1]}
    assert beetle.frames["beetle 0.aseprite"].duration == 500
    walk = sample("libgdx-old-multipage").animations["robot_walk"]
    assert walk == [f"robot_walk_{n}" for n in range(8)]
    skin = sample("libgdx-new-ninepatch")
    assert skin.filter == ("Nearest", "Nearest")
    assert skin.frames["default-window"].borders == (4, 20, 3, 3)
    assert skin.frames["default-round"].content == (4, 1, 4, 1)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("libgdx-new-ninepatch", "a.atlas"),
        ("libgdx-old-multipage", "a.atlas"),
        ("aseprite-beetle", "a.json"),
        ("plist2-interface", "a.plist"),
        ("starling-demo", "a.xml"),
    ],
)
def test_a_sample_saved_in_its_own_format_loses_nothing(sample, tmp_path, name, file):
    atlas = sample(name)
    again = da.load(atlas.save(tmp_path / file)[0])
    assert (again.frames, again.animations) == (atlas.frames, atlas.animations)
    assert again.filter == atlas.filter


def test_a_spine_page_at_half_its_declared_size_is_stretched(shared):
    path = shared / "formats/samples/spine2-tree/tree2.atlas"
    with pytest.warns(UserWarning, match=r"tree2\.atlas.*512x512.*1024x1024"):
        atlas = da.load(path)
    real = da.read_image(path.with_suffix(".png"))
    np.testing.assert_array_equal(atlas.pages[0], real.repeat(2, 0).repeat(2, 1))
    assert [fault.kind for fault in examine(path)[1]] == ["stretched"]


@pytest.mark.parametrize("extension", [".json", ".plist", ".atlas", ".xml"])
@pytest.mark.parametrize("ending", [b"\r\n", b"\r", b" \t\n"])
def test_a_byte_order_mark_and_line_endings_change_nothing(tmp_path, extension, ending):
    atlas, sources = make_atlas()
    paths = atlas.save(tmp_path / f"ui{extension}")
    for path in tmp_path.glob(f"ui*{extension}"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", ending))
    assert_shows(da.load(paths[0]), sources)


@pytest.mark.parametrize("image", ["a.png", "./a.png", "C:\\art\\a.png", "/home/art/a.png", ""])
def test_json_as_other_tools_write_it(load, image):
    frame = {
        "frame": {"x": 1.0, "y": "2", "w": 10, "h": 12},
        "pivot": {"x": 0.5, "y": 1},
        "scale9Borders": {"x": 1, "y": 2, "w": 6, "h": 6},
    }
    atlas = load("a.json", json.dumps({"frames": {"[[{": frame}, "meta": {"image": image}}))
    expected = da.Frame(0, (1, 2, 10, 12), 0, (0, 0), (10, 12), (32, 32), (0.5, 1), (1, 2, 3, 4))
    assert atlas.frames == {"[[{": expected}
    assert {type(number) for number in atlas.frames["[[{"].rect} == {int}


def test_aseprite_padding_trim_and_slices(load):
    def entry(x, trimmed):
        return {
            "filename": f"at {x}",
            "frame": {"x": x, "y": 0, "w": 10, "h": 12},
            "trimmed": trimmed,
            "spriteSourceSize": {"x": 2 * trimmed, "y": 0, "w": 8, "h": 10},
            "sourceSize": {"w": 10 if trimmed else 8, "h": 10},
        }

    key = {
        "frame": 1,
        "bounds": {"x": 1, "y": 1, "w": 8, "h": 8},
        "center": {"x": 1, "y": 2, "w": 4, "h": 3},
        "pivot": {"x": 4, "y": 8},
    }
    tags = [{"name": "t", "from": 0, "to": 2, "direction": "pingpong_reverse"}]
    meta = {
        "frameTags": tags,
        "slices": [{"name": "hit", "keys": []}, {"name": "s", "keys": [key]}],
    }
    frames = [entry(0, False), entry(10, True), entry(20, True)]
    atlas = load("a.json", json.dumps({"frames": frames, "meta": meta}))
    assert atlas.frames["at 0"] == da.Frame(0, (1, 1, 8, 10), 0, (0, 0), (8, 10), (32, 32))
    assert atlas.frames["at 20"] == da.Frame(
        0, (21, 1, 8, 10), 0, (2, 0), (10, 10), (32, 32), (0.5, 0.9), (2, 3, 4, 4)
    )
    assert atlas.animations == {"t": ["at 20", "at 10", "at 0", "at 10"]}


@pytest.mark.parametrize("kind", [plistlib.FMT_XML, plistlib.FMT_BINARY])
def test_plists_of_every_format_agree(load, kind):
    format0 = {"x": 5, "y": 6, "width": 3, "height": 4, "offsetX": -2.5, "offsetY": 1.0}
    format1 = {"frame": "{{5, 6}, {3, 4}}", "offset": "{-2.5, 1}", "sourceSize": "{10, 10}"}
    format3 = {"textureRect": "{{5,6},{3,4}}", "spriteSize": "{3,4}", "spriteOffset": "{-2.5,1}"}
    expected = da.Frame(0, (5, 6, 3, 4), 0, (1, 2), (10, 10), (32, 32))
    for version, entry in [
        (0, format0 | {"originalWidth": 10, "originalHeight": -10}),
        (1, format1),
        (2, format1 | {"offset": "{-3,1}", "sourceColorRect": "{{1,2},{3,4}}"}),
        (2, format1 | {"sourceColorRect": "{{7,7},{3,4}}"}),
        (3, format3 | {"spriteSourceSize": "{10,10}", "aliases": ["b"]}),
    ]:
        document = {"frames": {"a": entry}, "metadata": {"format": version}}
        frames = load("a.plist", plistlib.dumps(document, fmt=kind)).frames
        assert frames == dict.fromkeys("ab" if version == 3 else "a", expected)


def test_a_source_size_that_rounding_left_one_texel_short_is_enlarged(load):
    trim = 'frameX="1" frameY="-2" frameWidth="9" frameHeight="5"'
    element = f'<SubTexture name="a" x="0" y="0" width="4" height="4" {trim}/>'
    with pytest.warns(UserWarning, match=r"a\.xml: frame 'a'.*enlarged"):
        frame = load("a.xml", f"<TextureAtlas>{element}</TextureAtlas>").frames["a"]
    assert (frame.offset, frame.source_size) == ((0, 2), (10, 6))


def test_a_polygon_is_cut_out_without_its_neighbour(load, tmp_path):
    points = [[10, 20], [14, 20], [10, 23], [11, 22]]
    sheet = {"frame": {"x": 10, "y": 20, "w": 4, "h": 3}, "verticesUV": points}
    sheet["triangles"] = [[0, 1, 3], [0, 2, 3]]
    plist = {"textureRect": "{{10,20},{4,3}}", "spriteSize": "{4,3}", "spriteOffset": "{0,0}"}
    plist |= {"spriteSourceSize": "{4,3}", "triangles": "0 1 3 0 2 3"}
    plist["verticesUV"] = "10 20 14 20 10 23 11 22"
    for atlas in (
        load("a.json", json.dumps({"frames": {"a": sheet}})),
        load("a.plist", plistlib.dumps({"frames": {"a": plist}, "metadata": {"format": 3}})),
    ):
        atlas.pages[0][:] = 9
        assert atlas.extract("a")[..., 3].tolist() == [[9, 9, 9, 0], [9, 9, 0, 0], [9, 0, 0, 0]]
        with pytest.raises(ValueError, match=r"'a'.*polygon"):
            atlas.save(tmp_path / "b.json")
        repacked = da.load(da.build(atlas).save(tmp_path / "b.json")[0])
        np.testing.assert_array_equal(repacked.extract("a")[..., 3], atlas.extract("a")[..., 3])


def test_spine_turns_by_any_quarter(load):
    regions = "".join(f"r{d}\nbounds:0,0,2,3\nrotate:{d}\n" for d in (0, 90, 180, 270))
    frames = load("a.atlas", f"a.png\nsize:0,0\n{regions}").frames.values()
    assert [(f.rotation, f.rect[2]) for f in frames] == [(0, 2), (270, 3), (180, 2), (90, 3)]
