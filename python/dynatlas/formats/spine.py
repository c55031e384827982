"""The `.atlas` text of Spine and libGDX, in its old and its new layout."""

import re
from collections.abc import Callable, Iterator

from ..atlas import Atlas, Frame
from .model import (
    WHOLE,
    Descriptor,
    Page,
    Sheet,
    Size,
    as_flag,
    as_scale,
    spell,
)

Fields = dict[str, str]
Insets = tuple[int, int, int, int]

_UNSAFE_NAME = re.compile(r"[:\r\n]|\A[\s\0- \ufeff]|[\s\0- \ufeff]\Z|\A\Z")
_NUMBER = re.compile(r"(\d{1,9})(?:\.\w+)?\Z", re.ASCII)


def read(data: bytes) -> Descriptor:
    pages = _parse(data.decode("utf-8-sig"))
    if not pages:
        raise ValueError("it names no page")
    sheets = []
    series: dict[str, list[tuple[int, str]]] = {}
    for image, header, regions in pages:
        for at, (name, fields) in enumerate(regions):
            try:
                index = _index(fields)
            except ValueError as error:
                raise ValueError(f"frame {name!r}: {error}") from None
            if index is not None:  # libGDX's packer cut "_3" off the name.
                regions[at] = f"{name}_{index}", fields
                series.setdefault(name, []).append((index, regions[at][0]))
        width, height = _wholes(header.get("size", "0,0"), 2)
        sheets.append(Sheet(image, (width, height) if width or height else None, regions))

    if len({as_flag(header.get("pma"), "pma") for _, header, _ in pages}) > 1:
        raise ValueError("some pages are premultiplied and some are not")
    header = pages[0][1]
    shrinking, _, enlarging = header.get("filter", "Nearest").replace(" ", "").partition(",")
    return Descriptor(
        sheets,
        _decode,
        animations={name: [frame for _, frame in sorted(run)] for name, run in series.items()},
        scale=as_scale(header.get("scale", 1)),
        premultiplied=as_flag(header.get("pma"), "pma"),
        filter=(shrinking, enlarging or shrinking),
        numbered=not series,
        stretches=True,
    )


def _parse(text: str) -> list[tuple[str, Fields, list[tuple[str, Fields]]]]:
    """Each page's image, fields and regions. A name after a blank line starts a page."""
    pages: list[tuple[str, Fields, list[tuple[str, Fields]]]] = []
    name, header, fields = "", Fields(), Fields()
    after_blank = True
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        key, colon, value = line.partition(":")
        key = key.strip()
        if colon:
            if key in fields:
                raise ValueError(
                    f"line {number}: {name!r} has {key!r} twice; does a name have a colon?"
                )
            if fields is header and key in ("xy", "bounds"):
                raise ValueError(
                    f"line {number}: page {name!r} has the fields of a frame; "
                    "is there a blank line too many, or a name with a colon?"
                )
            fields[key] = value.strip()
        elif not key:
            after_blank = True
        elif after_blank:
            name, after_blank = key, False
            header = fields = {}
            pages.append((name, header, []))
        else:
            name, fields = key, {}
            pages[-1][2].append((name, fields))
    return pages


def _wholes(value: str, count: int) -> list[int]:
    numbers = list(map(WHOLE.__getitem__, value.split(",")))
    if len(numbers) != count:
        raise ValueError(f"{value!r:.40} should be {count} numbers")
    return numbers


def _index(fields: Fields) -> int | None:
    index = WHOLE[fields.get("index", "-1")]
    return None if index < 0 else index


def _decode(fields: Fields, page: int, page_size: Size) -> Frame:
    if "xy" in fields:
        x, y, width, height = _wholes(fields["xy"], 2) + _wholes(fields["size"], 2)
    else:
        x, y, width, height = _wholes(fields["bounds"], 4)
    if "offsets" in fields:
        left, bottom, source_width, source_height = _wholes(fields["offsets"], 4)
    else:
        left, bottom = _wholes(fields["offset"], 2) if "offset" in fields else (0, 0)
        source_width, source_height = _wholes(fields["orig"], 2) if "orig" in fields else (0, 0)
    if source_width == source_height == 0:
        source_width, source_height = width, height
    turn = fields.get("rotate", "false")
    rotation = 0 if turn == "false" else 270 if turn == "true" else -WHOLE[turn] % 360
    if rotation % 90:
        raise ValueError(f"it is rotated by {turn} degrees, which is no multiple of 90")
    rect = (x, y, height, width) if rotation % 180 else (x, y, width, height)
    offset, source_size = (left, source_height - bottom - height), (source_width, source_height)
    frame = Frame(page, rect, rotation, offset, source_size, page_size, series_index=_index(fields))
    if "split" in fields:
        frame = frame._replace(borders=_read_insets(fields["split"], frame))
    if "pad" in fields:
        frame = frame._replace(content=_read_insets(fields["pad"], frame))
    return frame


def _read_insets(value: str, frame: Frame) -> Insets:
    """The file counts insets from the trimmed part, and a frame from the whole image."""
    left, right, top, bottom = _wholes(value, 4)
    margins = frame.margins
    return left + margins[0], top + margins[1], right + margins[2], bottom + margins[3]


def write_spine(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return _write(atlas, pages, _needs_new_layout(atlas))


def write_spine3(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return _write(atlas, pages, new=False)


def write_spine4(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return _write(atlas, pages, new=True)


def write_libgdx(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return _write(atlas, pages, _needs_new_layout(atlas), _series(atlas))


def write_libgdx_new(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    return _write(atlas, pages, True, _series(atlas))


def _needs_new_layout(atlas: Atlas) -> bool:
    """Every runtime reads the old one, but it holds less."""
    return atlas.premultiplied or atlas.scale != 1


def _series(atlas: Atlas) -> dict[str, list[tuple[str, int]]]:
    """The names and indices under which libGDX finds each frame of an animation."""
    series: dict[str, list[tuple[str, int]]] = {}
    for animation, names in atlas.animations.items():
        numbers = [int(match[1]) for name in names if (match := _NUMBER.search(name))]
        if len(numbers) != len(names) or numbers != sorted(set(numbers)):
            numbers = list(range(len(names)))
        for name, number in zip(names, numbers, strict=True):
            series.setdefault(name, []).append((animation, number))
    return series


def _write(
    atlas: Atlas,
    pages: list[Page],
    new: bool,
    series: dict[str, list[tuple[str, int]]] | None = None,
) -> dict[str, str]:
    encode: Callable[[Frame, int | None], str] = _encode_new if new else _encode_old
    filters = ",".join(atlas.filter or ("Linear", "Linear"))
    texts = []
    seen: set[str] = set()
    for page in pages:
        _check_name(page.image, "page")
        width, height = page.size
        lines = [
            f"{page.image}\nsize: {width},{height}\nformat: RGBA8888\n"
            f"filter: {filters}\nrepeat: none\n"
        ]
        if new and atlas.premultiplied:
            lines.append("pma: true\n")
        if new and atlas.scale != 1:
            lines.append(f"scale: {spell(atlas.scale)}\n")
        for name, index, frame in _regions(page, series or {}):
            _check_name(name, "frame")
            if (full_name := name if index is None else f"{name}_{index}") in seen:
                raise ValueError(f"two frames would be called {full_name!r}")
            seen.add(full_name)
            try:
                lines.append(f"{name}\n{encode(frame, index)}")
            except ValueError as error:
                raise ValueError(f"frame {name!r}: {error}") from None
        texts.append("".join(lines))
    return {pages[0].descriptor: ("" if new else "\n") + "\n".join(texts)}


def _regions(
    page: Page, series: dict[str, list[tuple[str, int]]]
) -> Iterator[tuple[str, int | None, Frame]]:
    for name, frame in page.frames.items():
        if name in series:
            yield from ((animation, index, frame) for animation, index in series[name])
        elif frame.series_index is not None and name.endswith(suffix := f"_{frame.series_index}"):
            yield name.removesuffix(suffix), frame.series_index, frame
        else:
            yield name, None, frame


def _check_name(name: str, what: str) -> None:
    if _UNSAFE_NAME.search(name):
        raise ValueError(
            f"{what} {name!r}: a name in an .atlas file cannot be empty, "
            "or have a colon, a line break or spaces at its ends"
        )


def _encode_old(frame: Frame, index: int | None) -> str:
    """Spine 3 takes these by position, so all are written, and in this order."""
    (x, y, _, _), (width, height) = frame.rect, frame.size
    (left, top), (source_width, source_height) = frame.offset, frame.source_size
    return (
        f"  rotate: {'true' if frame.rotation else 'false'}\n"
        f"  xy: {x}, {y}\n  size: {width}, {height}\n{_nine_slice(frame)}"
        f"  orig: {source_width}, {source_height}\n"
        f"  offset: {left}, {source_height - top - height}\n"
        f"  index: {-1 if index is None else index}\n"
    )


def _encode_new(frame: Frame, index: int | None) -> str:
    (x, y, _, _), (width, height) = frame.rect, frame.size
    text = "" if index is None else f"  index: {index}\n"
    text += f"  bounds: {x}, {y}, {width}, {height}\n"
    if frame.trimmed:
        (left, top), (source_width, source_height) = frame.offset, frame.source_size
        bottom = source_height - top - height
        text += f"  offsets: {left}, {bottom}, {source_width}, {source_height}\n"
    return text + ("  rotate: 90\n" if frame.rotation else "") + _nine_slice(frame)


def _nine_slice(frame: Frame) -> str:
    if frame.borders is None and frame.content is None:
        return ""
    margins = frame.margins
    text = ""
    for key, insets in ("split", frame.borders or margins), ("pad", frame.content):
        if insets is not None:
            left, top, right, bottom = (a - b for a, b in zip(insets, margins, strict=True))
            if key == "split" and frame.trimmed and min(left, top, right, bottom) < 0:
                raise ValueError("trimming cut past its nine-slice borders; pack it untrimmed")
            text += f"  {key}: {left}, {right}, {top}, {bottom}\n"
    return text
