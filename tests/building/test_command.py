import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import dynatlas as da
from dynatlas.cli import main
from dynatlas.demo import sample_sprites, write_sprites
from sprites import assert_holds, noise, visible, write

CREATURES = Path("/usr/share/games/supertux2/images/creatures")
COMMAND = [sys.executable, "-m", "dynatlas"]


@pytest.fixture(autouse=True)
def in_a_folder_with_sprites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sprites("sprites")


def cut_out(descriptor):
    """Each sprite of a JSON hash, read with nothing of ours."""
    sheet = json.loads(descriptor.read_text())
    page = Image.open(descriptor.parent / sheet["meta"]["image"])
    for name, entry in sheet["frames"].items():
        x, y, w, h = (entry["frame"][key] for key in "xywh")
        block = page.crop((x, y, x + h, y + w) if entry["rotated"] else (x, y, x + w, y + h))
        image = Image.new("RGBA", (entry["sourceSize"]["w"], entry["sourceSize"]["h"]))
        corner = entry["spriteSourceSize"]["x"], entry["spriteSourceSize"]["y"]
        image.paste(block.rotate(90 * entry["rotated"], expand=True), corner)
        yield name, np.asarray(image)


def assert_written(folder, sources):
    found = {name: image for file in Path(folder).glob("*.json") for name, image in cut_out(file)}
    assert len(found) == len(list(sources.rglob("*.png")))
    for name, image in found.items():
        source = np.asarray(Image.open(sources / name).convert("RGBA"))
        assert np.array_equal(visible(image), visible(source)), name


@pytest.mark.skipif(not CREATURES.is_dir(), reason="needs Debian's supertux-data")
def test_the_creatures_folder(capsys):
    assert main(["pack", str(CREATURES), "-o", "out/creatures.json"]) == 0
    assert "1,242 sprites" in capsys.readouterr().out
    assert_written("out", CREATURES)
    pages = list(Path("out").glob("*.png"))
    assert sum(np.prod(Image.open(page).size) for page in pages) <= 7_660_000
    assert sum(page.stat().st_size for page in pages) <= 7_000_000


def test_options_reach_the_atlas(capsys):
    options = "--page 256x128 --rotate --power-of-two --padding 2 --extrude 2 --effort fast"
    write(Path("sprites"), {"pole.png": noise(9, 200)})
    Path("sprites/ui/panel.png").unlink()
    assert main(["pack", "sprites", "-o", "out/ui.json", *options.split()]) == 0
    assert_written("out", Path("sprites"))
    atlas = da.load("out/ui.json")
    assert atlas.frames["pole.png"].rotated
    assert {side for page in atlas.pages for side in page.shape[:2]} <= {16, 32, 64, 128, 256}
    summary = capsys.readouterr()
    assert f"{len(atlas.frames)} sprites" in summary.out
    assert f"{len(atlas.pages)} pages" in summary.out
    assert f"{atlas.occupancy:.1%} occupancy" in summary.out
    assert str(Path("out/ui.json")) in summary.out
    assert summary.err == ""


@pytest.mark.parametrize(("page", "is_strip"), [("300", False), ("300X300", False), ("300x", True)])
def test_ways_to_spell_a_page(page, is_strip):
    assert main(["pack", "sprites", "-o", "ui.json", "--page", page]) == 0
    pages = da.load("ui.json").pages
    assert max(page.shape[1] for page in pages) <= 300
    assert (len(pages) == 1) == (len(pages[0]) > 300) == is_strip


@pytest.mark.parametrize("output", ["ui.tres", "ui.css"])
def test_it_packs_to_suit_the_format(output, capsys):
    assert main(["pack", "sprites", "-o", output, "--rotate"]) == 0
    assert "none is rotated" in capsys.readouterr().out


def test_convert_in_a_chain_and_keep():
    assert main(["pack", "sprites", "-o", "a/ui.atlas", "--rotate", "--page-format", "webp"]) == 0
    assert main(["pack", "a/ui.atlas", "-o", "b/ui.plist", "-q"]) == 0
    old = da.load("b/ui.plist")
    images = sample_sprites()
    assert_holds(old, {name: images[name] for name in old.frames})
    write(Path("sprites"), {"new.png": noise(40, 40)})
    assert main(["pack", "sprites", "-o", "b/ui.plist", "--keep", "b/ui.plist"]) == 0
    new = da.load("b/ui.plist")
    assert all(new.frames[name].rect == frame.rect for name, frame in old.frames.items())


@pytest.mark.parametrize(
    ("old", "new", "stays"),
    [("a.atlas", "b.plist", True), ("a.json", "b.json", True), ("a.atlas", "b.json", False)],
)
def test_premultiplied_pages_stay_so_unless_the_new_engine_would_not_know(old, new, stays):
    assert main(["pack", "sprites", "-o", old, "--alpha", "premultiply"]) == 0
    assert main(["pack", old, "-o", new]) == main(["pack", old, "-o", "c.css"]) == 0
    assert da.load(new).premultiplied == stays


@pytest.mark.parametrize("arguments", ["", "pak", "pack sprites", "pack s -o a.json --page big"])
def test_a_wrong_command_line_is_one_line(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("--help)")


def test_unpacking_spares_the_original_art(capsys):
    original = Path("sprites/hero/idle.png")
    Image.fromarray(noise(20, 20)).save(original)
    for scale in "1", "0.5":
        assert main(["pack", "sprites", "-o", "ui.json", "--scale", scale]) == 0
        assert main(["unpack", "ui.json", "-o", "unpacked"]) == 0
    assert main(["unpack", "ui.json", "-o", "sprites"]) == main(["demo", "-o", "."]) == 2
    assert capsys.readouterr().err.count("idle.png exists") == 2
    assert da.read_image(original).shape == (20, 20, 4)
    assert main(["unpack", "ui.json", "-o", "sprites", "--overwrite"]) == 0
    assert da.read_image(original).shape == (10, 10, 4)


def test_a_wildcard_may_bring_our_page_but_not_another_tools(capsys):
    write(Path(), {"a.png": noise(5, 5)})
    assert main(["pack", "a.png", "-o", "ui.json"]) == 0
    again = ["pack", "a.png", "ui.png", "-o", "ui.json"]
    for _ in range(2):
        assert main(again) == 0
        assert list(da.load("ui.json").frames) == ["a.png"]
        Image.open("ui.png").save("ui.png", optimize=True)
    Path("ui.json").write_text(Path("ui.json").read_text().replace("dynatlas", "Aseprite"))
    assert main(again) == 2
    assert "ui.png is a source" in capsys.readouterr().err
    assert main(["pack", "ui.json", "ui.png", "-o", "ui.json"]) == 0


def test_a_strategy_from_a_file():
    Path("mine.py").write_text("def leftmost(free, w, h):\n    return free[:, 0]\n")
    assert main(["pack", "sprites", "-o", "out/ui.json", "--strategy", "mine.py:leftmost"]) == 0
    height, width, _ = da.load("out/ui.json").pages[0].shape
    assert height > 4 * width


def test_output_among_the_sprites_harms_none_and_settles():
    def files():
        return {path: path.read_bytes() for path in Path("sprites").rglob("*.*")}

    sources = files()
    assert main(["pack", "sprites", "-o", "sprites/ui/panel.json"]) == 0
    first = files()
    assert main(["pack", "sprites", "-o", "sprites/ui/panel.json"]) == 0
    assert sources.items() < first.items()
    assert files() == first
    (page,) = (path for path in first.keys() - sources if path.suffix == ".png")
    Image.open(page).save(page, optimize=True)
    assert main(["pack", "sprites", "-o", "sprites/ui/panel.json"]) == 0
    assert files() == first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing -o ui.json", "missing: No such file"),
        ("sprites -o ui.docx", "ui.docx"),
        ("sprites -o ui.json --page 64", "does not fit on a 64x64 page"),
        ("sprites -o ui.json --page 256 --max-pages 1", "max_pages"),
        ("sprites -o ui.json --strategy tetris", "tetris"),
        ("sprites -o ui.json --extrude -1", "extrude"),
        ("sprites -o ui.json --keep old.json", "old.json"),
        ("sprites -o ui.css --alpha premultiply", "premultiplied"),
        ("sprites -o sprites/ui/panel.png/ui.json", "panel.png"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(arguments, message, capsys):
    assert main(["pack", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.name for path in Path().iterdir()] == ["sprites"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_shows_progress_and_a_signal_stops_the_search(stop):
    ours, theirs = pty.openpty()
    arguments = ["pack", "sprites", "-o", "ui.json", "--time-limit", "100"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        os.close(theirs)
        assert b"packing [" in os.read(ours, 100)
        child.send_signal(stop)
        assert child.wait(20) == 128 + stop
    os.close(ours)
    assert not Path("ui.json").exists()


def test_packing_png_imports_nothing_heavy():
    arguments = [
        sys.executable,
        "-X",
        "importtime",
        *COMMAND[1:],
        "pack",
        "sprites",
        "-o",
        "a.json",
    ]
    log = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    heavy = {"matplotlib", "xml", "plistlib", "logging"}
    assert "numpy" in imported
    assert not imported & (heavy | {"PIL"} if da.images.png_decoder() != "Pillow" else heavy)


def test_version_names_the_vectors_and_the_decoder(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert f"vectors: {da.vectors()}, PNG decoder: " in capsys.readouterr().out


def test_the_demo_says_where_its_results_are_and_runs_twice(capsys):
    for _ in range(2):
        assert main(["demo"]) == 0
    assert_written("demo", Path("demo/sprites"))
    assert "hero/walk_0.png" in Path("demo/report.html").read_text(encoding="utf-8")
    assert str(Path("demo/report.html")) in capsys.readouterr().out
