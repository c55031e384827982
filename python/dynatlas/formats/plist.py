"""Cocos property lists. Formats 0 to 3 are read, and 2 and 3 written."""

from collections.abc import Callable, Iterator
from math import floor
from typing import Any

from ..atlas import Atlas, Frame
from .limits import TOO_DEEP
from .model import (
    APP,
    Descriptor,
    Page,
    Sheet,
    Size,
    as_flag,
    as_mesh,
    as_number,
    as_scale,
    as_text,
    as_texts,
    as_whole,
    siblings,
    spell,
)
from .xml_text import escape, scan


class _Record(dict[str, Any]):
    """A plain dict would keep the last frame of a name and drop the others in silence."""

    def __setitem__(self, name: str, value: Any) -> None:
        if self.setdefault(name, value) is not value and isinstance(value, dict):
            raise ValueError(f"frame {name!r} is listed twice")


def read(data: bytes) -> Descriptor:
    import plistlib

    binary = data.startswith(b"bplist")
    if not binary:
        scan(data, lambda tag, attributes: None)
    try:
        kind = plistlib.FMT_BINARY if binary else plistlib.FMT_XML
        document = plistlib.loads(data, fmt=kind, dict_type=_Record)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    if not isinstance(document, dict) or not isinstance(document.get("frames"), dict):
        raise ValueError('it has no dictionary of "frames", so it is not an atlas')
    meta = document.get("metadata", {})
    version = as_whole(meta.get("format", 0))
    if version not in range(4):
        raise ValueError(f"plist format {version} is unknown; 0 to 3 exist")
    size = None
    if "size" in meta:
        width, height = map(as_whole, _numbers(meta["size"], 2))
        size = width, height
    image = as_text(meta.get("textureFileName", ""), "textureFileName")
    return Descriptor(
        [Sheet(image, size, list(_entries(document["frames"])))],
        (_decode_format0, _decode_format2, _decode_format2, _decode_format3)[version],
        related=as_texts(meta.get("relatedPages", []), "relatedPages"),
        scale=as_scale(meta.get("scale", 1)),
        premultiplied=as_flag(meta.get("premultiplyAlpha"), "premultiplyAlpha"),
    )


def _entries(frames: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, entry in frames.items():
        yield as_text(name, "a frame's name"), entry
        if isinstance(entry, dict) and (aliases := entry.get("aliases")):
            for alias in as_texts(aliases, f"the aliases of frame {name!r}"):
                if alias not in frames:
                    yield alias, entry


def _numbers(value: object, count: int) -> list[float]:
    """Read "{1,2}" or "{{1,2},{3,4}}"."""
    parts = as_text(value, "a point or a rectangle").replace("{", "").replace("}", "").split(",")
    if len(parts) != count:
        raise ValueError(f"{value!r:.40} should be {count} numbers")
    return [as_number(part) for part in parts]


def _decode_format0(entry: dict[str, Any], page: int, page_size: Size) -> Frame:
    box = [entry[key] for key in ("x", "y", "width", "height")]
    source = [abs(as_number(entry[key])) for key in ("originalWidth", "originalHeight")]
    shift = [as_number(entry.get(key, 0)) for key in ("offsetX", "offsetY")]
    return _frame(box, False, shift, source, page, page_size)


def _decode_format2(entry: dict[str, Any], page: int, page_size: Size) -> Frame:
    box, source = _numbers(entry["frame"], 4), _numbers(entry["sourceSize"], 2)
    rotated, shift = as_flag(entry.get("rotated"), "rotated"), _numbers(entry["offset"], 2)
    frame = _frame(box, rotated, shift, source, page, page_size)
    if "sourceColorRect" in entry:
        # Cocos goes by the offset, which some tools round. This says which way they did.
        left, top, _, _ = _numbers(entry["sourceColorRect"], 4)
        exact_left, exact_top = _corner(box[2], box[3], shift, source[0], source[1])
        if abs(left - exact_left) < 1 and abs(top - exact_top) < 1:
            return frame._replace(offset=(floor(left), floor(top)))
    return frame


def _decode_format3(entry: dict[str, Any], page: int, page_size: Size) -> Frame:
    box = _numbers(entry["textureRect"], 4)[:2] + _numbers(entry["spriteSize"], 2)
    shift, source = _numbers(entry["spriteOffset"], 2), _numbers(entry["spriteSourceSize"], 2)
    rotated = as_flag(entry.get("textureRotated"), "textureRotated")
    frame = _frame(box, rotated, shift, source, page, page_size)
    if "anchor" in entry:
        x, y = _numbers(entry["anchor"], 2)
        frame = frame._replace(pivot=(x, _upside_down(y)))
    if "verticesUV" in entry:
        frame = frame._replace(
            mesh=as_mesh(entry["verticesUV"].split(), entry["triangles"].split())
        )
    return frame


def _frame(
    box: list[float],
    rotated: bool,
    shift: list[float],
    source: list[float],
    page: int,
    page_size: Size,
) -> Frame:
    x, y, width, height, source_width, source_height = map(as_whole, box + source)
    left, top = _corner(width, height, shift, source_width, source_height)
    rect = (x, y, height, width) if rotated else (x, y, width, height)
    offset = int(left), int(top)  # Towards zero: a rounded offset may give -0.5 for 0.
    return Frame(page, rect, 90 * rotated, offset, (source_width, source_height), page_size)


def _corner(
    width: float, height: float, shift: list[float], source_width: float, source_height: float
) -> tuple[float, float]:
    """The trimmed part's top left, from the shift of its centre with y up."""
    return (source_width - width) / 2 + shift[0], (source_height - height) / 2 - shift[1]


def _upside_down(y: float) -> float:
    return round(1 - y, 15)  # Or 0.1 would come back as 0.09999999999999998.


def write_format2(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return {page.descriptor: _document(atlas, pages, page, 2, _encode_format2) for page in pages}


def write_format3(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return {page.descriptor: _document(atlas, pages, page, 3, _encode_format3) for page in pages}


def _document(
    atlas: Atlas, pages: list[Page], page: Page, version: int, encode: Callable[[Frame], str]
) -> str:
    image = f"<string>{escape(page.image)}</string>"
    meta = {
        "app": f"<string>{APP}</string>",
        "format": f"<integer>{version}</integer>",
        "pixelFormat": "<string>RGBA8888</string>",
        "premultiplyAlpha": _flag(atlas.premultiplied),
        "realTextureFileName": image,
        "size": _point(*page.size),
        "textureFileName": image,
    }
    if related := "".join(f"<string>{escape(name)}</string>" for name in siblings(pages, page)):
        meta["relatedPages"] = f"<array>{related}</array>"
    if atlas.scale != 1:
        meta["scale"] = f"<real>{spell(atlas.scale)}</real>"
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN"'
        ' "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
        '<plist version="1.0">\n<dict>\n\t<key>frames</key>\n\t<dict>',
        *(
            f"\t\t<key>{escape(name)}</key>\n\t\t<dict>\n{encode(frame)}\t\t</dict>"
            for name, frame in page.frames.items()
        ),
        "\t</dict>\n\t<key>metadata</key>\n\t<dict>",
        *(f"\t\t<key>{key}</key>{value}" for key, value in meta.items()),
        "\t</dict>\n</dict>\n</plist>\n",
    ]
    return "\n".join(lines)


def _encode_format2(frame: Frame) -> str:
    return (
        f"\t\t\t<key>frame</key>{_box(*frame.rect[:2], *frame.size)}\n"
        f"\t\t\t<key>offset</key>{_shift(frame)}\n"
        f"\t\t\t<key>rotated</key>{_flag(frame.rotated)}\n"
        f"\t\t\t<key>sourceColorRect</key>{_box(*frame.offset, *frame.size)}\n"
        f"\t\t\t<key>sourceSize</key>{_point(*frame.source_size)}\n"
    )


def _encode_format3(frame: Frame) -> str:
    # Frames that share a rectangle get an entry each, which needs no support for aliases.
    text = "\t\t\t<key>aliases</key><array/>\n"
    if frame.pivot is not None:
        x, y = frame.pivot
        text += f"\t\t\t<key>anchor</key>{_point(spell(x), spell(_upside_down(y)))}\n"
    return text + (
        f"\t\t\t<key>spriteOffset</key>{_shift(frame)}\n"
        f"\t\t\t<key>spriteSize</key>{_point(*frame.size)}\n"
        f"\t\t\t<key>spriteSourceSize</key>{_point(*frame.source_size)}\n"
        f"\t\t\t<key>textureRect</key>{_box(*frame.rect[:2], *frame.size)}\n"
        f"\t\t\t<key>textureRotated</key>{_flag(frame.rotated)}\n"
    )


def _shift(frame: Frame) -> str:
    (left, top), (width, height) = frame.offset, frame.size
    source_width, source_height = frame.source_size
    x, y = left - (source_width - width) / 2, (source_height - height) / 2 - top
    return _point(spell(x), spell(y))


def _point(x: int | str, y: int | str) -> str:
    return f"<string>{{{x},{y}}}</string>"


def _box(x: int, y: int, width: int, height: int) -> str:
    return f"<string>{{{{{x},{y}}},{{{width},{height}}}}}</string>"


def _flag(value: bool) -> str:
    return "<true/>" if value else "<false/>"
