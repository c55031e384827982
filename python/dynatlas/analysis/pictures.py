"""Pictures of pages and rectangles, and rows of labelled pictures."""

import io
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from ..output import write_files

PAPER = "#ffffff"
INK = "#22272e"
FAINT_INK = "#667080"
EMPTY = "#eef0f4"
EDGE = "#aab2c0"
FREE = (0, 140, 90)
CHOSEN = "#e5484d"
FILLS = ("#6c9fd8", "#8fb8e6", "#5585c2", "#7fc0d0", "#9aa7e0", "#62a8c4", "#aecbee")
GAP = 14
LINE_HEIGHT = 18


@dataclass(frozen=True)
class Picture:
    """A Pillow image that Jupyter shows as a small PNG."""

    image: Image.Image

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture in the format that the path's extension names."""
        file, stream = Path(path), io.BytesIO()
        format = Image.registered_extensions().get(file.suffix.lower())
        if format not in Image.SAVE:
            raise ValueError(f"{file}: expected the name of a picture, such as {file.stem}.png")
        self.image.save(stream, format)
        write_files({file: stream.getvalue()})

    def _repr_png_(self) -> bytes:
        # A palette makes the PNG about a quarter of the size, which keeps notebooks small.
        exact = self.image.getcolors(256) is not None
        method = Image.Quantize.MEDIANCUT if exact else Image.Quantize.FASTOCTREE
        stream = io.BytesIO()
        self.image.quantize(256, method).save(stream, "PNG")
        return stream.getvalue()

    def __repr__(self) -> str:
        return f"<Picture: {self.image.width}x{self.image.height}>"


def draw_page(
    size: ArrayLike,
    rects: ArrayLike = (),
    *,
    pixels: NDArray[np.uint8] | None = None,
    free: ArrayLike = (),
    chosen: ArrayLike = (),
    scale: float | None = None,
) -> Picture:
    """Draw one page of `size` texels. Rectangles are rows of x, y, width and height.

    `rects` are filled, or outlined if the page has RGBA `pixels`. `free` rectangles are tinted
    green, and may overlap. `chosen`, one rectangle or several, is red. `scale` is pixels per
    texel; by default the longer side is 400 pixels.
    """
    width, height = np.asarray(size).tolist()
    scale = 400 / max(width, height, 1) if scale is None else scale
    shown = max(round(width * scale), 1), max(round(height * scale), 1)
    image = Image.new("RGB", (shown[0] + 1, shown[1] + 1), EMPTY)
    if pixels is not None:
        resample = Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.BOX
        art = Image.fromarray(pixels).resize(shown, resample)
        image.paste(art, mask=art)
    pen = ImageDraw.Draw(image, "RGBA")
    for index, box in enumerate(_boxes(rects, scale)):
        roomy = min(box[2] - box[0], box[3] - box[1]) > 3  # Outlines would hide small ones.
        if pixels is None:
            pen.rectangle(box, FILLS[index % len(FILLS)], "#35557f" if roomy else None)
        elif roomy:
            pen.rectangle(box, None, "#35557f50")
    for box in _boxes(free, scale):
        pen.rectangle(box, (*FREE, 22), (*FREE, 255))
    for box in _boxes(chosen, scale):
        pen.rectangle(box, CHOSEN, "#8c1d22")
    pen.rectangle((0, 0, *shown), None, EDGE)
    return Picture(image)


def side_by_side(
    pictures: Mapping[str, Picture] | Iterable[tuple[str, Picture]], columns: int | None = None
) -> Picture:
    """Set pictures in one row, or in rows of `columns`, each under its label.

    A label's lines after the first are fainter. An empty label takes no room.
    """
    pairs = list(pictures.items() if isinstance(pictures, Mapping) else pictures)
    lines = max((len(label.splitlines()) for label, _ in pairs), default=0)
    cells = [_labelled(label, lines, picture.image) for label, picture in pairs]
    columns = columns or max(len(cells), 1)
    rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    widths = [max(cell.width for cell in cells[i::columns]) for i in range(len(cells[:columns]))]
    heights = [max(cell.height for cell in row) for row in rows]
    lefts, tops = (
        np.cumsum([0, *sides]) + GAP * np.arange(len(sides) + 1) for sides in (widths, heights)
    )
    image = Image.new("RGB", (max(lefts[-1] - GAP, 1), max(tops[-1] - GAP, 1)), PAPER)
    for index, cell in enumerate(cells):
        image.paste(cell, (int(lefts[index % columns]), int(tops[index // columns])))
    return Picture(image)


def legend(colors: Mapping[str, str], width: int) -> Picture:
    """Draw a swatch of each colour beside its label, in lines of at most `width` pixels."""
    places, x, y = [], 0, 0
    for label in colors:
        length = LINE_HEIGHT + math.ceil(_font().getlength(label))
        if x and x + length > width:
            x, y = 0, y + LINE_HEIGHT
        places.append((x, y, x + length))
        x += length + GAP
    image = Image.new("RGB", (max(end for _, _, end in places), y + LINE_HEIGHT), PAPER)
    pen = ImageDraw.Draw(image)
    for (label, color), (x, y, _) in zip(colors.items(), places, strict=True):
        pen.rectangle((x, y + 2, x + 12, y + 14), color, EDGE)
        pen.text((x + LINE_HEIGHT, y), label, INK, _font())
    return Picture(image)


def _boxes(rects: ArrayLike, scale: float) -> list[list[int]]:
    corners = np.array(rects, float).reshape(-1, 4)
    corners[:, 2:] += corners[:, :2]
    boxes: list[list[int]] = np.rint(corners * scale).astype(int).tolist()
    return boxes


def _labelled(label: str, line_count: int, image: Image.Image) -> Image.Image:
    if not label:
        return image
    lines = label.replace("\N{MULTIPLICATION SIGN}", "x").splitlines()  # The font lacks it.
    top = LINE_HEIGHT * line_count + 2
    width = max(image.width, *(math.ceil(_font().getlength(line)) for line in lines))
    cell = Image.new("RGB", (width, top + image.height), PAPER)
    pen = ImageDraw.Draw(cell)
    for index, line in enumerate(lines):
        pen.text((0, index * LINE_HEIGHT), line, FAINT_INK if index else INK, _font())
    cell.paste(image, (0, top))
    return cell


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(13)
