"""Runs PixiJS, Phaser and Spine from npm on descriptors."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

CONSUMERS = Path(__file__).parent / "consumers"


def installed():
    """The folder that holds the engines, which are fetched on first use."""
    if not (shutil.which("node") and (npm := shutil.which("npm"))):
        pytest.skip("needs Node.js and npm")
    if not (CONSUMERS / "node_modules/.package-lock.json").exists():
        flags = ["--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run([npm, "install", *flags], cwd=CONSUMERS, check=True)
    return CONSUMERS


def read(jobs):
    """What each (engine, descriptor) reads. Frames are by name, and gain their `pixels`."""
    request = json.dumps([{"engine": engine, "path": str(path)} for engine, path in jobs])
    command = ["node", installed() / "read.mjs"]
    output = subprocess.run(
        command, input=request, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    results = json.loads(output.stdout)
    for (_, path), result in zip(jobs, results, strict=True):
        images = {frame["image"] for frame in result["frames"]}
        pages = {name: PIL.Image.open(path.parent / name).convert("RGBA") for name in images}
        frames = {f["name"]: f | {"pixels": _cut(pages[f["image"]], f)} for f in result["frames"]}
        assert len(frames) == len(result["frames"])
        result["frames"] = frames
    return results


def _cut(page, frame):
    """The sprite as the engine would draw it, from the engine's own numbers."""
    (x0, y0), (x1, y1) = frame["from"], frame["to"]
    block = page.crop((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
    if x0 > x1:  # Its top left corner lies at the top right.
        block = block.transpose(PIL.Image.Transpose.ROTATE_90)
    elif y0 > y1:
        block = block.transpose(PIL.Image.Transpose.ROTATE_270)
    image = PIL.Image.new("RGBA", frame["source"])
    image.paste(block, frame["offset"])
    return np.asarray(image)
