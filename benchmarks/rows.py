"""The rows of everything.py: a label, the work on a `Workload`, and the name of a yardstick."""

import json
import subprocess
import sys
from functools import partial

import numpy as np
from PIL import Image

import building
import dynatlas as da
import strips
from allocator import ALLOCATORS
from dynatlas import batching, cocos, datasets, formats, lab, uv
from dynatlas.images import encode_image
from lab import bottom_left
from pixels import pillow_png
from timing import best_time

RECORDS = {
    *("Frame", "Layout", "PackError", "StrategyError", "packing.AnyStrategy"),
    *("analysis.Finding", "analysis.Repack", "analysis.Usage", "uv.Mesh"),
    *("batching.Break", "batching.DrawCalls", "batching.Shader", "formats.Fault", "formats.Format"),
    *("cocos.Page", "cocos.Placement", "cocos.Refusal"),
    *("dynamic.AtlasFullError", "dynamic.StaleHandleError", "dynamic.Move"),
    *("dynamic.Slot", "dynamic.Slots", "simulation.Outcome"),
    *("lab.CompiledScore", "lab.Packer", "lab.Strategy"),
}
"""Public classes that only hold results or settings, so that there is nothing to time."""


class Seconds(float):
    """The result of work that times itself."""


def python(*words):
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    return Seconds(best_time(lambda: run([sys.executable, *map(str, words)]), 0.3))


def command(*words):
    return python("-m", "dynatlas", *words)


def first_use(statement, setup="import numpy"):
    """In a new process, whose start is left out."""
    timer = f"import timeit; print(timeit.timeit({statement!r}, {setup!r}, number=1))"
    runs = (subprocess.check_output([sys.executable, "-c", timer]) for _ in range(2))
    return Seconds(min(map(float, runs)))


def each(function):
    return lambda w: [function(image) is None for image in w.images]


def pillow_doubled(image):
    return Image.fromarray(image).resize(twice(image.shape[1::-1]), Image.Resampling.BILINEAR)


def twice(size):
    return 2 * size[0], 2 * size[1]


def draw_doubled(w):
    for frame in w.atlas.frames.values():
        uv.draw(w.atlas.pages[frame.page], frame.uv, twice(frame.source_size))


def draw_in_tens(w):
    names = list(w.sprites)
    for first in range(0, w.count, 10):
        lab.draw_filtered(w.atlas, names[first : first + 10], zoom=2)


def replay(name):
    return lambda w: ALLOCATORS[name]().replay(w.churn[name])


def fill_and_empty(name):
    return lambda w: ALLOCATORS[name]().replay(w.fill_and_empty)


def live_compaction(w):
    live = w.fill_live()
    for name in list(w.sprites)[::2]:
        live.remove(name)
    live.compact()
    live.take_dirty()


def cocos_frames(w):
    manager = cocos.DynamicAtlasManager(max_atlas_count=64)
    for image in w.images:
        manager.insert(cocos.SpriteFrame(cocos.Texture(image)))


def cocos_scene(w):
    manager = cocos.DynamicAtlasManager(max_atlas_count=64)
    for number, size in enumerate(w.size_list):
        texture = cocos.Texture(size=size)
        label = cocos.Label(str(number), "char")
        manager.show(cocos.Sprite(cocos.SpriteFrame(texture)), cocos.Skeleton(texture), label)


def ten_frames(w):
    play = da.simulation.Simulation(max_atlas_count=64)
    for _ in range(10):
        for name, size in zip(w.sprites, w.size_list, strict=True):
            play.add(name, size)
        play.next_frame()


def letters(w):
    atlas = cocos.LetterAtlas()
    return [atlas.insert(key, *size) for key, size in enumerate(w.size_list)]


def fill_properties(w):
    props = da.PropertyAtlas({"tint": 4, "glow": 1})
    ids = props.add_many(w.items, glow=0.5)
    props.get(props.decode(props.colors(ids)), "glow")
    props.remove(ids)


UV_TASKS = {
    "`uv.quads`": "`quads`",
    "`uv.nine_slice`": "`nine_slice`",
    "`uv.to_atlas`": "`to_atlas`",
    "`uv.mesh`": "`mesh`",
    "`PropertyAtlas`: set 5 floats": "`set`, 4 + 1 floats, ids shuffled",
    "`PropertyAtlas`: set 1 float": "`set`, 1 float, ids shuffled",
}

# What follows a colon only tells yardsticks apart.
YARDSTICKS = {
    "import numpy": lambda w: first_use("import numpy", "pass"),
    "Python with NumPy": lambda w: python("-c", "import numpy"),
    "free-tex-packer": lambda w: Seconds(building.run("free-tex-packer-core", w.folder).seconds),
    "stb_rect_pack": lambda w: Seconds(strips.stb(w.sizes).seconds),
    "etagere": replay("etagere"),
    "etagere: emptying": fill_and_empty("etagere"),
    "guillotiere": replay("guillotiere"),
    "guillotiere: emptying": fill_and_empty("guillotiere"),
    "sprite copy": each(np.ndarray.copy),
    "Pillow decoding": lambda w: [Image.open(file).convert("RGBA").size for file in w.files],
    "Pillow encoding": lambda w: [pillow_png(image, 1) for image in w.images],
    "Pillow halving": lambda w: [Image.fromarray(page).reduce(2).size for page in w.atlas.pages],
    "Pillow resizing": each(pillow_doubled),
    "page decoding": lambda w: [da.read_image(page) for page in w.saved_as(".png")],
    "page encoding": lambda w: [encode_image(page) for page in w.atlas.pages],
    "json.loads": lambda w: [json.loads(file.read_bytes()) for file in w.saved_as(".json")],
    "Python loop": lambda w: {key: [*size] for key, size in enumerate(w.size_list)},
    "NumPy sort": lambda w: np.argsort(w.picks, kind="stable"),
    "NumPy gather": lambda w: w.points[w.picks],
    "NumPy random": lambda w: np.random.default_rng(0).integers(8, 64, (w.count, 2)),
    "empty call": lambda w: None,
    **{f"NumPy: {task}": lambda w, task=task: w.uv[task][1]() for task in UV_TASKS.values()},
}

# One row to a line reads better than the formatter's five.
# fmt: off
PARTS = {
    "start": [
        ("`import dynatlas`", lambda w: first_use("import dynatlas"), "import numpy"),
        ("The same, and a first `pack`, fast",
         lambda w: first_use(f"import dynatlas; dynatlas.pack({w.size_list}, effort='fast')"),
         "import numpy"),
        ("The same, and a first `build`",
         lambda w: first_use(f"import dynatlas; dynatlas.build({str(w.folder)!r})"),
         "import numpy"),
    ],
    "packing": [
        ("`pack`, fast", lambda w: da.pack(w.sizes, w.strip, effort="fast"), "stb_rect_pack"),
        ("`pack`, fast, a list onto pages", lambda w: da.pack(w.size_list, effort="fast"),
         "stb_rect_pack"),
        ("`pack`, good", lambda w: da.pack(w.sizes, w.strip), "stb_rect_pack"),
        *((f"`pack`, {name}", lambda w, name=name: da.pack(w.sizes, w.strip, name), "stb_rect_pack")
          for name in ("maxrects-bl", "maxrects-bssf", "skyline", "guillotine", "shelf")),
        ("`pack`, a Python score", lambda w: da.pack(w.sizes, w.strip, bottom_left),
         "stb_rect_pack"),
        ("`pack`, draw orders", lambda w: da.pack(w.sizes, (512, 512), draw_orders=w.screens),
         "stb_rect_pack"),
        ("`validate`", lambda w: da.validate(w.layout, w.sizes), "stb_rect_pack"),
    ],
    "images": [
        ("`read_image`", lambda w: [da.read_image(file).size for file in w.files],
         "Pillow decoding"),
        *((f"`{name}`", each(getattr(da, name)), "sprite copy")
          for name in ("trim", "extrude", "premultiply", "bleed")),
        ("`build`, fast, from arrays", lambda w: da.build(w.sprites, effort="fast"),
         "sprite copy"),
        ("`build`, from files", lambda w: da.build(w.folder), "Pillow decoding"),
    ],
    "formats": [
        ("`Atlas`: save", lambda w: w.atlas.save(w.fresh("a.json")), "page encoding"),
        ("`Atlas`: extract", lambda w: [w.atlas.extract(name).size for name in w.sprites],
         "sprite copy"),
        ("`load`", lambda w: da.load(w.saved[0]), "page decoding"),
        ("`formats.examine`", lambda w: formats.examine(w.saved[0]), "page decoding"),
        ("`unpack`", lambda w: da.unpack(w.atlas, w.fresh()), "Pillow encoding"),
        ("`formats.atlas_files`", lambda w: formats.atlas_files(w.saved[0]), "json.loads"),
        ("`formats.find_atlases`", lambda w: formats.find_atlases(w.saved), "json.loads"),
        ("`formats.is_descriptor`", lambda w: formats.is_descriptor(w.saved[0]), "json.loads"),
    ],
    "dynamic": [
        ("`Allocator`: churn, shelf", replay("shelf"), "etagere"),
        ("`Allocator`: churn, maxrects", replay("maxrects"), "guillotiere"),
        ("`Allocator`: fill and empty, shelf", fill_and_empty("shelf"), "etagere: emptying"),
        ("`Allocator`: fill and empty, maxrects", fill_and_empty("maxrects"),
         "guillotiere: emptying"),
        ("`DynamicAtlas`: add", lambda w: w.fill_live(), "sprite copy"),
        ("`DynamicAtlas`: add, remove, compact", live_compaction, "sprite copy"),
        ("`dynamic.Handle`: get, page and UVs",
         lambda w: [(each.page, each.uv) for each in map(w.live.get, w.sprites)], "Python loop"),
        ("`cocos.DynamicAtlasManager`, `cocos.SpriteFrame`, `cocos.Texture`", cocos_frames,
         "sprite copy"),
        ("`cocos.Sprite`, `cocos.Skeleton`, `cocos.Label`", cocos_scene, "Python loop"),
        ("`cocos.LetterAtlas`", letters, "Python loop"),
        ("`simulate`", lambda w: da.simulate(w.folder), "Pillow decoding"),
        ("`simulation.Simulation`: ten frames", ten_frames, "Python loop"),
    ],
    "drawing": [
        *((label, lambda w, task=task: w.uv[task][0](), f"NumPy: {task}")
          for label, task in UV_TASKS.items()),
        ("`PropertyAtlas`: add, colours, get, remove", fill_properties, "NumPy gather"),
        ("`uv.from_atlas`", lambda w: uv.from_atlas(w.points, w.frames), "NumPy gather"),
        ("`uv.sample`", lambda w: uv.sample(w.atlas.pages[0], w.points), "NumPy gather"),
        ("`uv.Frames`", lambda w: uv.Frames.of(w.atlas.frames), "Python loop"),
        ("`uv.mipmaps`", lambda w: [uv.mipmaps(page) for page in w.atlas.pages], "Pillow halving"),
        ("`uv.draw`", draw_doubled, "Pillow resizing"),
        ("`draw_calls`", lambda w: da.draw_calls(w.picks, atlas=w.layout), "NumPy sort"),
        ("`batching.RoundAvatars`", lambda w: batching.RoundAvatars(w.atlas.frames), "Python loop"),
        ("`batching.PublishedAvatars`", lambda w: batching.PublishedAvatars(w.atlas.frames),
         "Python loop"),
        ("`batching.encode_published`, `batching.decode_published`",
         lambda w: batching.decode_published(batching.encode_published(w.frames)[0], (2048, 2048)),
         "NumPy gather"),
    ],
    "analysis": [
        ("`analyze`, a layout", lambda w: da.analyze(w.layout, repack=False), "stb_rect_pack"),
        ("`analyze`, an atlas", lambda w: da.analyze(w.atlas, repack=False), "page decoding"),
        ("`analyze`, with a repack", lambda w: da.analyze(w.atlas), "page decoding"),
        ("`Report`: text and data", lambda w: (str(w.report), w.report.to_dict()), "json.loads"),
        ("`Report`: HTML", lambda w: w.report.to_html(), "page encoding"),
        ("`Report`: picture", lambda w: w.report.picture(), "page decoding"),
        ("`Atlas`: picture", lambda w: w.atlas.picture(), "page decoding"),
        ("`Layout`: picture", lambda w: w.layout.picture(), "page decoding"),
    ],
    "lab": [
        ("`compare`, fast", lambda w: da.compare(w.sizes, effort="fast"), "stb_rect_pack"),
        ("`lab.Comparison`", lambda w: str(w.comparison.overall()), "Python loop"),
        ("`lab.steps`, `lab.Steps`, `lab.Step`", lambda w: lab.steps(w.sizes)[-1], "stb_rect_pack"),
        ("`lab.load_sizes`", lambda w: lab.load_sizes(w.folder), "Pillow decoding"),
        ("`lab.seam_errors`", lambda w: lab.seam_errors(w.atlas, w.sprites), "Pillow resizing"),
        ("`lab.draw_filtered`", draw_in_tens, "Pillow resizing"),
        *((f"`datasets.{name}`", lambda w, name=name: getattr(datasets, name)(w.count),
           "NumPy random") for name in ("uniform", "lognormal", "cut", "cut_layout")),
        ("`datasets.sample`", lambda w: datasets.sample(w.count, w.sizes), "NumPy random"),
        ("`datasets.play`", lambda w: list(datasets.play(w.count, w.sizes)), "Python loop"),
        ("`datasets.screens`", lambda w: datasets.screens(w.count, 5000), "Python loop"),
        ("`datasets.load`", lambda w: datasets.load("tango"), "empty call"),
        ("`datasets.names`, `datasets.credit`, `lab.color`, `lab.load_strategy`, "
         "`formats.format_for`, `vectors`, `set_vectors`",
         lambda w: (datasets.credit(datasets.names()[0]), lab.color("auto"),
                    lab.load_strategy("auto"), formats.format_for("a.json"),
                    da.set_vectors(da.vectors() != "off")), "empty call"),
    ],
    "commands": [
        ("`dynatlas pack`", lambda w: Seconds(building.best_run("dynatlas", w.folder, 0.4).seconds),
         "free-tex-packer"),
        ("`dynatlas unpack`", lambda w: command("unpack", w.saved[0], "-o", w.fresh()),
         "Python with NumPy"),
        ("`dynatlas analyze`", lambda w: command("analyze", w.saved[0]), "Python with NumPy"),
        ("`dynatlas compare`", lambda w: command("compare", w.folder), "Python with NumPy"),
        ("`dynatlas simulate`", lambda w: command("simulate", w.folder), "Python with NumPy"),
        ("`dynatlas demo`", lambda w: command("demo", "-o", w.fresh()), "Python with NumPy"),
    ],
}
# fmt: on
