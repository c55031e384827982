"""Pixel kernels beside a memory copy of the same bytes, and PNG beside other libraries."""

import zlib
from functools import partial
from io import BytesIO
from pathlib import Path

import deflate
import numpy as np
from isal import isal_zlib
from PIL import Image
from zlib_ng import zlib_ng

import dynatlas as da
from building import FOLDERS
from dynatlas import _core, images
from timing import best_time, duration, print_table

SIDES = (64, 256, 2048)


def disc(side):
    """Visible in the middle only, so that trimming reads most of the image."""
    y, x = np.ogrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    image = np.random.default_rng(0).integers(1, 256, (side, side, 4), np.uint8)
    image[np.hypot(x, y) > 0.5, 3] = 0
    return image


def kernel_times(side):
    """Each kernel's time, and its ratio to NumPy's copy of the image."""
    image = disc(side)
    place = np.ones((side + 20, side + 50, 4), np.uint8)[:side, :side]
    kernels = {
        "`da.trim`": partial(da.trim, image),
        "`da.extrude`": partial(da.extrude, image),
        "copy to a page": partial(_core.paste, place, image, 0, 0),
        "copy to a page, rotated": partial(_core.paste, place, image, 0, 0, 1),
        "`da.premultiply`": partial(da.premultiply, image),
        "`da.bleed`": partial(da.bleed, image),
    }
    copy = best_time(image.copy, 0.04)
    times = {name: best_time(kernel, 0.04) for name, kernel in kernels.items()}
    return {name: f"{duration(time)}, {time / copy:.1f}x" for name, time in times.items()}


def kernel_rows():
    columns = [kernel_times(side) for side in SIDES]
    return [(name, *(column[name] for column in columns)) for name in columns[0]]


def pillow_png(page, level):
    file = BytesIO()
    Image.fromarray(page).save(file, "png", compress_level=level)
    return file.getvalue()


def encoder_rows(page):
    def deflated(compress, level):
        return compress(_core.scanlines(page, 0, len(page), True), level)

    encoders = {
        "dynatlas (ISA-L on all cores)": partial(images.encode_image, page),
        "ISA-L 2": partial(deflated, isal_zlib.compress, 2),
        "libdeflate 1": partial(deflated, deflate.zlib_compress, 1),
        "libdeflate 6": partial(deflated, deflate.zlib_compress, 6),
        "zlib-ng 2": partial(deflated, zlib_ng.compress, 2),
        "zlib 1": partial(deflated, zlib.compress, 1),
        "Pillow 6": partial(pillow_png, page, 6),
    }
    for name, encode in encoders.items():
        yield name, duration(best_time(encode, 0.1)), f"{len(encode()) / 1e6:.2f} MB"


def decoder_rows(paths):
    decoders = {
        f"`da.read_image` ({images.png_decoder()})": da.read_image,
        "Pillow": lambda path: np.asarray(Image.open(path).convert("RGBA")),
    }
    for name, read in decoders.items():
        yield name, duration(best_time(lambda read=read: [len(read(path)) for path in paths]))


def main():
    print_table(["Time, and ratio to a copy", *(f"{side}²" for side in SIDES)], kernel_rows())
    creatures = Path(FOLDERS["creatures"])
    print_table(["Encoding a page", "Time", "Size"], encoder_rows(da.build(creatures).pages[0]))
    print_table(["Reading the folder", "Time"], decoder_rows(list(creatures.rglob("*.png"))))


if __name__ == "__main__":
    main()
