"""Reading and writing descriptors of 50,000 frames, beside the bare library on the same file.

`da.load` and `Atlas.save` are timed whole, with their files. The page is tiny and the frames
overlap on it, so that the time is the descriptor's and not the image codec's.
"""

import json
import plistlib
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from xml.etree import ElementTree

import numpy as np

import dynatlas as da
from dynatlas.formats import FORMATS
from timing import best_time, duration, print_table

FRAMES = 50_000
BARE = {
    ".json": ("json", json.loads, lambda document: json.dumps(document).encode()),
    ".plist": ("plistlib", plistlib.loads, plistlib.dumps),
    ".xml": ("ElementTree", ElementTree.fromstring, ElementTree.tostring),
}


def make_atlas(rotation: int) -> da.Atlas:
    """Most frames are trimmed, a third are rotated, and each is in an animation of ten."""
    numbers = np.random.default_rng(0).integers(0, 60, (FRAMES, 6)).tolist()
    frames, animations = {}, {}
    for at, (x, y, width, height, left, top) in enumerate(numbers):
        name = f"creatures/kind{at // 10}/walk_{at % 10}.png"
        rect = x, y, width + 1, height + 1
        frames[name] = da.Frame(
            0, rect, rotation * (at % 3 == 0), (left, top), (120, 120), (120, 120)
        )
        animations.setdefault(name.rpartition("_")[0], []).append(name)
    return da.Atlas([np.zeros((120, 120, 4), np.uint8)], frames, animations)


def measure(format: str, folder: str) -> Iterator[str]:
    row = FORMATS[format]
    atlas = make_atlas(row.rotation)

    def fresh_path() -> Path:
        return Path(mkdtemp(dir=folder), f"atlas{row.extension}")

    path = atlas.save(fresh_path(), format)[0]
    read = best_time(lambda: da.load(path), 0.6)
    write = best_time(lambda: atlas.save(fresh_path(), format), 0.6)
    yield from (format, f"{path.stat().st_size / 1e6:.1f} MB")
    if row.extension not in BARE:
        yield from ("none", duration(read), "", duration(write), "")
        return
    library, parse, serialize = BARE[row.extension]
    bare_read = best_time(lambda: parse(path.read_bytes()), 0.6)
    document = parse(path.read_bytes())
    bare_write = best_time(lambda: fresh_path().write_bytes(serialize(document)), 0.6)
    yield from (library, duration(read), f"{read / bare_read:.2f}x")
    yield from (duration(write), f"{write / bare_write:.2f}x")


def main() -> None:
    formats = sys.argv[1:] or ["json-hash", "json-array", "phaser", "plist", "starling", "spine"]
    with TemporaryDirectory() as folder:
        print_table(
            ["Format", "File", "Bare library", "`da.load`", "to bare", "`save`", "to bare"],
            (list(measure(format, folder)) for format in formats),
        )


if __name__ == "__main__":
    main()
