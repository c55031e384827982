from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import dynatlas as da
from dynatlas.formats import find_atlases
from sprites import assert_holds, framed, noise, write

IMAGES = {"a/water.png": noise(5, 4), "b/water.png": framed(noise(6, 3, 1), 2, 1, 0, 4)}


def test_names_are_paths_below_the_folder(tmp_path):
    write(tmp_path, IMAGES)
    assert_holds(da.build(tmp_path), IMAGES)
    assert_holds(da.build(tmp_path / name for name in IMAGES), IMAGES)
    assert list(da.build(tmp_path / "a/water.png").frames) == ["water.png"]
    assert list(da.build({"sea": tmp_path / "a/water.png"}).frames) == ["sea"]


def test_a_clash_names_both_files(tmp_path):
    write(tmp_path, IMAGES)
    with pytest.raises(ValueError, match=r"a.water\.png and .*b.water\.png"):
        da.build([tmp_path / "a", tmp_path / "b"])


@pytest.mark.parametrize("threads", [1, 4])
def test_the_first_bad_file_is_named(tmp_path, threads):
    write(tmp_path, {f"{number:02}.png": noise(9, 9) for number in range(30)})
    for name in ("11.png", "12.png"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])
    with pytest.raises(ValueError, match=r"11\.png.*truncated"):
        da.build(tmp_path, threads=threads)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({}, "no sprites"),
        ("no-such-folder", "no-such-folder"),
        (noise(2, 2), "not ndarray"),
        ([noise(2, 2)], "not ndarray"),
        (None, "not NoneType"),
        ({1: noise(2, 2)}, "name must be text"),
        ({"hero": np.zeros((2, 2, 4))}, "'hero' must hold uint8"),
    ],
)
def test_bad_sources_are_named(source, message):
    with pytest.raises((ValueError, TypeError, OSError), match=message):
        da.build(source)


def test_a_dangling_link_is_not_dropped_in_silence(tmp_path):
    (write(tmp_path, IMAGES) / "gone.png").symlink_to("nowhere.png")
    with pytest.raises(OSError, match=r"gone\.png"):
        da.build(tmp_path)


@pytest.mark.parametrize("page_format", ["png", "webp"])
@pytest.mark.parametrize("descriptor", ["ui.json", "out/ui.css"])
@pytest.mark.filterwarnings("ignore:.*is left out")
def test_earlier_output_is_not_packed(tmp_path, descriptor, page_format):
    atlas = da.build(write(tmp_path, IMAGES), page=(8, 8))
    assert len(atlas.save(tmp_path / descriptor, page_format=page_format)) > 2
    assert_holds(da.build(tmp_path), IMAGES)
    assert_holds(da.build(sorted(tmp_path.rglob("*.png"))), IMAGES)


def test_a_repack_keeps_the_extras_and_leaves_nine_slices_whole():
    images = {"hero": framed(noise(6, 6), 4, 4, 2, 2), "panel": framed(noise(8, 8), 2, 2, 2, 2)}
    old = da.build(images, trim=False, animations={"blink": ["hero", "panel", "hero"]})
    old.frames["hero"] = old.frames["hero"]._replace(pivot=(0.5, 1.0), duration=80)
    old.frames["panel"] = old.frames["panel"]._replace(borders=(4, 4, 6, 2))

    new = da.build(replace(old, scale=2.0, filter=("Nearest", "Nearest")))
    hero, panel = new.frames.values()
    assert_holds(new, images)
    assert (hero.pivot, hero.duration, hero.size) == ((0.5, 1.0), 80, (6, 6))
    assert (panel.borders, panel.trimmed) == ((4, 4, 6, 2), False)
    assert (new.animations, new.scale, new.filter) == (old.animations, 2.0, ("Nearest", "Nearest"))

    half = da.build(new, scale=0.5)
    assert (half.scale, half.frames["panel"].borders) == (1.0, (2, 2, 3, 1))


def test_atlases_and_files_merge(tmp_path):
    files = da.build(IMAGES, page=(8, 8)).save(tmp_path / "old.json")
    descriptors = [file for file in files if file.suffix == ".json"]
    assert len(descriptors) == 2
    merged = da.build([*descriptors, write(tmp_path / "new", {"c.png": noise(3, 3)})])
    assert set(merged.frames) == {*IMAGES, "c.png"}
    assert np.array_equal(merged.extract("a/water.png"), IMAGES["a/water.png"])


def test_atlases_of_different_scales_do_not_merge():
    with pytest.raises(ValueError, match=r"scale 0\.5"):
        da.build([da.build(IMAGES), da.build({"c": noise(4, 4)}, scale=0.5)])


def test_a_page_that_is_named_as_a_sprite_is_never_left_out_in_silence(tmp_path):
    descriptor, page = da.build({"a": noise(4, 4)}).save(tmp_path / "ui.json")
    sprite = write(tmp_path, {"b.png": noise(5, 5)}) / "b.png"
    with pytest.warns(UserWarning, match="ui.png is left out"):
        assert list(da.build([page, sprite, sprite]).frames) == ["b.png"]
    with pytest.raises(ValueError, match="only pages that dynatlas saved; name their descriptors"):
        da.build(page)
    Image.open(page).save(page)  # Now it is any tool's page.
    assert list(da.build([page, descriptor, sprite]).frames) == ["a", "b.png"]


def test_a_dynamic_atlas_is_a_source():
    live = da.DynamicAtlas((32, 32))
    live.add("a", noise(4, 4))
    assert_holds(da.build(live), {"a": noise(4, 4)})


@pytest.mark.parametrize("mode", ["L", "LA", "La", "I", "P", "PA", "RGBX", "RGBa", "CMYK", "HSV"])
def test_a_grey_is_the_same_in_every_pillow_mode(mode):
    image = Image.new("L", (2, 2), 153).convert({"La": "LA", "RGBa": "RGBA"}.get(mode, "RGB"))
    assert da.build({"a": image.convert(mode)}).extract("a")[0, 0].tolist() == [153, 153, 153, 255]


def test_names_and_flags_may_be_numpy_values():
    images, names = {"a": noise(4, 4), "b": noise(5, 5)}, np.array([["a", "b"]])
    options = {"rotate": np.array(True), "fixed": {"a": (0, np.int64(3), 3, np.False_)}}
    atlas = da.build(images, groups=names, draw_orders=names, **options)
    assert atlas.frames["a"].rect == (3, 3, 4, 4)


@pytest.mark.parametrize(
    "option", [{"animations": ["a"]}, {"names": ["b"]}, {"keep": 3}, {"fixed": [(0, 1, 1, 0)]}]
)
def test_an_option_of_the_wrong_kind_is_named(option):
    with pytest.raises(TypeError, match=next(iter(option))):
        da.build({"a": noise(4, 4)}, **option)


def test_an_unknown_frame_is_named_with_its_likely_spelling():
    atlas = da.build({"ui/ok.png": noise(4, 4)})
    for kind in KeyError, ValueError:
        with pytest.raises(kind, match=r"^there is no frame 'ok'; did you mean 'ui/ok.png'"):
            atlas.extract("ok")


def test_premultiplied_sources_are_not_multiplied_twice():
    old = da.build({"a": noise(9, 9) // 2}, alpha="premultiply")
    for alpha in ("premultiply", "keep", None):
        new = da.build(old, alpha=alpha)
        assert new.premultiplied
        assert np.array_equal(new.extract("a"), old.extract("a"))
    straight = da.build(old, alpha="bleed")
    assert not straight.premultiplied
    assert np.array_equal(da.premultiply(straight.extract("a")), old.extract("a"))


@pytest.mark.filterwarnings("ignore:.*stretched")
def test_every_sample_atlas_repacks(shared):
    paths = find_atlases((shared / "formats/samples").glob("*/*"))
    assert len(paths) >= 17
    for path in paths:
        old, new = da.load(path), da.build(path, alpha="keep", effort="fast", page=(4096, 4096))
        assert_holds(new, {name: old.extract(name) for name in old.frames})
        assert (new.scale, new.premultiplied) == (old.scale, old.premultiplied)
        assert old.animations.items() <= new.animations.items()
        assert [frame[6:] for frame in new.frames.values()] == [f[6:] for f in old.frames.values()]
