import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image

import dynatlas as da
from dynatlas.cli import main
from dynatlas.cocos import Refusal
from dynatlas.simulation import Simulation


def both(simulation, *fields):
    """The fields of Cocos' outcome, and of DynamicAtlas'."""
    return [tuple(getattr(each, name) for name in fields) for each in simulation.outcomes.values()]


def test_sizes_that_waste_cocos_rows_fit_one_page():
    simulation = da.simulate([(10, 58), (48, 10), (48, 10), (48, 10), (61, 1)], 64, 60)
    assert both(simulation, "pages", "memory", "held") == [(2, 32768, 4), (1, 16384, 4)]
    assert both(simulation, "occupancy") == [(2020 / 8192,), (2020 / 4096,)]
    assert both(simulation, "draw_calls") == [(3,), (2,)]
    assert simulation.to_dict()["draw_calls_before"] == 5
    assert list(simulation.refusals.values()) == [{"#4": Refusal.TOO_LARGE}] * 2


def test_a_reopened_label_fills_cocos_and_costs_nothing_here():
    simulation = Simulation(64, 16, 1)
    for _ in range(7):
        simulation.label("OK", (28, 18))
        simulation.next_frame()
        simulation.remove("OK")
    cocos, live = simulation.history[::2], simulation.history[1::2]
    assert [row["duplicates"] for row in cocos] == [0, 1, 2, 3, 4, 5, 5]
    assert [row["dead"] for row in cocos] == [0, 1, 2, 3, 4, 5, 6]
    assert [row["fragmentation"] for row in cocos[::6]] == [pytest.approx(1 - 2604 / 3496), 1]
    assert {(row["occupancy"], row["refused"]) for row in live} == {(504 / 4096, 0)}
    assert simulation.refusals == {"Cocos": {"OK": Refusal.NO_PAGE}, "DynamicAtlas": {}}


def test_a_reloaded_image_takes_new_space_until_the_scene_changes():
    reload = [("remove", "b"), ("add", "b", (8, 8))]
    simulation = da.simulate([("add", "a", (8, 8)), ("add", "b", (8, 8)), *reload, *reload], 64)
    assert both(simulation, "held", "dead", "duplicates") == [(2, 2, 2), (2, 0, 0)]
    simulation.add("b", (9, 9))
    assert both(simulation, "held", "dead", "duplicates") == [(2, 3, 2), (2, 0, 0)]
    simulation.change_scene()
    assert both(simulation, "pages", "held", "dead") == [(0, 0, 0)] * 2


def test_an_evicted_image_comes_back_when_it_is_used():
    events = [("add", "a", (60, 60)), ("frame",), ("add", "b", (60, 60)), ("frame",), ("use", "a")]
    simulation = da.simulate(events, 64, 64, 1)
    assert (list(simulation.live), both(simulation, "evicted")) == (["a"], [(0,), (2,)])
    simulation.use("b")
    assert "same frame" in simulation.refusals["DynamicAtlas"]["b"]


def test_compaction_gives_a_page_back():
    simulation = da.simulate({"a": (60, 60), "b": (20, 20)}, 64, compact=500)
    simulation.remove("a")
    simulation.next_frame()
    assert both(simulation, "pages", "moved")[1] == (1, 484)


def test_scattered_images_are_gathered_before_one_is_refused():
    simulation = da.simulate({str(i): (14, 14) for i in range(16)}, 64, 64, 1)
    for name, handle in simulation.live.handles().items():
        if (handle.x // 16 + handle.y // 16) % 2:
            simulation.remove(name)
    simulation.add("large", (30, 30))
    assert simulation.refusals["DynamicAtlas"] == {}
    assert simulation.outcomes["DynamicAtlas"].moved > 0


def test_sources_are_those_of_build(tmp_path):
    files = {name: tmp_path / name for name in ("a.png", "b.png")}
    for side, file in enumerate(files.values(), 5):
        Image.new("RGBA", (side, side), "red").save(file)
    atlas = da.build(tmp_path)
    descriptor, page = atlas.save(tmp_path / "ui.json")
    for source in tmp_path, atlas, descriptor, files, files.values(), map(str, files.values()):
        assert list(da.simulate(source, 64).live) == list(files)
    assert len(da.simulate("pingus-40").live) == 40
    before = page.read_bytes()
    assert main(["simulate", str(descriptor), "--picture", str(page)]) == 2
    assert page.read_bytes() == before


def test_a_simulation_can_be_pickled_and_played_on():
    simulation = da.simulate(da.datasets.load("pingus-40"), 512)
    copy = pickle.loads(pickle.dumps(simulation))
    assert str(copy) == str(simulation)
    copy.remove("#0")
    assert len(copy.live) == len(simulation.live) - 1


def test_the_command_on_a_folder(tmp_path, capsys):
    for name, size in [("a.png", (20, 10)), ("twin.PNG", (20, 10)), ("sky.png", (600, 4))]:
        Image.new("RGBA", size, "red").save(tmp_path / name)
    assert main(["simulate", str(tmp_path), "--picture", str(tmp_path / ".pages.png")]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[0] == "3 images; 3 draw calls without an atlas"
    assert {"Duplicate copies 1 0", "Memory 16.0 MiB 16.0 MiB", "Images held 2 2"} <= set(lines)
    assert lines[-2:] == [f"Both refused 1 image: {Refusal.TOO_LARGE}", "sky.png"]
    with Image.open(tmp_path / ".pages.png") as picture:
        assert (np.asarray(picture) == (255, 0, 0)).all(axis=2).any()


def test_the_command_on_a_trace(tmp_path, capsys):
    (tmp_path / "play.txt").write_text("add a 9 9\nadd b 9 9\nframe\nremove b\nuse a\nframe\n")
    assert main(["simulate", str(tmp_path / "play.txt"), "--json", "--texture-size", "32"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["images"], result["frames"], result["draw_calls_before"]) == (1, 2, 1.5)
    assert [result["atlases"]["Cocos"][key] for key in ("dead", "memory")] == [1, 4096]


@pytest.mark.parametrize("source", [[], [(8, 8)], [(900, 900)]])
def test_sizes_alone_can_be_drawn(source):
    with Image.open(io.BytesIO(da.simulate(source)._repr_png_())) as picture:
        assert 0 < picture.width <= 800


@pytest.mark.parametrize(
    ("text", "words"),
    [(None, "found no images"), ("add a 1 1\n\nremove b\n", "line 3: 'b' is not loaded")],
)
def test_the_command_names_bad_input(tmp_path, capsys, text, words):
    if text:
        (tmp_path / "play.txt").write_text(text)
    assert main(["simulate", str(tmp_path / "play.txt" if text else tmp_path)]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ([(1, 1), (0, 1)], r"source\[1\].*from 1"),
        ([(1, 2, 3)], "2 whole numbers"),
        ([("jump",)], "jump"),
        ([("add", "a")], "needs a name and an image"),
        (5, "source must be"),
    ],
)
def test_bad_sources_are_named(source, words):
    with pytest.raises((ValueError, TypeError), match=words):
        da.simulate(source)
