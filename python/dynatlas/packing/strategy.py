"""What may stand for a strategy: a name, a score, a sort order or a packer class."""

import ctypes
from _ctypes import CFuncPtr
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import one_of

STRATEGIES = ("auto", *_core.algorithms())
ORDERS = tuple(_core.ORDERS.split())
EFFORTS = ("fast", "good", "best")
SCORE_SIGNATURE = "float64(int32, int32, int32, int32, int32, int32)"
"""For `numba.cfunc`: a free rectangle's x, y, width and height, then the w and h to place."""
CompiledScore = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int32] * 6)
"""The same as a ctypes prototype."""


class Packer(Protocol):
    """Fills one page. Its class is called with the page's width and height."""

    def place(self, w: int, h: int, /) -> tuple[int, int] | None:
        """Take a place and return its x and y, or return None if there is no room."""


class CFunc(Protocol):
    """What `numba.cfunc` makes."""

    @property
    def ctypes(self) -> Any: ...


Score: TypeAlias = Callable[[NDArray[np.int64], int, int], ArrayLike]
Order: TypeAlias = str | Callable[[NDArray[np.int64], NDArray[np.int64]], ArrayLike]
Rule: TypeAlias = str | Score | CFunc | Callable[[int, int], Packer]


class Strategy:
    """A rule together with its sort order or effort, under one name.

    rule: a built-in's name, a scoring function, a compiled score or a packer class. A function
        of two arguments is a sort order for "maxrects-bl".
    order, effort: as in `pack`. Left out, they are the ones that `pack` is given.
    name: what tables, plots and errors call it.
    """

    offers: NDArray[np.int64] | None = None
    """If stepping sets this, `pack` notes in it when each rectangle was last offered."""

    def __init__(
        self,
        rule: Rule | Order = "maxrects-bl",
        order: Order | None = None,
        effort: str | None = None,
        name: str | None = None,
    ) -> None:
        if order is None and _is_order(rule):
            rule, order, name = "maxrects-bl", cast(Order, rule), name or name_of(rule)
        _check_rule(rule)
        if order is not None and not callable(order):
            one_of(order, "order", ORDERS)
        if effort is not None:
            one_of(effort, "effort", EFFORTS)
        self.rule, self.order, self.effort = rule, order, effort
        self.name = name or "/".join(name_of(part) for part in (rule, order, effort) if part)

    def __repr__(self) -> str:
        return f"<Strategy: {self.name}>"


AnyStrategy: TypeAlias = Rule | Order | Strategy


def as_strategy(given: Any, name: str | None = None) -> Strategy:
    if isinstance(given, Strategy):
        return given if name is None else Strategy(given.rule, given.order, given.effort, name)
    if isinstance(given, str) and "/" in given:  # The name that such a Strategy gives itself.
        rule, _, variant = given.partition("/")
        order, effort = (None, variant) if rule == "auto" else (variant, None)
        return Strategy(rule, order, effort, name)
    return Strategy(given, name=name)


def name_of(given: Any) -> str:
    if isinstance(given, str):
        return given
    given = getattr(given, "func", given)  # of a functools.partial
    return str(getattr(given, "__name__", type(given).__name__))


def is_packer(rule: Any) -> bool:
    return isinstance(getattr(rule, "func", rule), type)


def pointer_of(rule: Any) -> Any:
    """The ctypes function pointer of a compiled score, or None for any other rule."""
    pointer = getattr(rule, "ctypes", rule)
    return pointer if isinstance(pointer, CFuncPtr) else None


def _is_order(rule: Any) -> bool:
    function = callable(rule) and not is_packer(rule) and pointer_of(rule) is None
    return function and _takes(rule, 2) and not _takes(rule, 1)


def _takes(function: Callable[..., object], count: int) -> bool:
    from inspect import signature

    try:
        signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # A built-in function may not say what it takes.
        pass
    return True


def _check_rule(rule: Any) -> None:
    name = name_of(rule)
    if isinstance(rule, str):
        one_of(rule, "strategy", STRATEGIES)
    elif (pointer := pointer_of(rule)) is not None:
        wanted = CompiledScore()
        if (pointer.restype, *(pointer.argtypes or ())) != (wanted.restype, *wanted.argtypes):
            raise TypeError(f"the compiled strategy {name!r} must be {SCORE_SIGNATURE}")
        if not pointer:
            raise ValueError("the compiled strategy is a null pointer")
    elif is_packer(rule):
        if not hasattr(getattr(rule, "func", rule), "place"):
            raise TypeError(f"the strategy class {name!r} needs a method place(w, h)")
    elif not callable(rule):
        raise TypeError(f"strategy must be a name, a function or a class, not {rule!r:.60}")
    elif not _takes(rule, 3):
        raise TypeError(
            f"strategy {name!r} must take (free, w, h) as a score, or (widths, heights) as an order"
        )
