"""Which files a save writes, keeps and removes, and which files make up an atlas."""

import numpy as np
import PIL.Image
import pytest

import dynatlas as da
from dynatlas.formats import atlas_files, find_atlases, is_descriptor
from plain_atlas import assert_shows, make_atlas

EXTENSIONS = [".json", ".plist", ".atlas", ".xml", ".tres", ".css"]


def visible_files(folder):
    return {path for path in folder.rglob("[!.]*") if path.is_file()}


def test_pages_are_numbered_after_the_first(tmp_path):
    paths = make_atlas()[0].save(tmp_path / "new/ui.json")
    names = ["ui.json", "ui-1.json", "ui-2.json", "ui.png", "ui-1.png", "ui-2.png"]
    assert [path.name for path in paths] == names
    assert atlas_files(paths[0]) == paths
    assert da.load(paths[2]).frames.keys() == da.load(paths[0]).frames.keys()


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_saving_again_rewrites_nothing(tmp_path, extension):
    atlas, _ = make_atlas(rotations=(0,))
    paths = atlas.save(tmp_path / f"ui{extension}")
    before = [(path.stat().st_ino, path.stat().st_mtime_ns) for path in paths]
    assert atlas.save(tmp_path / f"ui{extension}") == paths
    assert [(path.stat().st_ino, path.stat().st_mtime_ns) for path in paths] == before


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_smaller_atlas_leaves_nothing_stale(tmp_path, extension):
    make_atlas(rotations=(0,))[0].save(tmp_path / f"ui{extension}")
    (tmp_path / "ui-7.png").write_bytes(b"the user's")
    paths = make_atlas(["a"], pages=1)[0].save(tmp_path / f"ui{extension}")
    assert paths[-1].name == "ui.png"
    assert visible_files(tmp_path) == {*paths, tmp_path / "ui-7.png"}


def test_formats_in_one_folder_do_not_spoil_each_other(tmp_path):
    for seed in range(2):
        atlas, sources = make_atlas(seed=seed)
        paths = [atlas.save(tmp_path / name)[0] for name in ("ui.json", "ui.atlas", "ui.plist")]
        for path in paths:
            assert_shows(da.load(path), sources)
    assert atlas_files(paths[1])[1].name == "ui.atlas.png"


def test_a_sprite_or_another_atlas_is_never_overwritten_by_a_page(tmp_path):
    (tmp_path / "hero.png").write_bytes(b"the only copy")
    atlas, sources = make_atlas()
    assert_shows(da.load(atlas.save(tmp_path / "hero.json")[0]), sources)
    assert (tmp_path / "hero.png").read_bytes() == b"the only copy"

    (tmp_path / "hero.xml.png").write_bytes(b"another")
    with pytest.raises(FileExistsError, match=r"hero\.xml\.png"):
        atlas.save(tmp_path / "hero.xml")

    other, other_sources = make_atlas(["other"], pages=1)
    other.save(tmp_path / "level-1.json")
    assert_shows(da.load(atlas.save(tmp_path / "level.json")[0]), sources)
    assert_shows(da.load(tmp_path / "level-1.json"), other_sources)


def test_pages_keep_their_names_when_the_descriptor_is_lost(tmp_path):
    paths = make_atlas()[0].save(tmp_path / "ui.json")
    paths[0].unlink()
    assert make_atlas(seed=1)[0].save(tmp_path / "ui.json") == paths


def test_pages_keep_their_names_after_another_tool_rewrote_them(tmp_path):
    paths = make_atlas()[0].save(tmp_path / "ui.json")
    for page in paths[3:]:
        PIL.Image.fromarray(da.read_image(page)).save(page)
    assert make_atlas(seed=1)[0].save(tmp_path / "ui.json") == paths


def test_atlases_are_told_from_a_games_other_files(tmp_path):
    atlas, _ = make_atlas()
    firsts = [
        atlas.save(tmp_path / f"{e[1:]}{e}")[0] for e in (".atlas", ".json", ".plist", ".xml")
    ]
    others = {
        "package.json": '{"name": "game", "meta": {}}',
        "skeleton.json": '{"bones": [], "animations": {"a": {"frames": [1, 2]}}}',
        "Info.plist": "<plist><dict><key>CFBundleName</key><string>a</string></dict></plist>",
        "layout.xml": "<layout/>",
    }
    for name, text in others.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "folder.atlas").mkdir()
    (broken := tmp_path / "zz.json").write_bytes(firsts[1].read_bytes()[:200])
    assert find_atlases(tmp_path.iterdir()) == [*firsts, broken]
    assert is_descriptor(tmp_path / "json-1.json")


def three_pages():
    return da.build({str(i): np.full((8, 8), i, np.uint8) for i in range(3)}, page=(10, 10))


@pytest.mark.parametrize("extension", [".json", ".plist", ".xml"])
def test_a_save_never_takes_a_page_from_another_atlas(tmp_path, extension):
    three_pages().save(tmp_path / f"level{extension}")
    with pytest.raises(FileExistsError, match=f"level-1{extension} is a page of .*level"):
        three_pages().save(tmp_path / f"level-1{extension}")
    assert len(da.load(tmp_path / f"level{extension}").frames) == 3


def test_converting_a_spine_atlas_spares_its_skeleton(tmp_path):
    (tmp_path / "hero.json").write_text('{\n"skeleton": {"spine": "4.2"}}')
    with pytest.raises(FileExistsError, match="Spine skeleton"):
        three_pages().save(tmp_path / "hero.json")
    assert [path.name for path in tmp_path.iterdir()] == ["hero.json"]


@pytest.mark.parametrize("extension", [".json", ".plist", ".xml"])
def test_no_descriptor_is_left_over_after_an_optimizer_has_rewritten_the_pages(tmp_path, extension):
    path = tmp_path / f"ui{extension}"
    for page in three_pages().save(path)[3:]:
        PIL.Image.open(page).save(page, optimize=True)
    da.build({"a": np.ones((4, 4), np.uint8)}).save(path)
    assert list(tmp_path.glob(f"*{extension}")) == [path]
    assert len(list(tmp_path.glob("*.png"))) == 3  # Two are no longer provably ours.
