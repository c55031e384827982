"""What Aseprite adds to the JSON hash and array: inner padding, tags and slices."""

from typing import Any

from ..atlas import Frame
from .model import Descriptor, Size, as_text, as_whole

# Tags may overlap, so a small file could ask for frames times tags entries.
MAX_TAGGED_FRAMES = 10_000_000


def adapt(descriptor: Descriptor, meta: dict[str, Any]) -> None:
    """Turn a descriptor that was read as plain JSON into what Aseprite meant by it."""
    (sheet,) = descriptor.sheets
    entries = list(sheet.entries)
    descriptor.animations |= _animations(meta.get("frameTags", []), [name for name, _ in entries])
    slices = meta.get("slices", [])
    pivots = _keys_by_frame(slices, "pivot", len(entries))
    centres = _keys_by_frame(slices, "center", len(entries))
    records = [
        (name, (entry, pivot, centre))
        for (name, entry), pivot, centre in zip(entries, pivots, centres, strict=True)
    ]
    descriptor.sheets = [sheet._replace(entries=records)]
    decode_plain = descriptor.decode

    def decode(record: Any, page: int, page_size: Size) -> Frame:
        entry, pivot, centre = record
        frame = _without_padding(decode_plain(entry, page, page_size), entry)
        width, height = frame.source_size
        if pivot and width and height:
            x, y = _in_sprite(pivot, "pivot")
            frame = frame._replace(pivot=(x / width, y / height))
        if centre:
            x, y = _in_sprite(centre, "center")
            right = width - x - as_whole(centre["center"]["w"])
            bottom = height - y - as_whole(centre["center"]["h"])
            frame = frame._replace(borders=(x, y, right, bottom))
        return frame

    descriptor.decode = decode


def _animations(tags: list[dict[str, Any]], names: list[str]) -> dict[str, list[str]]:
    animations: dict[str, list[str]] = {}
    tagged = 0
    for tag in tags:
        name = as_text(tag["name"], "a tag's name")
        first, last = as_whole(tag["from"]), as_whole(tag["to"])
        if not 0 <= first <= last < len(names):
            raise ValueError(f"tag {name!r} spans frames {first} to {last} of {len(names)}")
        if (tagged := tagged + last - first + 1) > MAX_TAGGED_FRAMES:
            raise ValueError(f"its tags span more than {MAX_TAGGED_FRAMES:,} frames in all")
        direction = tag.get("direction", "forward")
        run = names[first : last + 1][:: -1 if direction.endswith("reverse") else 1]
        if direction.startswith("pingpong"):
            run += run[-2:0:-1]
        # Aseprite lets tags share a name.
        animations[f"{name}~{len(animations) + 1}" if name in animations else name] = run
    return animations


def _keys_by_frame(slices: list[dict[str, Any]], member: str, count: int) -> list[Any]:
    """Each frame's key of the one slice with that member. A key holds until the next.

    Where several slices have it they are parts of the picture, and say nothing of the whole.
    """
    having = [one["keys"] for one in slices if any(member in key for key in one["keys"])]
    starts = {as_whole(key["frame"]): key for key in having[0]} if len(having) == 1 else {}
    key: dict[str, Any] = {}
    return [key if member in (key := starts.get(number, key)) else None for number in range(count)]


def _in_sprite(key: dict[str, Any], member: str) -> tuple[int, int]:
    x, y = (as_whole(key["bounds"][axis]) + as_whole(key[member][axis]) for axis in "xy")
    return x, y


def _without_padding(frame: Frame, entry: dict[str, Any]) -> Frame:
    x, y, width, height = frame.rect
    trim = entry.get("spriteSourceSize")
    margin = (width - as_whole(trim["w"])) // 2 if trim and not frame.rotated else 0
    if margin <= 0:
        return frame
    size = width - 2 * margin, height - 2 * margin
    source_size = frame.source_size if entry.get("trimmed") else size
    return frame._replace(rect=(x + margin, y + margin, *size), source_size=source_size)
