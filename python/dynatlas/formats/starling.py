"""The XML of Starling and Sparrow."""

from functools import lru_cache

from ..atlas import Atlas, Frame
from .model import (
    APP,
    WHOLE,
    Descriptor,
    Page,
    Sheet,
    Size,
    as_flag,
    as_number,
    as_scale,
    as_whole,
    siblings,
    spell,
)
from .xml_text import escape, scan


def read(data: bytes) -> Descriptor:
    headers: list[dict[str, str]] = []
    entries: list[tuple[str, dict[str, str]]] = []

    def visit(tag: str, attributes: dict[str, str]) -> None:
        if tag == "SubTexture":
            entries.append((attributes["name"], attributes))
        elif tag == "TextureAtlas":
            headers.append(attributes)
        elif tag == "sprite":
            raise ValueError("it has <sprite> elements, and Starling's XML has <SubTexture>")

    scan(data, visit)
    if len(headers) != 1:
        raise ValueError(f"it has {len(headers)} <TextureAtlas> elements, and an atlas has one")
    (header,) = headers
    size = (as_whole(header["width"]), as_whole(header["height"])) if "width" in header else None
    return Descriptor(
        [Sheet(header.get("imagePath", ""), size, entries)],
        _decode,
        related=header["relatedPages"].split("/") if "relatedPages" in header else [],
        scale=as_scale(header.get("scale", 1)),
        premultiplied=as_flag(header.get("premultipliedAlpha"), "premultipliedAlpha"),
        numbered=True,
    )


def _decode(entry: dict[str, str], page: int, page_size: Size) -> Frame:
    width, height = WHOLE[entry["width"]], WHOLE[entry["height"]]
    rect = WHOLE[entry["x"]], WHOLE[entry["y"]], width, height
    rotation = 90 if "rotated" in entry and as_flag(entry["rotated"], "rotated") else 0
    source_size = WHOLE[entry.get("frameWidth", "0")], WHOLE[entry.get("frameHeight", "0")]
    if 0 in source_size:
        offset, source_size = (0, 0), (height, width) if rotation else (width, height)
    else:
        offset = -WHOLE[entry.get("frameX", "0")], -WHOLE[entry.get("frameY", "0")]
    pivot = None
    if ("pivotX" in entry or "pivotY" in entry) and 0 not in source_size:
        pivot = (
            _share(entry.get("pivotX", "0"), source_size[0]),
            _share(entry.get("pivotY", "0"), source_size[1]),
        )
    return Frame(page, rect, rotation, offset, source_size, page_size, pivot)


@lru_cache(maxsize=4096)  # Rounding is slow, and pivots repeat.
def _share(texels: str, side: int) -> float:
    return round(as_number(texels) / side, 15)


def write(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    files = {}
    for page in pages:
        header = f'imagePath="{escape(page.image)}" width="{page.size[0]}" height="{page.size[1]}"'
        if atlas.scale != 1:
            header += f' scale="{spell(atlas.scale)}"'
        if atlas.premultiplied:
            header += ' premultipliedAlpha="true"'
        if len(pages) > 1:  # No file name has a slash.
            header += f' relatedPages="{escape("/".join(siblings(pages, page)))}"'
        files[page.descriptor] = (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by {APP} -->\n'
            f"<TextureAtlas {header}>\n"
            + "".join([_element(name, frame) for name, frame in page.frames.items()])
            + "</TextureAtlas>\n"
        )
    return files


def _element(name: str, frame: Frame) -> str:
    x, y, width, height = frame.rect
    source_width, source_height = frame.source_size
    text = f'\t<SubTexture name="{escape(name)}" x="{x}" y="{y}" width="{width}" height="{height}"'
    if frame.trimmed:
        left, top = frame.offset
        text += (
            f' frameX="{-left}" frameY="{-top}"'
            f' frameWidth="{source_width}" frameHeight="{source_height}"'
        )
    if frame.pivot is not None:
        pivot_x, pivot_y = frame.pivot[0] * source_width, frame.pivot[1] * source_height
        text += f' pivotX="{spell(pivot_x)}" pivotY="{spell(pivot_y)}"'
    return text + (' rotated="true"/>\n' if frame.rotation else "/>\n")
