"""What readers hand to `load`, and what `save` hands to writers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, NamedTuple

from ..atlas import Frame, Triangle
from ..images import MAX_TEXELS

Size = tuple[int, int]

_RANGE = 2**30  # The sum of two numbers below this fits the core's integers.

APP = "dynatlas"
"""How our descriptors name their writer, where the format has a place for it."""


class Sheet(NamedTuple):
    """A page as a descriptor declares it, before its image has been opened."""

    image: str
    size: Size | None
    entries: Iterable[tuple[str, Any]]
    """Frame names, each with its record in the format's own terms."""


@dataclass
class Descriptor:
    """The content of one file."""

    sheets: list[Sheet]
    decode: Callable[[Any, int, Size], Frame]
    """Makes a frame from a record, its page's number and that page's size."""
    related: list[str] = field(default_factory=list)
    """The descriptors of the atlas' other pages."""
    animations: dict[str, list[str]] = field(default_factory=dict)
    scale: float = 1.0
    premultiplied: bool = False
    filter: tuple[str, str] | None = None
    numbered: bool = False
    """Whether numbered names stand for animations."""
    stretches: bool = False
    """Whether engines stretch a page to the size that is declared for it."""
    format: str | None = None
    """Its format, if its engine could not read the default one for its extension."""


class Page(NamedTuple):
    """A page to be described. Files are named relative to the folder being written."""

    descriptor: str
    image: str
    size: Size
    frames: dict[str, Frame]


def siblings(pages: list[Page], page: Page) -> list[str]:
    return [other.descriptor for other in pages if other is not page]


def check(frame: Frame) -> tuple[str, str] | None:
    """Return the frame's misplacement, and raise for numbers that no later step could use."""
    x, y, width, height = frame.rect
    (left, top), (source_width, source_height) = frame.offset, frame.source_size
    page_width, page_height = frame.page_size
    across, down = (height, width) if frame.rotation % 180 else (width, height)
    try:
        bits = x | y | width | height | left | top | source_width | source_height
    except TypeError:
        raise ValueError("its rectangle, offset and size must be whole numbers") from None
    # One test passes nearly every frame: no number is large, and none of these is negative.
    room = (page_width - x - width) | (page_height - y - height)
    if 0 <= bits | room | (source_width - left - across) | (source_height - top - down) < 2**14:
        return None
    if min(width, height, source_width, source_height) < 0:
        raise ValueError("it has a negative size")
    if abs(largest := max(*frame.rect, *frame.offset, *frame.source_size, key=abs)) >= _RANGE:
        raise ValueError(f"{largest!s:.40} is out of range")
    if int(source_width) * int(source_height) > MAX_TEXELS:
        size = f"{source_width}x{source_height}"
        raise ValueError(f"its size, {size}, is past the limit of {MAX_TEXELS:,} texels")
    return frame.misplacement()


def as_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{what} must be text, not {value!r:.40}")
    return value


def as_texts(value: object, what: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"{what} must be a list of names, not {value!r:.40}")
    return value


def as_flag(value: object, what: str) -> bool:
    if value in (False, "false", "False", None):
        return False
    if value in (True, "true", "True"):
        return True
    raise ValueError(f"{what} must be true or false, not {value!r:.40}")


def as_number(value: Any) -> float:
    try:
        if type(value) is not bool and isfinite(number := float(value)):
            return number
    except (ValueError, TypeError, OverflowError):
        pass
    raise ValueError(f"{value!r:.40} is not a number")


def as_whole(value: Any) -> int:
    """Some tools write 12 as 12.0 or "12"."""
    if not (number := as_number(value)).is_integer():
        raise ValueError(f"{value!r:.40} is not a whole number")
    return int(number)


class _Wholes(dict[str, int]):
    """The same few numbers recur, and looking one up is much quicker than parsing it."""

    def __missing__(self, text: str) -> int:
        number = as_whole(text)
        if len(text) <= 6 and len(self) < 2**16:
            self[text] = number
        return number


WHOLE = _Wholes()
"""`as_whole` for text, as `WHOLE["12"]`."""


def as_scale(value: object) -> float:
    if (scale := as_number(value)) <= 0:
        raise ValueError(f"the scale must be above 0, not {value!r:.40}")
    return scale


def as_mesh(coordinates: list[Any], corners: list[Any]) -> tuple[Triangle, ...] | None:
    """From the x and y of each point in turn, and three numbers of points for each triangle."""
    numbers = [as_number(value) for value in coordinates]
    points = list(zip(numbers[::2], numbers[1::2], strict=False))
    chosen = [as_whole(corner) for corner in corners]
    if len(numbers) % 2 or len(chosen) % 3 or not all(0 <= at < len(points) for at in chosen):
        raise ValueError("its triangles do not match its vertices")
    if any(abs(number) >= _RANGE for number in numbers):
        raise ValueError("a vertex is out of range")
    starts = range(0, len(chosen), 3)
    return tuple(tuple(points[at] for at in chosen[start : start + 3]) for start in starts) or None


def spell(number: float) -> str:
    """The shortest text that reads back exactly, without the ".0" of a whole number."""
    return repr(float(number)).removesuffix(".0")
