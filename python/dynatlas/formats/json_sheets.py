"""TexturePacker's JSON: the hash, the array and Phaser's multi-atlas. Aseprite's is a dialect."""

import json
from collections.abc import Iterator
from itertools import chain
from json.encoder import encode_basestring as quote
from typing import Any

import numpy as np

from ..atlas import Atlas, Frame
from .limits import MAX_DEPTH, TOO_DEEP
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

# Phaser keeps the whole page under the first, and the others break the engines' tables of frames.
RESERVED_NAMES = ("__BASE", "__proto__", "hasOwnProperty")


def read(data: bytes) -> Descriptor:
    _check_depth(data)
    document = json.loads(data.decode("utf-8-sig"))
    if not isinstance(document, dict) or not document.keys() & {"frames", "textures"}:
        raise ValueError('it has neither "frames" nor "textures", so it is not an atlas')
    meta = document.get("meta", {})
    if "textures" in document:
        pages = [(texture, texture["frames"]) for texture in document["textures"]]
        if not pages:
            raise ValueError("it names no page")
    else:
        pages = [(meta, document["frames"])]
    sheets = [_sheet(header, frames) for header, frames in pages]
    if data.count(b'"frame"') > sum(len(frames) for _, frames in pages):
        json.loads(data, object_pairs_hook=_refuse_repeated_frames)

    animations = {**document.get("animations", {}), **meta.get("multiPageAnimations", {})}
    descriptor = Descriptor(
        sheets,
        _decode,
        related=as_texts(meta.get("related_multi_packs", []), "related_multi_packs"),
        animations={
            name: as_texts(names, f"animation {name!r}") for name, names in animations.items()
        },
        scale=as_scale(pages[0][0].get("scale", 1)),
        premultiplied=as_flag(meta.get("premultipliedAlpha"), "premultipliedAlpha"),
        format="phaser" if "textures" in document else None,
    )
    if meta.keys() & {"frameTags", "slices"} or "aseprite" in str(meta.get("app")):
        from . import aseprite

        aseprite.adapt(descriptor, meta)
    return descriptor


def _check_depth(data: bytes) -> None:
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    others = bytes(set(range(256)) - set(b'"[]{}'))
    # Dropping pairs of quotes leaves every bracket on its side of the strings.
    marks = np.frombuffer(data.translate(None, others).replace(b'""', b""), np.uint8)
    depth, in_string = 0, False
    for part in np.split(marks, range(2**20, len(marks), 2**20)):  # Little memory, early refusal.
        quotes = part == ord('"')
        brackets = part[~quotes & (np.logical_xor.accumulate(quotes) == in_string)]
        steps = (brackets & 2).view(np.int8) - 1  # The bit is set in [ and {, not in ] and }.
        if depth + steps.cumsum().max(initial=0) > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        depth, in_string = depth + steps.sum(), in_string ^ bool(quotes.sum() % 2)


def _refuse_repeated_frames(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A plain parse would keep the last frame of a name and drop the others in silence."""
    record: dict[str, Any] = {}
    for name, value in pairs:
        if name in record and isinstance(value, dict):
            raise ValueError(f"frame {name!r} is listed twice")
        record[name] = value
    return record


def _sheet(header: dict[str, Any], frames: Any) -> Sheet:
    size = header.get("size")
    if isinstance(frames, list):
        entries: Any = [(as_text(entry["filename"], "a filename"), entry) for entry in frames]
    elif isinstance(frames, dict):
        entries = frames.items()
    else:
        raise ValueError(f'"frames" must be an object or an array, not {frames!r:.40}')
    return Sheet(
        as_text(header.get("image", ""), "the image"),
        (as_whole(size["w"]), as_whole(size["h"])) if size else None,
        entries,
    )


def _decode(entry: dict[str, Any], page: int, page_size: Size) -> Frame:
    box = entry["frame"]
    x, y, width, height = box["x"], box["y"], box["w"], box["h"]
    if entry.get("trimmed") is False:  # The engines then look no further.
        source, trim = box, None
    else:
        source, trim = entry.get("sourceSize", box), entry.get("spriteSourceSize")
    source_width, source_height = source["w"], source["h"]
    left, top = (trim["x"], trim["y"]) if trim else (0, 0)
    if not (
        int is type(x) is type(y) is type(width) is type(height)
        and int is type(left) is type(top) is type(source_width) is type(source_height)
    ):
        x, y, width, height, left, top, source_width, source_height = map(
            as_whole, (x, y, width, height, left, top, source_width, source_height)
        )
    rotated = entry.get("rotated", False)
    if rotated is not False and as_flag(rotated, "rotated"):
        rect, rotation = (x, y, height, width), 90
    else:
        rect, rotation = (x, y, width, height), 0

    pivot = borders = duration = None
    if point := entry.get("anchor") or entry.get("pivot"):
        pivot = as_number(point["x"]), as_number(point["y"])
    if sides := entry.get("borders"):
        a, b, c, d = (as_whole(sides[side]) for side in ("left", "top", "right", "bottom"))
        borders = a, b, c, d
    elif centre := entry.get("scale9Borders"):
        a, b, c, d = (as_whole(centre[key]) for key in "xywh")
        borders = a, b, source_width - a - c, source_height - b - d
    if "duration" in entry:
        duration = as_number(entry["duration"])
    offset, source_size = (left, top), (source_width, source_height)
    frame = Frame(page, rect, rotation, offset, source_size, page_size, pivot, borders, duration)
    if "verticesUV" in entry:
        points, corners = (list(chain(*entry[key])) for key in ("verticesUV", "triangles"))
        return frame._replace(mesh=as_mesh(points, corners))
    return frame


def write_hash(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return _write_pages(atlas, pages, as_array=False)


def write_array(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return _write_pages(atlas, pages, as_array=True)


def write_multi(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    textures = [
        _object(
            **{key: _dump(value) for key, value in _header(page).items()},
            scale=spell(atlas.scale),
            frames=_frames(page, as_array=True),
        )
        for page in pages
    ]
    document = _object(
        textures="[\n" + ",\n".join(textures) + "\n]",
        animations=_animations(atlas.animations),
        meta=_dump(_meta(atlas)),
    )
    return {pages[0].descriptor: document + "\n"}


def _write_pages(atlas: Atlas, pages: list[Page], as_array: bool) -> dict[str, str]:
    # PixiJS fills an animation from one page, with `undefined` for a frame that is on another.
    # One that spans pages is kept where only we look.
    on_page: list[dict[str, list[str]]] = [{} for _ in pages]
    spanning: dict[str, list[str]] = {}
    for animation, names in atlas.animations.items():
        homes = {atlas.frames[name].page for name in names}
        (on_page[homes.pop()] if len(homes) == 1 else spanning)[animation] = names

    files = {}
    for page, animations in zip(pages, on_page, strict=True):
        meta = _meta(atlas) | _header(page) | {"scale": spell(atlas.scale)}
        if len(pages) > 1:
            meta["related_multi_packs"] = siblings(pages, page)
        if spanning and page is pages[0]:
            meta["multiPageAnimations"] = spanning
        document = _object(
            frames=_frames(page, as_array), animations=_animations(animations), meta=_dump(meta)
        )
        files[page.descriptor] = document + "\n"
    return files


def _meta(atlas: Atlas) -> dict[str, object]:
    return {"app": APP, "premultipliedAlpha": True} if atlas.premultiplied else {"app": APP}


def _header(page: Page) -> dict[str, object]:
    width, height = page.size
    return {"image": page.image, "format": "RGBA8888", "size": {"w": width, "h": height}}


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _object(**members: str) -> str:
    """An object of those members, already JSON, that are not empty."""
    return "{\n" + ",\n".join(f'"{key}":{text}' for key, text in members.items() if text) + "\n}"


def _animations(animations: dict[str, list[str]]) -> str:
    lines = (f"{quote(name)}:[{','.join(map(quote, names))}]" for name, names in animations.items())
    return "{\n" + ",\n".join(lines) + "\n}" if animations else ""


def _frames(page: Page, as_array: bool) -> str:
    """One frame a line, which keeps diffs small."""
    for name in RESERVED_NAMES:
        if name in page.frames:
            raise ValueError(f"frame {name!r} has a name that Phaser or PixiJS reserves")
    if as_array:
        lines = [f'{{"filename":{name},{members}}}' for name, members in _members(page)]
        return "[\n" + ",\n".join(lines) + "\n]"
    return "{\n" + ",\n".join([f"{name}:{{{members}}}" for name, members in _members(page)]) + "\n}"


def _members(page: Page) -> Iterator[tuple[str, str]]:
    for name, frame in page.frames.items():
        x, y, _, _ = frame.rect
        width, height = size = frame.size
        left, top = frame.offset
        source_width, source_height = frame.source_size
        members = (
            f'"frame":{{"x":{x},"y":{y},"w":{width},"h":{height}}},'
            f'"rotated":{"true" if frame.rotation else "false"},'
            f'"trimmed":{"false" if size == frame.source_size else "true"},'
            f'"spriteSourceSize":{{"x":{left},"y":{top},"w":{width},"h":{height}}},'
            f'"sourceSize":{{"w":{source_width},"h":{source_height}}}'
        )
        if frame.pivot is not None:
            members += f',"anchor":{{"x":{spell(frame.pivot[0])},"y":{spell(frame.pivot[1])}}}'
        if frame.borders is not None:  # Once for PixiJS and once for Phaser.
            left, top, right, bottom = frame.borders
            members += (
                f',"borders":{{"left":{left},"top":{top},"right":{right},"bottom":{bottom}}},'
                f'"scale9Borders":{{"x":{left},"y":{top},'
                f'"w":{source_width - left - right},"h":{source_height - top - bottom}}}'
            )
        if frame.duration is not None:
            members += f',"duration":{spell(frame.duration)}'
        yield quote(name), members
