"""CSS sprites: one class for each frame, which is all that an empty element needs."""

import re
from pathlib import PurePath
from urllib.parse import quote

from ..animations import without_image_suffix
from ..atlas import Atlas, Frame
from .model import Page


def write(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    classes = _class_names(PurePath(pages[0].descriptor).stem, list(atlas.frames))
    rules = []
    for page in pages:
        # Trimmed margins come back as padding, which the background must stay out of.
        shared = (
            "display: inline-block; box-sizing: content-box; "
            f'background: url("{quote(page.image)}") no-repeat content-box; '
            f"background-size: {_lengths(atlas.scale, *page.size)};"
        )
        rules += [
            f".{classes[name]} {{ {shared} {_geometry(frame, atlas.scale)} }}\n"
            for name, frame in page.frames.items()
        ]
    return {pages[0].descriptor: '@charset "UTF-8";\n' + "".join(rules)}


def _class_names(prefix: str, names: list[str]) -> dict[str, str]:
    """`icons/save as.png` of ui.css is `ui-icons-save-as`. A clash adds `--2`, `--3`, ..."""
    prefix = prefix if prefix[0].isalpha() else f"_{prefix}"
    classes, copies = {}, dict[str, int]()
    for name in names:
        slug = re.sub(r"\W+", "-", f"{prefix}-{without_image_suffix(name)}")
        # Pages in quirks mode ignore the case of classes.
        copies[slug.lower()] = copy = copies.get(slug.lower(), 0) + 1
        classes[name] = slug if copy == 1 else f"{slug}--{copy}"
    return classes


def _geometry(frame: Frame, scale: float) -> str:
    x, y, width, height = frame.rect
    left, top, right, bottom = frame.margins
    return (
        f"background-position: {_lengths(scale, -x, -y)}; "
        f"width: {_lengths(scale, width)}; height: {_lengths(scale, height)}; "
        f"padding: {_lengths(scale, top, right, bottom, left)};"
    )


def _lengths(scale: float, *texels: int) -> str:
    return " ".join([f"{count / scale:.8g}px" for count in texels])
