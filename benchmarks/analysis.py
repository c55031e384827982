"""The texel accounting beside decoding the page, and `analyze` on large inputs."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import PIL.Image

import dynatlas as da
from dynatlas.analysis.subject import subject_of
from dynatlas.analysis.survey import Survey
from dynatlas.formats import examine, find_atlases
from dynatlas.images import encode_image
from timing import best_time, duration, print_table

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "formats" / "samples"
ART = {
    "SuperTux creatures": "/usr/share/games/supertux2/images/creatures",
    "Tango icons": "/usr/share/icons/Tango/32x32",
}


def accounting(name, atlases):
    """From frames and pixels to the counts: gutter, trims, duplicates, classes, free space."""
    ours = best_time(lambda: [Survey(subject_of(atlas)).usages for atlas in atlases])
    pages = [page for atlas in atlases for page in atlas.pages]
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{index}.png") for index in range(len(pages))]
        for file, page in zip(files, pages, strict=True):
            file.write_bytes(encode_image(page))
        decoding = best_time(lambda: [da.read_image(file) for file in files])
        pillow = best_time(lambda: [PIL.Image.open(file).load() for file in files])
    frames = sum(len(atlas.frames) for atlas in atlases)
    ratios = (f"{ours / other:.2f}" for other in (decoding, pillow))
    return name, f"{frames:,}", duration(ours), *ratios


def whole(name, source):
    alone = best_time(partial(da.analyze, source, repack=False), 0)
    return name, duration(alone), duration(best_time(partial(da.analyze, source), 0))


def glyphs(count):
    """Small white speckles of the sizes that a font's atlas has."""
    random = np.random.default_rng(0)
    sprites = {}
    for i, (width, height) in enumerate(random.integers(8, 24, (count, 2))):
        image = np.full((height, width, 4), 255, np.uint8)
        image[..., 3] = random.choice([0, 0, 128, 255], (height, width))
        sprites[f"{i}.glyph"] = image
    return sprites


def main():
    atlases = {name: [da.build(folder, effort="fast")] for name, folder in ART.items()}
    atlases["Random glyphs"] = [da.build(glyphs(50_000), effort="fast")]
    atlases["One 64² page"] = [da.build(glyphs(6), page=(64, 64), shrink=False)]
    if SAMPLES.is_dir():
        files = find_atlases(SAMPLES.rglob("*"))
        atlases["Other tools' atlases"] = [examine(file)[0] for file in files]
    print_table(
        ["Atlas", "Frames", "Accounting", "Share of our decoding", "Share of Pillow's"],
        (accounting(*pair) for pair in atlases.items()),
    )
    sizes = np.random.default_rng(0).integers(8, 256, (50_000, 2))
    # Arrival order gives ragged rows, which cost the sweep the most.
    layout = da.pack(sizes, (4096, 4096), "skyline", order="input", padding=2)
    sources = {name: atlases[name][0] for name in ("SuperTux creatures", "Random glyphs")}
    sources[f"50,000 rectangles on {len(layout.page_sizes)} pages of 4096²"] = layout
    print_table(
        ["`da.analyze` of", "Without a repack", "With"], (whole(*pair) for pair in sources.items())
    )


if __name__ == "__main__":
    main()
