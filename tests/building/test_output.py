import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import dynatlas as da
from dynatlas.output import write_files
from sprites import noise, write


def atlas_of(pages, seed=0):
    return da.build({f"{n}": noise(30, 30, seed + n) for n in range(pages)}, page=(32, 32))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_unchanged_files_are_not_rewritten(tmp_path):
    files = atlas_of(2).save(tmp_path / "ui.json")
    assert set(files) == set(tmp_path.iterdir())
    for file in files:
        os.utime(file, (1, 1))
        file.chmod(0o640)
    changed = atlas_of(2)
    changed.pages[1][5, 5] ^= 1
    assert changed.save(tmp_path / "ui.json") == files
    assert [file.name for file in files if file.stat().st_mtime != 1] == ["ui-1.png"]
    assert {file.stat().st_mode & 0o777 for file in files} == {0o640}


@pytest.mark.parametrize("page_format", ["png", "webp"])
@pytest.mark.parametrize("name", ["ui.json", "ui.atlas", "ui.plist", "ui.css", "图 集.v2.xml"])
def test_stale_pages_go(tmp_path, name, page_format):
    atlas_of(4).save(tmp_path / name, page_format=page_format)
    assert set(atlas_of(2).save(tmp_path / name)) == set(tmp_path.iterdir())


def test_files_of_others_stay(tmp_path):
    atlas_of(3).save(tmp_path / "ui.json")
    write(tmp_path, {"ui-2.png": noise(3, 3), "ui-3.png": noise(3, 3)})
    shutil.copy(tmp_path / "ui-1.png", tmp_path / "ui-4.png")
    atlas_of(1).save(tmp_path / "ui-5.json")
    atlas_of(1).save(tmp_path / "ui.json")
    pages = {path.name for path in tmp_path.glob("*.png")}
    assert pages == {"ui.png", "ui-2.png", "ui-3.png", "ui-4.png", "ui-5.png"}


def test_an_unwritable_place_is_named_and_nothing_changes(tmp_path):
    write_files({tmp_path / "a": b"old"})
    (tmp_path / "folder").mkdir()
    for blocked in (tmp_path / "a/b", tmp_path / "folder"):
        with pytest.raises(OSError, match=blocked.name + "'"):
            write_files({tmp_path / "a": b"new", blocked: b"new"})
        assert contents(tmp_path) == {"a": b"old"}


def save_in_child(path, prelude):
    script = f"""
import os, pathlib, resource, signal, numpy, dynatlas
atlas = dynatlas.build({{"a": numpy.random.default_rng(0).integers(0, 255, (99, 99, 4), "u1")}})
{prelude}
atlas.save({str(path)!r})"""
    return subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)


def test_a_full_disk_leaves_the_old_atlas(tmp_path):
    atlas_of(2).save(tmp_path / "ui.json")
    before = contents(tmp_path)
    child = save_in_child(
        tmp_path / "ui.json", "resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"
    )
    assert "File too large" in child.stderr
    assert "ui.png" in child.stderr
    assert contents(tmp_path) == before


def test_a_kill_in_the_middle_of_a_write_leaves_the_old_atlas(tmp_path):
    atlas_of(2).save(tmp_path / "ui.json")
    before = contents(tmp_path)
    prelude = """
write = pathlib.Path.write_bytes
pathlib.Path.write_bytes = lambda path, data: (write(path, data[:99]), os.kill(os.getpid(), 9))"""
    assert save_in_child(tmp_path / "ui.json", prelude).returncode == -signal.SIGKILL
    assert {name: data for name, data in contents(tmp_path).items() if name[0] != "."} == before


@pytest.mark.parametrize(("step", "expected"), [("write_bytes", b"old"), ("replace", b"new")])
def test_ctrl_c_leaves_all_old_or_all_new(tmp_path, monkeypatch, step, expected):
    paths = [tmp_path / name for name in "abc"]
    write_files(dict.fromkeys(paths, b"old"))
    original, calls = getattr(Path, step), []

    def interrupted(*arguments):
        calls.append(original(*arguments))
        if len(calls) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, step, interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files(dict.fromkeys(paths, b"new"))
    assert contents(tmp_path) == dict.fromkeys("abc", expected)
