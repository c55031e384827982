"""The strip task, for dynatlas and its peers. Every layout is validated.

Each size grows by 2, the width is the square root of the total area, and nothing is rotated.
"""

import ctypes
import json
import math
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import dynatlas as da
from timing import best_time

PEERS = Path(__file__).with_name("peers")
RECORDED = json.loads(Path(__file__).with_name("peers.json").read_text())
TIMEOUT = 30
# packingsolver needs Python 3.12 or later.
COMMANDS = {
    "potpack": ["node", PEERS / "strip_packers.mjs"],
    "maxrects-packer": ["node", PEERS / "strip_packers.mjs"],
    "rectpack": [sys.executable, PEERS / "strip_packers.py"],
    "rectangle-packer": [sys.executable, PEERS / "strip_packers.py"],
    "packingsolver": [
        os.getenv("PACKINGSOLVER_PYTHON", sys.executable),
        PEERS / "strip_packers.py",
    ],
}


class Result(NamedTuple):
    waste: float
    """In percent."""
    seconds: float


def task(name):
    return da.datasets.load(name) + 2


def width_for(sizes):
    return max(math.ceil(math.sqrt(sizes.prod(axis=1).sum())), int(sizes[:, 0].max()))


def waste_of(layout, sizes):
    da.validate(layout, sizes, rotate=False)
    return 100 * (1 - layout.occupancy)


def ours(sizes, **options):
    page = width_for(sizes), None
    seconds = best_time(lambda: da.pack(sizes, page, **options), 0.1)
    return Result(waste_of(da.pack(sizes, page, **options), sizes), seconds)


def _judge(sizes, corners, seconds):
    """A peer is charged only for the box round its rectangles, even if that is not the strip."""
    rects = np.c_[corners, sizes].astype(np.int32)
    box = (rects[:, :2] + rects[:, 2:]).max(axis=0, keepdims=True)
    layout = da.Layout(rects, np.zeros(len(rects), np.int32), np.zeros(len(rects), bool), box, 1, 0)
    return Result(waste_of(layout, sizes), seconds)


@cache
def _stb_library():
    with TemporaryDirectory() as folder:
        library = Path(folder, "stb_strip.so")
        flags = ["-O3", "-march=native", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, PEERS / "stb_strip.c", "-o", library], check=True)
        return ctypes.CDLL(library)


def stb(sizes):
    sizes = np.ascontiguousarray(sizes, np.int32)
    corners = np.empty_like(sizes)
    arguments = sizes.ctypes, len(sizes), width_for(sizes), corners.ctypes
    pack_strip = _stb_library().pack_strip
    return _judge(sizes, corners, best_time(lambda: pack_strip(*arguments), 0.1))


def peer(name, sizes):
    """A Result, or else the reason why there is none."""
    question = json.dumps({"sizes": sizes.tolist(), "width": width_for(sizes)})
    try:
        answer = subprocess.check_output(
            [*COMMANDS[name], name], input=question, text=True, timeout=TIMEOUT
        )
    except subprocess.TimeoutExpired:
        return f"over {TIMEOUT} s"
    found = json.loads(answer)
    return _judge(sizes, **found) if found["corners"] else f"none in {found['seconds']:.0f} s"
