"""`dynatlas pack` beside other packers, as whole processes, and as the folder grows.

Usage: python benchmarks/building.py [creatures] [icons] [tiles] [growth]
Every tool trims, extrudes by 1, does not rotate, and writes PNG pages of up to 2048 with JSON.
"""

import os
import struct
import sys
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from timing import duration, print_table

PEERS = Path(__file__).parent / "peers"
FOLDERS = {
    "creatures": "/usr/share/games/supertux2/images/creatures",
    "tiles": "/usr/share/games/supertux2/images/tiles",
    "icons": "/usr/share/icons/Tango",
}
TOOLS = {
    "dynatlas": [sys.executable, "-m", "dynatlas", "pack", "-q", "{0}", "-o", "{1}/atlas.json"],
    "PyTexturePacker": [sys.executable, str(PEERS / "py_texture_packer.py"), "{0}", "{1}"],
    "free-tex-packer-core": ["node", str(PEERS / "free_tex_packer.cjs"), "{0}", "{1}"],
}
MIB = 2**20


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    texels: int
    png_bytes: int


def run(tool, folder):
    """A child's peak memory starts from its parent's, so this process imports nothing large."""
    with TemporaryDirectory() as output:
        command = [word.format(folder, output) for word in TOOLS[tool]]
        start = perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
        seconds = perf_counter() - start
        if status:
            raise SystemExit(f"{tool} failed on {folder}")
        pages = [page.read_bytes() for page in Path(output).glob("*.png")]
    sizes = [struct.unpack_from(">II", page, 16) for page in pages]
    return Run(seconds, usage.ru_maxrss * 1024, sum(w * h for w, h in sizes), sum(map(len, pages)))


def best_run(tool, folder, budget=2.0):
    runs = [run(tool, folder)]
    while sum(each.seconds for each in runs) < budget:
        runs.append(run(tool, folder))
    return min(runs)


def beside_peers(folder):
    ours = best_run("dynatlas", folder)
    for tool in TOOLS:
        result = ours if tool == "dynatlas" else best_run(tool, folder)
        yield (
            tool,
            duration(result.seconds),
            f"{result.seconds / ours.seconds:.1f}x",
            f"{result.texels / 1e6:.2f} Mpx",
            f"{result.png_bytes / 1e6:.2f} MB",
            f"{result.peak_bytes / MIB:.0f} MiB",
        )


def draw_files(folder, first, last):
    """Distinct sprites of 16 to 80 texels a side in clear borders, numbered in runs of eight."""
    import numpy as np

    from dynatlas.images import encode_image

    texels = 0
    for number in range(first, last):
        random = np.random.default_rng(number)
        sprite = random.integers(0, 4, (*random.integers(16, 81, 2), 4), np.uint8).cumsum(1, "u1")
        sprite[..., 3] = 255
        path = Path(folder, f"{number // 1000}/unit{number // 8}x_{number % 8}.png")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(encode_image(np.pad(sprite, ((3, 3), (3, 3), (0, 0)))))
        texels += sprite.size // 4
    return texels


def growth():
    with TemporaryDirectory() as folder, get_context("spawn").Pool(1) as pool:
        drawn = texels = 0
        for count in (10, 2000, 5000, 20000):
            texels += pool.apply(draw_files, (folder, drawn, count))
            drawn, result = count, best_run("dynatlas", folder, 1.0)
            held = 4 * (texels + result.texels)
            yield (
                f"{count:,}",
                duration(result.seconds),
                duration(result.seconds / count),
                f"{result.peak_bytes / MIB:.0f} MiB",
                f"{held / MIB:.0f} MiB",
            )


def main():
    for name in sys.argv[1:] or [*FOLDERS, "growth"]:
        if name == "growth":
            print_table(["Files", "Time", "Per file", "Peak memory", "Pages and sprites"], growth())
        else:
            title = f"{name}, {len(list(Path(FOLDERS[name]).rglob('*.png'))):,} files"
            header = [title, "Time", "Ratio", "Page area", "PNG size", "Peak memory"]
            print_table(header, beside_peers(FOLDERS[name]))


if __name__ == "__main__":
    main()
