"""`pack`: the typed front of the C packer."""

from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import one_of, whole_number
from ..parallel import CORES
from ..progress import Progress, stage
from . import arguments as check
from .arguments import Fixed, Groups
from .layout import Layout, PackError, StrategyError
from .plugins import describe, driver_for, ranks_by
from .strategy import EFFORTS, ORDERS, STRATEGIES, AnyStrategy, Order, Strategy, as_strategy
from .validation import validate

BUILT_IN = {name: Strategy(name) for name in STRATEGIES}


def pack(
    sizes: ArrayLike,
    page: tuple[int, int | None] = (2048, 2048),
    strategy: AnyStrategy = "auto",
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
    progress: Progress | None = None,
    threads: int | None = None,
    names: Sequence[str] | None = None,
) -> Layout:
    """Place (n, 2) `sizes` on as few, and then as small, pages as possible.

    page: the largest page; `(width, None)` is one strip.
    strategy: one of `STRATEGIES`, or your own (see `dynatlas.lab`). "auto" searches; the others
        make one pass.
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
    Releases the GIL, unless the strategy is written in Python.
    """
    sizes = check.as_sizes(sizes)
    count = len(sizes)
    padding = whole_number(padding, "padding", 0, _core.MAX_SIDE - 1)
    border = whole_number(border, "border", 0, _core.MAX_SIDE)
    align = whole_number(align, "align", 1, _core.MAX_SIDE)
    multiple_of = whole_number(multiple_of, "multiple_of", 1, _core.MAX_SIDE)
    chosen = (isinstance(strategy, str) and BUILT_IN.get(strategy)) or as_strategy(strategy)
    built_in = chosen.rule if isinstance(chosen.rule, str) else None
    searching = built_in == "auto"
    sort = _sort_for(chosen, order)
    if fixed and built_in and not (searching or built_in.startswith("maxrects")):
        raise ValueError(
            f"fixed or kept places need 'auto' or a MaxRects strategy, not {built_in!r}"
        )
    if max_pages is not None:
        whole_number(max_pages, "max_pages", 1, 2**63)
    if names is not None and len(names) != count:
        raise ValueError(f"names has {len(names)} names, but there are {count} rectangles")
    members = {} if groups is None else check.named_groups(groups, count)
    limits = check.page_limits(page, padding)
    flags = check.rotation_flags(rotate, count)
    labels = check.group_labels(members.values(), count) if members and limits[1] else None
    blind = 1.0 if draw_orders is None else 0.2  # The first layout's share of the work.

    result = _core.pack(
        sizes,
        (*limits, multiple_of, power_of_two, square, shrink),
        padding,
        border,
        align,
        flags,
        labels,
        check.pin_rows(fixed, count) if fixed else None,
        None if searching else built_in or driver_for(chosen, sizes, names),
        0 if callable(sort) else ORDERS.index(one_of(sort, "order", ORDERS)),
        ranks_by(sort, sizes, names) if callable(sort) else None,
        chosen.offers,
        EFFORTS.index(one_of(chosen.effort or effort, "effort", EFFORTS)),
        CORES if threads is None else whole_number(threads, "threads", 1, _core.MAX_SIDE),
        None
        if progress is None and time_limit is None
        else _poll(stage(progress, 0, blind), time_limit),
    )

    if result is None or len(result) == 2:
        rules = {"border": border, "align": align > 1 and align, "square": square}
        rules |= {"multiple_of": multiple_of > 1 and multiple_of, "power_of_two": power_of_two}
        where = _describe_page(page, rules)
        if result is None:
            raise ValueError(f"no layout is possible on {where}")
        raise _misfit(*result, describe(result[0], sizes, names), chosen, members, fixed, where)
    layout = Layout(*result, padding, border)
    if fixed:
        validate(layout, names=names)
    if max_pages is not None and len(layout.page_sizes) > max_pages:
        raise PackError(
            f"{count} rectangles took {len(layout.page_sizes)} pages of {page[0]}x{page[1]}, but "
            f"max_pages is {max_pages}; no layout has fewer than {layout.least_pages}"
        )
    if draw_orders is not None:
        from .draw_orders import assign_pages

        options: dict[str, Any] = {
            "page": page,
            "strategy": built_in or Strategy(chosen.rule, name=chosen.name),
            "effort": chosen.effort or effort,
            "padding": padding,
            "order": None if searching else sort,
            "border": border,
            "align": align,
            "shrink": shrink,
            "power_of_two": power_of_two,
            "square": square,
            "multiple_of": multiple_of,
            "threads": threads,
        }
        trials = stage(progress, blind, 1)
        layout = assign_pages(
            layout, draw_orders, sizes, flags, labels, fixed or {}, max_pages, options, trials
        )
    if progress is not None:
        progress(1.0)
    return layout


def _sort_for(strategy: Strategy, order: Order | None) -> Order:
    if order is None:
        order = strategy.order
    elif strategy.order is not None:
        raise ValueError(f"order was given, but strategy {strategy.name!r} has its own")
    if order is None:
        return "input" if strategy.rule == "cocos" else "height"
    if strategy.rule == "auto":
        raise ValueError("order needs a named strategy; 'auto' chooses its own")
    return order


def _poll(progress: Progress | None, time_limit: float | None) -> Callable[[float], bool]:
    """The core's callback: it reports progress, and says whether there is time left."""
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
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
    what: str,
    strategy: Strategy,
    groups: dict[Any, NDArray[np.int32]],
    fixed: Fixed | None,
    where: str,
) -> PackError:
    """The error for a rectangle that found no place, alone or with its group."""
    for name, members in groups.items():
        if fits_alone and culprit in members:
            return PackError(f"group {name!r} ({len(members)} rectangles) does not fit on {where}")
    if fits_alone and not isinstance(strategy.rule, str):
        return StrategyError(f"strategy {strategy.name!r} refused {what} on {where} that is empty")
    at = f" at its fixed place {fixed[culprit][1:3]}" if fixed and culprit in fixed else ""
    return PackError(f"{what} does not fit{at} on {where}")
