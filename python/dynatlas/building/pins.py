"""Pins: places that sprites must have, such as those they keep from an earlier atlas."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .. import _core
from ..atlas import Atlas, Frame
from ..checks import whole_numbers
from ..packing import PackError
from .blocks import Block, Cut
from .names import known_names


class Pin(NamedTuple):
    """The place of a frame, without its ring."""

    page: int
    x: int
    y: int
    rotated: bool


def fixed_places(fixed: Mapping[str, Sequence[int]], cuts: Mapping[str, Cut]) -> dict[str, Pin]:
    pins = {}
    for name in known_names(fixed, cuts, "fixed"):
        page, x, y, rotated = whole_numbers(fixed[name], f"fixed[{name!r}]", 4, 0, _core.MAX_SIDE)
        pins[name] = Pin(page, x, y, bool(rotated))
    return pins


def kept_places(
    old: Atlas, cuts: Mapping[str, Cut], ring: int, may_rotate: Callable[[str], bool]
) -> dict[str, Pin]:
    """A sprite stays if its trimmed size is as it was, so one that was only repainted stays too."""
    claims: dict[Pin, list[str]] = {}
    for name, cut in cuts.items():
        frame, (width, height) = old.frames.get(name), cut.block.size
        if frame is None or frame.size != (width - 2 * ring, height - 2 * ring):
            continue
        pin = Pin(frame.page, *frame.rect[:2], frame.rotation % 180 != 0)
        if may_rotate(name) or not pin.rotated:
            claims.setdefault(pin, []).append(name)

    pins: dict[str, Pin] = {}
    for pin, names in claims.items():
        owner = names[0]
        if len({cuts[name].block for name in names}) > 1:  # They shared a place, and now differ.
            owner = max(names, key=lambda name: _unchanged(old, old.frames[name], cuts[name], ring))
        pins |= {name: pin for name in names if cuts[name].block == cuts[owner].block}
    return pins


def distinct_blocks(
    cuts: Mapping[str, Cut], pins: Mapping[str, Pin]
) -> tuple[dict[str, Block], dict[str, int]]:
    """The blocks to pack, each under its first sprite's name, and each sprite's index among them.

    Equal blocks are one, unless they are pinned to different places.
    """
    blocks: dict[str, Block] = {}
    known: dict[tuple[Block, Pin | None], int] = {}
    index = {}
    for name in sorted(cuts, key=lambda name: name not in pins):
        block = cuts[name].block
        index[name] = known.setdefault((block, pins.get(name)), len(blocks))
        if index[name] == len(blocks):
            blocks[name] = block
            if name in pins:
                known.setdefault((block, None), index[name])
    return blocks, index


def block_place(name: str, pin: Pin, ring: int) -> tuple[int, int, int, bool]:
    if min(pin.x, pin.y) < ring:
        raise PackError(
            f"{name!r} cannot stay at ({pin.x}, {pin.y}): there is no room for its {ring} px ring"
        )
    return pin.page, pin.x - ring, pin.y - ring, pin.rotated


def _unchanged(old: Atlas, frame: Frame, cut: Cut, ring: int) -> bool:
    x, y, width, height = frame.rect
    was = np.rot90(old.pages[frame.page][y : y + height, x : x + width], frame.rotation // 90)
    now = cut.block.texels[ring:, ring:][: was.shape[0], : was.shape[1]]
    return np.array_equal(was, now)
