from dataclasses import replace

import numpy as np
import pytest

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


def test_premultiplied_sources_are_not_multiplied_twice():
    old = da.build({"a": noise(9, 9) // 2}, alpha="premultiply")
    for alpha in ("premultiply", "keep"):
        new = da.build(old, alpha=alpha)
        assert new.premultiplied
        assert np.array_equal(new.extract("a"), old.extract("a"))
    straight = da.build(old)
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
