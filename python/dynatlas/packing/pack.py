"""`pack`: the typed front of the C packer."""

import os
from collections.abc import Callable, Iterable, Sequence
from time import monotonic
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from . import arguments as check
from .arguments import Fixed, Groups
from .layout import Layout, PackError
from .validation import validate

STRATEGIES = ("auto", *_core.algorithms())
ORDERS = tuple(_core.ORDERS.split())
EFFORTS = ("fast", "good", "best")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

Order: TypeAlias = str | Callable[[NDArray[np.int64], NDArray[np.int64]], ArrayLike]


def pack(
    sizes: ArrayLike,
    page: tuple[int, int | None] = (2048, 2048),
    strategy: str = "auto",
    effort: str = "good",
    padding: int = 0,
    rotate: ArrayLike = False,
    *,
    order: Order | None = None,
    border: int = 0,
    align: int = 1,
    shrink: bool = True,
    power_of_two: bool = False,
    square: bool = False,
    multiple_of: int = 1,
    max_pages: int | None = None,
    groups: Groups | None = None,
    fixed: Fixed | None = None,
    draw_orders: Iterable[Iterable[int]] | None = None,
    time_limit: float | None = None,
    progress: Callable[[float], object] | None = None,
    threads: int | None = None,
    names: Sequence[str] | None = None,
) -> Layout:
    """Place (n, 2) `sizes` on as few, and then as small, pages as possible.

    page: the largest page; `(width, None)` is one strip.
    strategy: one of `STRATEGIES`. "auto" searches; the others make one pass.
    effort: how much work "auto" does: "fast", "good" or "best".
    padding, border: the gap between rectangles, and at the page's edge.
    rotate: whether rectangles may be turned: one bool, or one for each.
    order: the sort for one pass: one of `ORDERS`, or `key(widths, heights)`, lowest first.
    align: each rectangle starts on a block of this side, and shares no block.
    shrink, power_of_two, square, multiple_of: the sizes that pages may have.
    groups: rectangles that share a page: `{name: indices}`, lists of indices, or one label each.
    fixed: `{index: (page, x, y, rotated)}` for rectangles that must stay where they are.
    draw_orders: lists of indices as they are drawn; pages are assigned to cut the draw calls.
    time_limit: seconds for which to keep searching, even after the effort is spent.
    progress: called with the share of the work done, from 0 to 1.
    threads: defaults to all cores. The result does not depend on it.
    names: what to call the rectangles in errors.

    Raises PackError if a rectangle or a group fits no page, or `max_pages` is too few.
    Releases the GIL.
    """
    sizes = check.as_sizes(sizes)
    count = len(sizes)
    padding = check.whole_number(padding, "padding", 0, _core.MAX_SIDE - 1)
    border = check.whole_number(border, "border", 0)
    align = check.whole_number(align, "align", 1)
    multiple_of = check.whole_number(multiple_of, "multiple_of", 1)
    searching = check.position_in(STRATEGIES, strategy, "strategy") == 0
    if searching and order is not None:
        raise ValueError("order needs a named strategy; 'auto' chooses its own")
    if fixed and not (searching or strategy.startswith("maxrects")):
        raise ValueError(f"fixed needs 'auto' or a MaxRects strategy, not {strategy!r}")
    if max_pages is not None:
        check.whole_number(max_pages, "max_pages", 1, 2**63)
    members = {} if groups is None else check.named_groups(groups, count)
    limits = check.page_limits(page, padding)

    result = _core.pack(
        sizes,
        (*limits, multiple_of, power_of_two, square, shrink),
        padding,
        border,
        align,
        check.rotation_flags(rotate, count),
        check.group_labels(members.values(), count) if members and limits[1] else None,
        check.pin_rows(fixed, count) if fixed else None,
        None if searching else strategy,
        *_sorting(order or ("input" if strategy == "cocos" else "height"), sizes),
        check.position_in(EFFORTS, effort, "effort"),
        CORES if threads is None else check.whole_number(threads, "threads", 1),
        None if progress is None and time_limit is None else _poll(progress, time_limit),
    )

    if result is None or len(result) == 2:
        rules = {"border": border, "align": align > 1 and align, "square": square}
        rules |= {"multiple_of": multiple_of > 1 and multiple_of, "power_of_two": power_of_two}
        where = _describe_page(page, rules)
        if result is None:
            raise ValueError(f"no layout is possible on {where}")
        raise _misfit(*result, sizes, names, members, fixed or {}, where)
    layout = Layout(*result, padding, border)
    if fixed:
        validate(layout)
    if max_pages is not None and len(layout.page_sizes) > max_pages:
        raise PackError(
            f"{count} rectangles took {len(layout.page_sizes)} pages of {page[0]}x{page[1]}, but "
            f"max_pages is {max_pages}; no layout has fewer than {layout.least_pages}"
        )
    if progress is not None:
        progress(1.0)
    return layout


def _sorting(order: Order, sizes: NDArray[np.int32]) -> tuple[int, NDArray[np.int32] | None]:
    """A built-in order's number, or each rectangle's rank under the user's key."""
    if not callable(order):
        return check.position_in(ORDERS, order, "order"), None
    keys = np.asarray(order(*sizes.T.astype(np.int64)), float)
    if keys.shape != (len(sizes),) or np.isnan(keys).any():
        raise ValueError(f"order must give one number for each of the {len(sizes)} rectangles")
    return 0, np.unique(keys, return_inverse=True)[1].astype(np.int32)


def _poll(
    progress: Callable[[float], object] | None, time_limit: float | None
) -> Callable[[float], bool]:
    """The core's callback: it reports progress, and says whether there is time left."""
    if time_limit is not None and not time_limit >= 0:
        raise ValueError(f"time_limit must be 0 seconds or more, not {time_limit!r}")
    start, shown = monotonic(), 0.0

    def poll(effort_spent: float) -> bool:
        nonlocal shown
        time_spent = (monotonic() - start) / time_limit if time_limit else 1.0
        if progress is not None:
            shown = max(shown, min(effort_spent, time_spent, 1.0))
            progress(shown)
        return time_spent < 1

    return poll


def _describe_page(page: tuple[int, int | None], rules: dict[str, Any]) -> str:
    text = f"a strip {page[0]} wide" if page[1] is None else f"a {page[0]}x{page[1]} page"
    in_force = ", ".join(f"{name}={value}" for name, value in rules.items() if value)
    return f"{text} with {in_force}" if in_force else text


def _misfit(
    culprit: int,
    fits_alone: bool,
    sizes: NDArray[np.int32],
    names: Sequence[str] | None,
    groups: dict[Any, NDArray[np.int32]],
    fixed: Fixed,
    where: str,
) -> PackError:
    """The error for a rectangle that found no place, alone or with its group."""
    for name, members in groups.items():
        if fits_alone and culprit in members:
            return PackError(f"group {name!r} ({len(members)} rectangles) does not fit on {where}")
    what = f"rectangle {culprit}" if names is None else repr(names[culprit])
    at = f" at its fixed place {fixed[culprit][1:3]}" if culprit in fixed else ""
    width, height = sizes[culprit]
    return PackError(f"{what} ({width}x{height}) does not fit{at} on {where}")
