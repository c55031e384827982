"""The real consumers must see in our files what we put there, and in others' what we see."""

import io
import re

import numpy as np
import PIL.Image
import pytest

import dynatlas as da
import engines
from chromium import open_page
from dynatlas.formats import FORMATS
from plain_atlas import make_atlas, make_rich_atlas

PAIRS = [
    ("json-hash", "pixi"),
    ("json-hash", "phaser"),
    ("json-array", "phaser"),
    ("phaser", "phaser"),
    ("starling", "phaserXml"),
    ("spine", "spine3"),
    ("spine", "spine4"),
    ("spine3", "spine3"),
    ("spine4", "spine4"),
    ("libgdx", "spine3"),
    ("libgdx-new", "spine4"),
]


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    """For each pair: a three-page atlas, its sources, and what the engine read from each file."""
    jobs, owners, cases = [], [], {}
    for format, engine in PAIRS:
        # Phaser ignores rotation in XML.
        atlas, sources = make_rich_atlas(rotations=(0,) if engine == "phaserXml" else (0, 90, 270))
        atlas.scale = 0.5 if engine == "pixi" else 1.0
        atlas.premultiplied = format == "spine4"
        extension = FORMATS[format].extension
        paths = atlas.save(tmp_path_factory.mktemp(format) / f"ui{extension}", format)
        descriptors = [path for path in paths if path.suffix == extension]
        for path in descriptors[:1] if engine == "pixi" else descriptors:  # It follows the links.
            jobs.append((engine, path))
            owners.append((format, engine))
        cases[format, engine] = atlas, sources, []
    for owner, result in zip(owners, engines.read(jobs), strict=True):
        cases[owner][2].append(result)
    return cases


@pytest.mark.parametrize(("format", "engine"), PAIRS)
def test_engine_reads_every_frame_of_three_pages(readings, format, engine):
    atlas, sources, results = readings[format, engine]
    frames = {name: frame for result in results for name, frame in result["frames"].items()}
    if format.startswith("libgdx"):  # Its animations are one name with an index.
        frames["walk_1.png"], frames["walk_2.png"] = frames.pop("walk_1"), frames.pop("walk_2")
    assert frames.keys() == sources.keys()
    assert len({frame["image"] for frame in frames.values()}) == 3
    for name, frame in frames.items():
        np.testing.assert_array_equal(frame["pixels"], sources[name], err_msg=name)
        ours = atlas.frames[name]
        if engine in ("pixi", "phaser"):
            assert frame.get("pivot") == (ours.pivot and list(ours.pivot))
        if engine in ("pixi", "phaser", "spine4"):
            assert frame.get("borders") == (ours.borders and list(ours.borders))


def test_engines_read_animations_scale_and_premultiplied_alpha(readings):
    (pixi,) = readings["json-hash", "pixi"][2]
    assert pixi["animations"] == {"walk": ["walk_1.png", "walk_2.png"]}
    assert pixi["scale"] == 0.5
    assert readings["spine4", "spine4"][2][0]["premultiplied"]
    assert not readings["spine", "spine4"][2][0]["premultiplied"]


def test_pixi_gets_no_animation_with_holes(tmp_path):
    atlas, _ = make_atlas()
    atlas.animations = {"near": ["hero.png", "walk_1.png"], "far": ["hero.png", "z"]}
    path = atlas.save(tmp_path / "ui.json")[0]
    assert engines.read([("pixi", path)])[0]["animations"] == {"near": ["hero.png", "walk_1.png"]}
    assert da.load(path).animations == atlas.animations


def test_we_read_real_atlases_as_their_engines_do(shared):
    patterns = {
        "pixi": ["jsonhash-building/*.json", "jsonhash-multipack/*0.json", "aseprite-*/*.json"],
        "phaser": ["jsonarray-*/*.json", "phasermulti-*/*.json"],
        "spine3": ["spine3-*/*.atlas", "libgdx-old-*/*.atlas"],
        "spine4": ["spine[34]-*/*.atlas", "libgdx-*/*.atlas"],
    }
    jobs = [
        (engine, path)
        for engine in patterns
        for pattern in patterns[engine]
        for path in (shared / "formats/samples").glob(pattern)
    ]
    assert len(jobs) == 13
    for (_, path), result in zip(jobs, engines.read(jobs), strict=True):
        atlas = da.load(path)
        assert atlas.frames.keys() == result["frames"].keys()
        for name, frame in result["frames"].items():
            np.testing.assert_array_equal(atlas.extract(name), frame["pixels"], err_msg=name)


def test_pixi_draws_a_rotated_trimmed_atlas_of_several_pages(tmp_path):
    _, sources = make_atlas()
    atlas = da.build(sources, page=(12, 20), rotate=True)
    assert len(atlas.pages) >= 3
    assert any(frame.rotated and frame.trimmed for frame in atlas.frames.values())
    path = atlas.save(tmp_path / "ui.json")[0]
    with open_page(engines.installed() / "render.html") as page:
        drawn = page.evaluate("(both) => render(...both)", [path.as_uri(), list(sources)])
    for name, source in sources.items():
        shape = drawn[name]["height"], drawn[name]["width"], 4
        assert shape == source.shape
        expected = source.astype(float)  # A render target holds premultiplied colour.
        expected[..., :3] *= expected[..., 3:] / 255
        pixels = np.reshape(drawn[name]["pixels"], shape)
        np.testing.assert_allclose(pixels, expected, atol=1, err_msg=name)


def test_a_browser_draws_the_css(tmp_path):
    atlas, sources = make_atlas(rotations=(0,))
    for image in [*atlas.pages, *sources.values()]:
        image[..., 3] = np.where(image[..., 3], 255, 0)
    atlas.scale = 0.5
    path = atlas.save(tmp_path / '2 "u#i".css')[0]
    classes = re.findall(r"^\.(\S+)", path.read_text("utf-8"), re.MULTILINE)
    body = "".join(
        f'<i class="{name}" style="position: absolute; left: {at * 40}px; top: 0"></i>'
        for at, name in enumerate(classes)
    )
    style = "<style>* { box-sizing: border-box; image-rendering: pixelated }</style>"
    html = tmp_path / "index.html"
    html.write_text(
        f'<meta charset=utf-8>{style}<link rel=stylesheet href="{path.as_uri()}">{body}', "utf-8"
    )
    with open_page(html, 400, 40) as page:
        shot = PIL.Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")
    expected = np.zeros((40, 400, 4), np.uint8)
    for at, source in enumerate(sources.values()):
        large = source.repeat(2, axis=0).repeat(2, axis=1)
        expected[: large.shape[0], at * 40 : at * 40 + large.shape[1]] = large
    np.testing.assert_array_equal(shot, expected)
