"""Checks the arguments of `pack`, and puts them in the form that the C core takes."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set, Sized, ValuesView
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import whole_number

Groups: TypeAlias = Mapping[Any, Iterable[int]] | Iterable[Iterable[int]] | Iterable[Hashable]
Fixed: TypeAlias = Mapping[int, tuple[int, int, int, bool]]


def as_sizes(sizes: ArrayLike) -> NDArray[np.int32]:
    """A private (n, 2) copy."""
    if not isinstance(sizes, list | np.ndarray):
        if isinstance(sizes, Mapping | Set | str) or not isinstance(sizes, Iterable):
            raise TypeError(f"sizes must be (width, height) pairs in order, not {sizes!r:.60}")
        if isinstance(sizes, Iterator | ValuesView):
            sizes = list(islice(sizes, _core.MAX_RECTS + 1))
    if (
        isinstance(sizes, Sized)
        and getattr(sizes, "shape", None) != ()
        and len(sizes) > _core.MAX_RECTS
    ):
        raise ValueError(f"sizes has {len(sizes):,} rows; the limit is {_core.MAX_RECTS:,}")
    return _core.int32_rows(sizes, "sizes", 2, 1, 2**31 - 1)


def page_limits(page: Any, padding: int) -> tuple[int, int]:
    """The width and the height, which is 0 for a strip."""
    try:
        width, height = page
    except (TypeError, ValueError):
        raise TypeError(f"page must be (width, height) or (width, None), not {page!r}") from None
    longest = _core.MAX_SIDE - padding
    return (
        whole_number(width, "the page's width", 1, longest),
        0 if height is None else whole_number(height, "the page's height", 1, longest),
    )


def rotation_flags(rotate: ArrayLike, count: int) -> NDArray[np.bool_] | None:
    if rotate is False:
        return None
    flags = np.asarray(rotate)
    if flags.size and flags.dtype.kind not in "biu":
        raise TypeError(f"rotate must be a bool or one for each rectangle, not {rotate!r:.60}")
    if flags.shape not in ((), (count,)):
        raise ValueError(f"rotate has shape {flags.shape}, but there are {count} rectangles")
    return np.full(count, flags, bool)


def indices(values: Iterable[int], name: str, count: int) -> NDArray[np.int32]:
    return _core.int32_rows(list(values), name, 0, 0, count - 1)


def named_groups(groups: Groups, count: int) -> dict[Hashable, NDArray[np.int32]]:
    """The members of each group, from any of the three ways to write them."""
    if not isinstance(groups, Iterable):
        raise TypeError(f"groups must be lists of indices, or one label each, not {groups!r}")
    members: dict[Hashable, Any] = {}
    rows: list[Any] = list(groups)
    if isinstance(groups, Mapping):
        members.update(groups)
    elif all(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        members.update(enumerate(rows))
    elif len(rows) != count:
        raise ValueError(f"groups has {len(rows)} labels, but there are {count} rectangles")
    else:
        for position, label in enumerate(rows):
            if label is not None and label != -1:
                key = label.item() if isinstance(label, np.generic) else label
                members.setdefault(key, []).append(position)
    return {name: indices(each, f"groups[{name!r}]", count) for name, each in members.items()}


def group_labels(groups: Iterable[NDArray[np.int32]], count: int) -> NDArray[np.int32]:
    """One number for each rectangle, or -1. Groups that share a member become one."""
    parent: dict[int, int] = {}

    def root(member: int) -> int:
        while parent.setdefault(member, member) != member:
            parent[member] = parent[parent[member]]
            member = parent[member]
        return member

    for group in groups:
        for member in group[1:].tolist():
            parent[root(member)] = root(int(group[0]))
    labels = np.full(count, -1, np.int32)
    labels[list(parent)] = [root(member) for member in parent]
    return labels


def pin_rows(fixed: Fixed, count: int) -> NDArray[np.int32]:
    """(n, 4): page, x, y and rotated, with page -1 for a rectangle that is free to move."""
    if not isinstance(fixed, Mapping):
        raise TypeError(f"fixed must be {{index: (page, x, y, rotated)}}, not {fixed!r:.60}")
    pins = np.full((count, 4), -1, np.int32)
    places = _core.int32_rows(list(fixed.values()), "fixed", 4, 0, _core.MAX_SIDE)
    pins[indices(fixed, "the keys of fixed", count)] = places
    return pins
