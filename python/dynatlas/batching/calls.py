"""Counts the draw calls of a draw order by Cocos Creator's rules, and explains each break."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import whole_number
from ..text import counted
from ..uv import columns

if TYPE_CHECKING:
    from .sources import AnyAtlas

CAUSES = ("texture", "material", "layer", "stencil", "buffer", "alone")
MAX_BUFFER_SIZE = 1 << 24

Ids = Iterable[Hashable] | NDArray[Any]


class Break(NamedTuple):
    """The start of a new batch."""

    position: int
    """The first item of the new batch, in the draw order."""
    causes: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class DrawCalls:
    """The batches of one draw order."""

    starts: NDArray[np.intp]
    """The position of each batch's first item."""
    reasons: NDArray[np.uint8]
    """One for each break: bit k is set if `CAUSES[k]` is a cause of it."""
    before: int
    """The count without the atlas."""
    refused: dict[Hashable, str] = field(default_factory=dict)
    """The items that draw from their own texture, and why."""

    @property
    def count(self) -> int:
        return len(self.starts)

    @property
    def causes(self) -> dict[str, int]:
        """In how many breaks each cause has a part."""
        counts = (int(np.count_nonzero(self.reasons & 1 << k)) for k in range(len(CAUSES)))
        return {cause: count for cause, count in zip(CAUSES, counts, strict=True) if count}

    @property
    def breaks(self) -> list[Break]:
        named = {
            bits: tuple(cause for k, cause in enumerate(CAUSES) if bits >> k & 1)
            for bits in np.unique(self.reasons).tolist()
        }
        rows = zip(self.starts[1:].tolist(), self.reasons.tolist(), strict=True)
        return [Break(position, named[bits]) for position, bits in rows]

    def __str__(self) -> str:
        text = counted(self.count, "draw call")
        if self.before != self.count:
            text += f" ({self.before:,} without the atlas)"
        if causes := self.causes:
            text += "; breaks: " + ", ".join(f"{cause} {n:,}" for cause, n in causes.items())
        return text + (f"; {len(self.refused):,} not in the atlas" if self.refused else "")

    def __repr__(self) -> str:
        return f"<DrawCalls: {self}>"


def draw_calls(
    textures: Ids,
    materials: Ids | None = None,
    *,
    atlas: "AnyAtlas | None" = None,
    layers: Ids | None = None,
    stencils: Ids | None = None,
    vertices: ArrayLike | None = None,
    buffers: Ids | None = None,
    buffer_size: int | None = 4096,
    alone: ArrayLike = False,
) -> DrawCalls:
    """Count the batches of items in draw order. Each argument has one id for each item.

    Neighbours share a call if their texture, material, layer, stencil stage and vertex buffer are
    equal, and neither is drawn `alone`. Unless `buffers` are given, each item's `vertices` (4 by
    default) go to the first buffer of `buffer_size` with room; None means no limit.

    With an `atlas`, `textures` are its sprites: names of an Atlas, keys of a DynamicAtlas, indices
    of a Layout, or frames and components for a Cocos manager. A copy of the manager is offered
    those that it has neither packed nor refused yet, so no argument changes.
    """
    items = _sequence(textures, "textures")
    count = len(items)
    refused: dict[Hashable, str] = {}
    if atlas is None:
        own = shared = _changes(items, "textures", count)
    else:
        from .sources import look_up

        found = look_up(items, atlas)
        own, shared = (_changes(ids, "textures", count) for ids in (found.own, found.shared))
        vertices = found.vertices if vertices is None else vertices
        alone = columns.flags(alone, "alone", count)[:, 0] | found.alone
        refused = found.refused
    if buffers is None and buffer_size is not None:
        buffers = _first_fit(4 if vertices is None else vertices, buffer_size, count)

    others = np.zeros(max(count - 1, 0), np.uint8)
    states = {"material": materials, "layer": layers, "stencil": stencils, "buffer": buffers}
    for cause, ids in states.items():
        if ids is not None:
            changes = _changes(_sequence(ids, f"{cause}s"), f"{cause}s", count)
            others |= changes * np.uint8(1 << CAUSES.index(cause))
    single = np.broadcast_to(columns.flags(alone, "alone", count)[:, 0], count)
    if single.any():
        others |= (single[1:] | single[:-1]) * np.uint8(1 << CAUSES.index("alone"))

    reasons = others | shared
    breaking = reasons != 0
    starts = np.flatnonzero(np.concatenate([np.ones(min(count, 1), bool), breaking]))
    before = min(count, 1) + int(np.count_nonzero(others | own))
    return DrawCalls(starts, reasons[starts[1:] - 1], before, refused)


def _sequence(ids: Ids, name: str) -> NDArray[Any]:
    """The ids in an array. Those of a list stay objects, so 1 and "1" remain different."""
    if hasattr(ids, "__array__"):
        array = np.asarray(ids)
        if array.ndim != 1:
            raise ValueError(f"{name} must have shape (n,), not {array.shape}")
        return array
    if isinstance(ids, str | set | frozenset) or not isinstance(ids, Iterable):
        raise TypeError(f"{name} must be ids in draw order, not {type(ids).__name__}")
    return np.fromiter(ids, object)


def _changes(ids: NDArray[Any], name: str, count: int) -> NDArray[np.bool_]:
    """Whether each item's id differs from that of the item before."""
    if len(ids) != count:
        raise ValueError(f"{name} has {len(ids)} ids, but textures has {count}")
    try:
        return np.asarray(ids[1:] != ids[:-1])
    except ValueError:
        raise TypeError(f"{name} must be ids, such as numbers or names, not arrays") from None


def _first_fit(vertices: ArrayLike, buffer_size: int, count: int) -> NDArray[np.int32]:
    buffer_size = whole_number(buffer_size, "buffer_size", 1, MAX_BUFFER_SIZE)
    table = columns.rows(vertices, "vertices", 1, count)
    fits = (table >= 0) & (table <= buffer_size) & (table == table // 1)
    columns.require(fits, table, "vertices", f"a whole number from 0 to {buffer_size}")
    each = columns.plain(np.broadcast_to(table[:, 0], count), np.int32)
    return _core.first_fit_buffers(each, buffer_size)
