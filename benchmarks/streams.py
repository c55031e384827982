"""The stream tasks: sizes that arrive one by one on a 2048x2048 page, each with a 1 px gutter."""

from itertools import groupby
from pathlib import Path

import numpy as np

import dynatlas as da

SIDE = 2048
PAGE = (SIDE, SIDE)
LENGTH = 40_000
TRACES = Path(__file__).resolve().parents[2] / "shared/corpus/traces"


def stream(sizes, length=LENGTH, seed=1):
    """Sizes drawn from a set by a fixed linear congruential generator, and grown by 2."""
    picks = []
    for _ in range(length):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        picks.append((seed >> 33) % len(sizes))
    return (sizes[picks] + 2).tolist()


def streams(seed=1):
    """A stream for each set of 400 sizes or more."""
    sets = {name: da.datasets.load(name) for name in da.datasets.names()}
    return {name: stream(sizes, seed=seed) for name, sizes in sets.items() if len(sizes) >= 400}


def blender_traces():
    """For each trace, the (id, width, height) that each frame needs, grown by 2."""
    if not TRACES.is_dir():
        print("\nSkipped the Blender traces: they are read from ../shared.")
    for path in sorted(TRACES.glob("blender-*.txt")):
        rows = (np.loadtxt(path, int) + np.array([0, 0, 2, 2])).tolist()
        yield path.stem, [[row[1:] for row in frame] for _, frame in groupby(rows, lambda r: r[0])]
