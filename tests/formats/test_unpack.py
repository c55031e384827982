"""`unpack` and `dynatlas unpack`."""

import unicodedata
from pathlib import PurePosixPath

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da
from dynatlas.cli import main
from dynatlas.formats import unpack
from dynatlas.formats.names import file_names
from plain_atlas import make_atlas


def pixels(path):
    return np.asarray(PIL.Image.open(path).convert("RGBA"))


@pytest.mark.parametrize("file", ["plist3-sprite/Sprite.plist", "jsonarray-sprite/Sprite.json"])
def test_samples_unpack_to_the_reference_images(shared, tmp_path, capsys, file):
    samples = shared / "formats/samples"
    assert main(["unpack", str(samples / file), "-o", str(tmp_path)]) == 0
    assert capsys.readouterr().out == f"4 sprites in {tmp_path}\n"
    references = sorted((samples / "jsonarray-sprite/unpacked").iterdir())
    for ours, reference in zip(sorted(tmp_path.iterdir()), references, strict=True):
        assert ours.name == reference.name
        np.testing.assert_array_equal(pixels(ours), pixels(reference))


def test_every_name_gets_its_own_file_within_the_folder(tmp_path):
    files = {
        "a.jpg": "a~3.png",
        "A.png": "A.png",
        "a": "a~2.png",
        "../x": "__/x.png",
        "..\\..\\y.png": "__/__/y.png",
        f"{tmp_path}/abs.png": f"{tmp_path.as_posix().lstrip('/').replace(':', '_')}/abs.png",
        "C:\\z.PNG": "C_/z.PNG",
        "<script>": "_script_.png",
        "nul.png": "_nul.png",
        "": "_.png",
        "d.png": "d~2.png",
        "d.png/e": "d.png/e.png",
        "n" * 300: "n" * 200 + ".png",
        "deep/" * 500 + "f": "f.png",
        "按钮/ok 1.png": "按钮/ok 1.png",
    }
    atlas, sources = make_atlas(list(files))
    out = tmp_path / "a/b/out"
    assert unpack(atlas, out) == {name: out / file for name, file in files.items()}
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == len(files)
    for name, file in files.items():
        np.testing.assert_array_equal(pixels(out / file), sources[name])


@given(st.lists(st.lists(st.sampled_from([*"aA./\\~2 é\0", "e\u0301", ".png"])).map("".join)))
def test_file_names_never_clash_or_climb(names):
    paths = file_names(names, ".png")
    assert paths.keys() == set(names)
    files = {PurePosixPath(unicodedata.normalize("NFC", p).lower()) for p in paths.values()}
    assert len(files) == len(paths)
    for file in files:
        assert not file.is_absolute()
        assert not any(part.endswith((".", " ")) for part in file.parts)
        assert not files & set(file.parents)


def test_a_link_does_not_lead_a_sprite_out_of_the_folder(tmp_path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    out.mkdir()
    elsewhere.mkdir()
    (elsewhere / "kept.png").write_bytes(b"kept")
    (out / "ui").symlink_to(elsewhere)
    (out / "b.png").symlink_to(elsewhere / "kept.png")
    with pytest.raises(ValueError, match="link"):
        unpack(make_atlas(["ui/a.png"])[0], out)
    unpack(make_atlas(["b.png"])[0], out)
    assert [path.read_bytes() for path in elsewhere.iterdir()] == [b"kept"]


def test_a_frame_does_not_replace_its_own_page(tmp_path, capsys):
    path, page = make_atlas(["ui.png"], pages=1)[0].save(tmp_path / "ui.json")
    before = page.read_bytes()
    assert main(["unpack", str(path), "-o", str(tmp_path)]) == 0
    assert "'ui.png' is written as ui~2.png" in capsys.readouterr().out
    assert page.read_bytes() == before


def test_premultiplied_pages_give_straight_sprites(tmp_path):
    frames = {"a": da.Frame(0, (0, 0, 1, 1), 0, (0, 0), (1, 1), (1, 1))}
    atlas = da.Atlas([np.array([[[51, 0, 17, 51]]], np.uint8)], frames, premultiplied=True)
    assert pixels(unpack(atlas, tmp_path)["a"]).tolist() == [[[255, 0, 85, 51]]]


def test_the_command_has_a_default_folder_and_one_line_errors(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    make_atlas()[0].save("out/ui.xml")
    assert main(["unpack", "out/ui.xml"]) == 0
    assert (tmp_path / "ui-unpacked/ui/a b.png").is_file()
    (tmp_path / "out/ui-2.png").unlink()
    assert main(["unpack", "out/ui.xml", "-o", "second"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "ui-2.png is missing" in line
    assert not (tmp_path / "second").exists()
