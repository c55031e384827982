"""Pins: places that sprites must have, such as those they keep from an earlier atlas."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .. import _core
from ..animations import title_and_number, without_image_suffix
from ..atlas import Atlas, Frame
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
    if not isinstance(fixed, Mapping):
        raise TypeError(f"fixed must be {{name: (page, x, y, rotated)}}, not {fixed!r:.60}")
    pins = {}
    for name in known_names(fixed, cuts, "fixed"):
        place = _core.int32_rows([fixed[name]], f"fixed[{name!r}]", 4, 0, _core.MAX_SIDE)
        page, x, y, rotated = place[0].tolist()
        pins[name] = Pin(page, x, y, bool(rotated))
    return pins


def kept_places(
    old: Atlas, cuts: Mapping[str, Cut], ring: int, may_rotate: Callable[[str], bool]
) -> dict[str, Pin]:
    """A sprite stays if its trimmed size is as it was, so one that was only repainted stays too."""
    claims: dict[Pin, dict[str, Frame]] = {}
    for name, cut in cuts.items():
        frame, (width, height) = _earlier_frame(old, name), cut.block.size
        if frame is None or frame.size != (width - 2 * ring, height - 2 * ring):
            continue
        pin = Pin(frame.page, *frame.rect[:2], frame.rotation % 180 != 0)
        if may_rotate(name) or not pin.rotated:
            claims.setdefault(pin, {})[name] = frame

    pins: dict[str, Pin] = {}
    for pin, names in claims.items():
        owner = next(iter(names))
        if len({cuts[name].block for name in names}) > 1:  # They shared a place, and now differ.
            owner = max(names, key=lambda name: _unchanged(old, names[name], cuts[name], ring))
        pins |= {name: pin for name in names if cuts[name].block == cuts[owner].block}
    return pins


def _earlier_frame(old: Atlas, name: str) -> Frame | None:
    """Other tools drop the extension, and in libGDX's files `walk-03.png` is `walk_3`."""
    if frame := old.frames.get(name) or old.frames.get(without_image_suffix(name)):
        return frame
    numbered = title_and_number(name)
    return numbered and old.frames.get("{}_{}".format(*numbered))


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
            f"{name!r} cannot stay at ({pin.x}, {pin.y}): there is no room for its {ring} px ring; "
            "use a smaller extrude"
        )
    return pin.page, pin.x - ring, pin.y - ring, pin.rotated


def _unchanged(old: Atlas, frame: Frame, cut: Cut, ring: int) -> bool:
    x, y, width, height = frame.rect
    was = np.rot90(old.pages[frame.page][y : y + height, x : x + width], frame.rotation // 90)
    now = cut.block.texels[ring:, ring:][: was.shape[0], : was.shape[1]]
    return np.array_equal(was, now)
