import json
import shlex

import pytest
from PIL import Image

import dynatlas as da
from dynatlas.cli import main
from dynatlas.demo import sample_sprites
from made_atlases import wasteful


@pytest.fixture(autouse=True)
def in_a_folder_with_an_atlas(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wasteful().save("my art/ui.json")


def test_the_table_and_the_command_that_it_suggests(capsys):
    assert main(["analyze", "my art/ui.json"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "ui.json: 3 frames on 1 page, 7.3% occupied, 16.0 KiB on the GPU"
    assert " ".join(lines[3].split()) == "0 64x64 3 2.8% 2.1% 2.4% 3.2% 0.0% 89.5% 52x52 26%"
    assert "  ui.json: frame 'copy': its 10x10 texels repeat 'red'" in lines

    assert main(shlex.split(lines[-1].removeprefix("To repack it: dynatlas"))) == 0
    promised = da.analyze("my art/ui.json").repacks[0].page_sizes
    assert [page.shape[1::-1] for page in da.load("repacked/ui.json").pages] == promised


def test_json_is_all_that_is_printed(capsys, tmp_path):
    assert main(["analyze", "my art", "--json", "--html", "o/r.html", "--picture", "o/r.PNG"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert data["total"]["duplicate"] == data["pages"][0]["duplicate"] == 100
    assert data["saving"] == 4096 - data["repacks"][0]["area"]
    assert ("duplicate", "copy", "red") in [
        (f["kind"], f["frame"], f["other"]) for f in data["findings"]
    ]
    assert (tmp_path / "o/r.html").read_text().startswith("<!doctype html>")
    with Image.open("o/r.PNG") as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("least", "code"), [("0.07", 0), ("7%", 0), ("0.5%", 0), ("0.08", 1), ("8", 1)]
)
def test_the_occupancy_gate(capsys, least, code):
    assert main(["analyze", "my art/ui.json", "--no-repack", "--min-occupancy", least]) == code
    assert ("occupancy is 7.32%, below 8.00%" in capsys.readouterr().err) == bool(code)


@pytest.mark.parametrize("least", ["nan", "-1", "101", "most"])
def test_a_gate_that_makes_no_sense_is_refused(capsys, least):
    with pytest.raises(SystemExit, match="2"):
        main(["analyze", "my art/ui.json", "--min-occupancy", least])
    assert "expected a share" in capsys.readouterr().err


@pytest.mark.parametrize("output", [["--picture", "my art/ui.png"], ["--html", "my art/ui.json"]])
def test_a_report_never_replaces_the_atlas(capsys, output):
    assert main(["analyze", "my art", *output]) == 2
    assert "is part of ui.json" in capsys.readouterr().err
    assert da.load("my art/ui.json").pages[0].tobytes() == wasteful().pages[0].tobytes()


def test_a_folder_counts_each_atlas_once_and_skips_other_files(tmp_path):
    sprites = {name: wasteful().extract(name) for name in ("red", "loose")}
    da.build(sprites, page=(12, 12)).save("my art/deep/two.json")
    (tmp_path / "my art/package.json").write_text('{"name": "game"}')
    report = da.analyze("my art")
    assert [page.file for page in report.pages] == ["deep/two.json"] * 2 + ["ui.json"]
    assert "ui.json: saves" in str(report)


def test_a_broken_atlas_in_a_folder_fails_after_the_others_are_reported(capsys):
    wasteful().save("my art/broken.json")[1].unlink()
    assert main(["analyze", "my art"]) == 2
    out, err = capsys.readouterr()
    assert "3 frames on 1 page" in out
    assert err.startswith("dynatlas: broken.json: its page my art/broken.png is missing")


@pytest.mark.parametrize("text", [None, "", '{"frames": {"hero": {"frame": {"x": 1}}}}'])
def test_a_descriptor_that_cannot_be_read_is_one_line(capsys, tmp_path, text):
    if text is not None:
        (tmp_path / "bad.json").write_text(text)
    assert main(["analyze", "bad.json", "--html", "r.html"]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), (tmp_path / "r.html").exists()) == ("", 1, False)
    assert "bad.json" in err


def test_the_advised_repack_keeps_the_format_and_the_mip_levels(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    da.build(sample_sprites(), mip_levels=2, page=(1024, 1024), shrink=False).save(
        "ui.json", "phaser"
    )
    assert main(["analyze", "ui.json", "--mip-levels", "2"]) == 0
    assert main(capsys.readouterr().out.partition("To repack it: dynatlas")[2].split()) == 0
    assert da.analyze("repacked/ui.json", repack=False).first_bleeding_level > 2
    assert "textures" in json.loads((tmp_path / "repacked/ui.json").read_text())
