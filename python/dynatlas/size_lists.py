"""Reads lists of sizes, and traces of what a game loads and drops, from text or CSV files.

Cells are parted by tabs, semicolons, commas or spaces. A size is `64 32` or `64x32`, with or
without a name before or after it. A header that names width and height may order and add columns.
"""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._core import MAX_SIDE

ACTIONS = ("add", "label", "use", "remove", "frame", "scene")
HEADINGS = {
    "width": ("width", "w"),
    "height": ("height", "h"),
    "name": ("name", "filename", "file", "path", "sprite", "image", "frame", "key", "id"),
    "count": ("count", "quantity", "qty"),
}
MOST_ENTRIES = 10_000_000

_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]\d+)?(?:\s?px)?", re.IGNORECASE)
# Three zeros after the point could be a group of thousands.
_WHOLE = re.compile(r"\+?(\d+(?:[.,](?:00?|0{4,})|\.\d+e\+\d+)?)(?:\s?px)?", re.IGNORECASE)
_SIZE = re.compile(r"(\d+)\s?[x\N{MULTIPLICATION SIGN}]\s?(\d+)(?:\s?px)?", re.IGNORECASE)
_COMMENT = re.compile(r"\s*#(?![^\s,;]*[,;\t]\S)")  # "#,width,height" and "#1,64,32" are cells.
_FILLERS = ("x", "\N{MULTIPLICATION SIGN}", "px")

Row: TypeAlias = tuple[int, list[str]]
"""A line number and its cells."""
Entry: TypeAlias = tuple[str, tuple[int, int], int]
"""A name, a size, and how many there are of it."""
T = TypeVar("T")


class Event(NamedTuple):
    """One step of a trace. `action` is one of ACTIONS."""

    action: str
    name: str = ""
    size: tuple[int, int] | None = None
    line: int = 0


def read_sizes(path: str | os.PathLike[str]) -> tuple[list[str], NDArray[np.int32]]:
    """Return the names and the (n, 2) sizes of a list. One without a name is called "line N"."""
    with _naming(path):
        events = _list(*_table(path))
    return [event.name for event in events], np.array([event.size for event in events], np.int32)


def read_events(path: str | os.PathLike[str]) -> list[Event]:
    """Return the steps of a trace, or an "add" for each entry of a list of sizes.

    A trace has rows such as `add NAME 64 32`, `remove NAME` and `frame`. Or its rows are four
    numbers, `frame id width height`: the images that each frame needs.
    """
    with _naming(path):
        header, rows = _table(path)
        # A sprite may be called "add", so one such row does not make a trace.
        if 2 * sum(cells[0].lower() in ACTIONS for _, cells in rows) > len(rows):
            return [event._replace(line=line) for line, event in _parsed(rows, _step)]
        first = [cell for cell in rows[0][1] if cell]
        if header[:2] == ["frame", "id"] or (not header and _numbers(first) == [True] * 4):
            return list(_frames(rows))
        return _list(header, rows)


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text; save it as text or CSV in UTF-8") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _rows(text: str) -> list[Row]:
    """The rows that are neither empty nor comments."""
    lines = ["" if _COMMENT.match(line) else line for line in io.StringIO(text)]
    sample = [line for line in lines[:1000] if re.search(r"\d", line)]
    delimiters = [d for d in "\t;," if 2 * sum(d in line for line in sample) > len(sample)]
    rows: Iterable[Row] = enumerate(map(str.split, lines), 1)
    if delimiters:
        reader = csv.reader(lines, delimiter=delimiters[0], skipinitialspace=True)
        rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [row for row in rows if any(row[1])]


def _table(path: str | os.PathLike[str]) -> tuple[list[str], list[Row]]:
    """The header's words, if there is one, and the rows below it. Titles are skipped."""
    rows = _rows(Path(path).read_text(encoding="utf-8-sig"))
    for index, (_, cells) in enumerate(rows):
        if _has_size(cells):
            break
        words = [re.sub(r"[\W_]+(px|pixels)\W*$", "", cell.lower()) for cell in cells]
        words = [word for word, cell in zip(words, cells, strict=True) if word or not cell]
        if {"width", "height"} <= _columns(words).keys() and rows[index + 1 :]:
            return words, [row for row in rows[index + 1 :] if row[1] != cells] or rows
    for index, (_, cells) in enumerate(rows):
        # A row that has a number is data, however damaged, and must not pass for a title.
        if _has_size(cells) or any(_numbers(cells)) or cells[0].lower() in ACTIONS:
            return [], rows[index:]
    raise ValueError("found no sizes; expected lines such as '64 32'")


def _columns(header: list[str]) -> dict[str, int]:
    return {
        field: header.index(word)
        for field, words in HEADINGS.items()
        for word in reversed(words)
        if word in header
    }


def _numbers(cells: list[str]) -> list[bool]:
    return [_NUMBER.fullmatch(cell) is not None for cell in cells]


def _has_size(cells: list[str]) -> bool:
    return sum(_numbers(cells)) > 1 or any(map(_SIZE.fullmatch, cells))


def _parsed(rows: list[Row], parse: Callable[[list[str]], T]) -> Iterator[tuple[int, T]]:
    for line, cells in rows:
        try:
            yield line, parse(cells)
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None


def _whole(cell: str, what: str, low: int = 1, high: int = MAX_SIDE) -> int:
    match = _WHOLE.fullmatch(cell)
    value = float(match[1].replace(",", ".")) if match else -1.0
    if not (low <= value <= high and value.is_integer()):
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not {cell[:40]!r}")
    return int(value)


def _size(width: str, height: str) -> tuple[int, int]:
    return _whole(width, "width"), _whole(height, "height")


def _spelled_out(cells: list[str]) -> list[str]:
    """The cells that are not empty, with `64x32` or `64 x 32 px` as two plain ones."""
    cells = [cell for cell in cells if cell]
    numbers = _numbers(cells)
    if sum(numbers) > 1:
        first = numbers.index(True)
        return cells[:first] + [cell for cell in cells[first:] if cell.lower() not in _FILLERS]
    sizes = map(_SIZE.fullmatch, cells)
    pairs = zip(cells, sizes, strict=True)
    return [part for cell, size in pairs for part in (size.groups() if size else [cell])]


def _entry_by_position(cells: list[str]) -> Entry:
    cells = _spelled_out(cells)
    numbers = _numbers(cells)
    if sum(numbers) == 2 and all(numbers[:2]):
        return " ".join(cells[2:]), _size(*cells[:2]), 1
    if sum(numbers) == 2 and all(numbers[-2:]):
        return " ".join(cells[:-2]), _size(*cells[-2:]), 1
    advice = "; a header such as 'name,width,height' would tell which they are" * (sum(numbers) > 2)
    raise ValueError(f"expected a width and a height, not {' '.join(cells)[:60]!r}{advice}")


def _entry_by_header(length: int, columns: dict[str, int], cells: list[str]) -> Entry:
    if any(cells[length:]) or len(cells) <= max(columns["width"], columns["height"]):
        raise ValueError(f"expected {length} cells as in the header, not {len(cells)}")
    fields = {field: cells[i] for field, i in columns.items() if i < len(cells)}
    count = _whole(fields.get("count") or "1", "count", 0, MOST_ENTRIES)
    return fields.get("name", ""), _size(fields["width"], fields["height"]), count


def _list(header: list[str], rows: list[Row]) -> list[Event]:
    parse = partial(_entry_by_header, len(header), _columns(header)) if header else None
    entries = list(_parsed(rows, parse or _entry_by_position))
    total = 0
    for line, (_, _, count) in entries:
        if (total := total + count) > MOST_ENTRIES:
            raise ValueError(f"line {line}: a list holds at most {MOST_ENTRIES:,} sizes")
    events: list[Event] = []
    lines: dict[str, int] = {}
    for line, (name, size, count) in entries:
        if not name or lines.setdefault(name, line) != line:
            name = f"{name} (line {line})" if name else f"line {line}"
        for copy in range(count):
            events.append(Event("add", name if count == 1 else f"{name} #{copy + 1}", size, line))
    if not events:
        raise ValueError("every count is 0")
    return events[:-1] if _ends_in_total(events) else events


def _ends_in_total(events: list[Event]) -> bool:
    """Whether the last row is a spreadsheet's sum of the others."""
    if len(events) < 3 or events[-1].name.lower().rstrip("s:") not in ("total", "sum"):
        return False
    sizes = np.array([event.size for event in events])
    return bool((sizes[:-1].sum(axis=0) == sizes[-1]).all())


def _step(cells: list[str]) -> Event:
    action, rest = cells[0].lower(), [cell for cell in cells[1:] if cell]
    if action in ("add", "label"):
        if size := rest and _SIZE.fullmatch(rest[-1]):
            rest[-1:] = size.groups()
        if len(rest) < 3:
            raise ValueError(f"expected '{action} NAME WIDTH HEIGHT'")
        return Event(action, " ".join(rest[:-2]), _size(*rest[-2:]))
    if action in ("use", "remove"):
        if not rest:
            raise ValueError(f"expected '{action} NAME'")
        return Event(action, " ".join(rest))
    if action not in ACTIONS:
        raise ValueError(f"expected one of {', '.join(ACTIONS)}, not {cells[0][:40]!r}")
    return Event(action)


def _need(cells: list[str]) -> tuple[int, Event]:
    cells = [cell for cell in cells if cell]
    if len(cells) != 4:
        raise ValueError("expected 'frame id width height'")
    return _whole(cells[0], "frame", 0, 10**9), Event("add", cells[1], _size(*cells[2:]))


def _frames(rows: list[Row]) -> Iterator[Event]:
    last = None
    for line, (frame, event) in _parsed(rows, _need):
        if last is not None and frame != last:
            if frame < last:
                raise ValueError(
                    f"line {line}: frame {frame} follows frame {last}. Four numbers are read as "
                    "'frame id width height'; other columns need a header"
                )
            yield Event("frame", line=line)
        last = frame
        yield event._replace(line=line)
