"""Pictures of whole layouts, atlases and reports."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from ..checks import whole_number
from ..images import unpremultiply
from .pictures import GAP, Picture, draw_page, legend, side_by_side
from .subject import Subject, subject_of
from .survey import Survey
from .usage import CLASSES, Usage

MOST_PAGES = 20
MOST_COLUMNS = 5
LARGEST_SCALE = 8
WIDTHS = (100, 16384)


def draw(source: object, width: int = 800) -> Picture:
    """Draw the pages of anything but a path that `analyze` takes."""
    return draw_together({"": source}, width)


def draw_together(sources: Mapping[str, object], width: int = 800) -> Picture:
    """Draw several layouts or atlases at one scale, each under its label."""
    subjects = {label: subject_of(source) for label, source in sources.items()}
    sizes = [size for subject in subjects.values() for size in subject.page_sizes[:MOST_PAGES]]
    counts = [len(subject.page_sizes) for subject in subjects.values()]
    in_one_row = len(counts) > 1 and len(sizes) <= 4
    columns = max(len(sizes), 1) if in_one_row else _columns(max(counts, default=0))
    scale = _scale(sizes, columns, width)
    groups = {
        label: _sheet(_draw_pages(subject, scale), len(subject.page_sizes), columns)
        for label, subject in subjects.items()
    }
    return side_by_side(groups, None if in_one_row else 1)


def draw_classes(surveys: Sequence[Survey], total: Usage, width: int) -> Picture:
    """Draw pages with each class of waste in its colour, above a legend."""
    pages = [(survey, index) for survey in surveys for index, _ in survey.pages()]
    shown, columns = pages[:MOST_PAGES], _columns(len(pages))
    scale = _scale([survey.subject.page_sizes[index] for survey, index in shown], columns, width)
    pictures = [_draw_classes_of(survey, index, scale) for survey, index in shown]
    colors = {
        f"{name} {total.share(count):.1%}": CLASSES[name].color
        for name, count in total.exclusive_counts().items()
        if count or name == "visible"
    }
    sheet = _sheet(pictures, len(pages), columns)
    return side_by_side([("", sheet), ("", legend(colors, width))], 1)


def straight_pixels(subject: Subject, page: int, step: int = 1) -> NDArray[np.uint8] | None:
    """Every `step`th texel of a page, with straight alpha."""
    if subject.atlas is None:
        return None
    pixels = np.ascontiguousarray(subject.atlas.pages[page][::step, ::step])
    return unpremultiply(pixels) if subject.atlas.premultiplied else pixels


def _columns(pages: int) -> int:
    return (
        max(pages, 1) if pages <= 3 else min(math.ceil(math.sqrt(2 * pages)), pages, MOST_COLUMNS)
    )


def _scale(sizes: Sequence[tuple[int, int]], columns: int, width: int) -> float:
    width = whole_number(width, "width", *WIDTHS)
    widest, tallest = np.max([*sizes, (1, 1)], axis=0).tolist()
    across = (width - (GAP + 2) * columns + GAP) / (columns * widest)
    scale: float = min(across, 0.75 * width / tallest, LARGEST_SCALE)
    return math.floor(scale) if scale > 2 else scale  # Large texels should all be one size.


def _sheet(pages: list[tuple[str, Picture]], count: int, columns: int) -> Picture:
    sheet = side_by_side(pages, columns)
    if 0 < count <= MOST_PAGES:
        return sheet
    return side_by_side(
        [(f"The first {MOST_PAGES} of {count:,} pages" if count else "No pages", sheet)]
    )


def _caption(size: tuple[int, int]) -> str:
    return "{}x{}".format(*size)


def _draw_pages(subject: Subject, scale: float) -> list[tuple[str, Picture]]:
    pages = []
    for index, size in enumerate(subject.page_sizes[:MOST_PAGES]):
        rects, pixels = subject.rects[subject.page == index], straight_pixels(subject, index)
        pages.append((_caption(size), draw_page(size, rects, pixels=pixels, scale=scale)))
    return pages


def _draw_classes_of(survey: Survey, page: int, scale: float) -> tuple[str, Picture]:
    subject, usage = survey.subject, survey.usages[page]
    size = subject.page_sizes[page]
    step = max(int(0.25 / scale), 1)  # Some 4x4 samples a pixel keep thin gutters in proportion.
    classes = Image.fromarray(survey.class_map(page, step))
    classes.putpalette([n for each in CLASSES.values() for n in ImageColor.getrgb(each.color)])
    if (pixels := straight_pixels(subject, page, step)) is None:
        image = classes.convert("RGBA")
    else:
        classes.info["transparency"] = 0  # The art shows where it is visible.
        image = Image.alpha_composite(Image.fromarray(pixels), classes.convert("RGBA"))
    picture = draw_page(size, survey.rects[survey.on(page)], pixels=np.asarray(image), scale=scale)
    return f"{_caption(size)}, {usage.occupancy:.0%}", picture
