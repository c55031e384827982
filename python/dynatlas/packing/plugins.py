"""Runs a user's score, packer class or sort order, checks its answers, and words its faults.

csrc/bind/plugin.c calls the drivers' methods.
"""

import ctypes
from collections.abc import Callable, Sequence
from operator import index
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .layout import StrategyError
from .strategy import Strategy, is_packer, name_of, pointer_of

Rect: TypeAlias = tuple[int, int, int, int]
PACKAGE = __file__.rpartition("packing")[0]


def describe(item: int, sizes: NDArray[np.int32], names: Sequence[str] | None) -> str:
    name = item if names is None else names[item]
    what = f"rectangle {name}" if isinstance(name, int) else repr(name)
    return f"{what} ({sizes[item, 0]}x{sizes[item, 1]})"


class Driver:
    """What scores and packer classes share: how their faults are told."""

    score: Callable[..., object] | int | None = None
    """A Python score, or the address of a compiled one."""

    def __init__(
        self, strategy: Strategy, sizes: NDArray[np.int32], names: Sequence[str] | None
    ) -> None:
        self.name, self.sizes, self.names = strategy.name, sizes, names

    def fault(self, step: int, item: int, problem: str) -> StrategyError:
        what = describe(item, self.sizes, self.names)
        return StrategyError(f"strategy {self.name!r}, step {step}, placing {what}: {problem}")

    def raised(self, step: int, item: int, error: BaseException) -> NoReturn:
        if not isinstance(error, Exception):
            raise error
        raise self.fault(step, item, tell(error)) from error


class ScoreDriver(Driver):
    def __init__(
        self, strategy: Strategy, sizes: NDArray[np.int32], names: Sequence[str] | None
    ) -> None:
        super().__init__(strategy, sizes, names)
        rule: Any = strategy.rule
        pointer = pointer_of(rule)
        self.score = rule if pointer is None else ctypes.cast(pointer, ctypes.c_void_p).value

    def as_scores(self, step: int, item: int, answer: object, count: int) -> NDArray[np.float64]:
        """Convert an answer that is not yet a plain array of `count` numbers."""
        scores = _numbers(answer)
        if scores is None or scores.shape != (count,):
            problem = (
                f"it returned {_sketch(answer)}, but needs shape ({count},): one 64-bit number"
            )
            raise self.fault(step, item, f"{problem} for each free rectangle")
        return scores

    def gave_nan(self, step: int, item: int, space: Rect) -> NoReturn:
        raise self.fault(step, item, f"its score for the free rectangle {space} is NaN")


class PackerDriver(Driver):
    def __init__(
        self, strategy: Strategy, sizes: NDArray[np.int32], names: Sequence[str] | None
    ) -> None:
        super().__init__(strategy, sizes, names)
        self.make: Any = strategy.rule

    def clear(self, width: int, height: int) -> None:
        self.page = (width, height)
        self.packer: Any = None  # Made on first use, so that a fault in it has a step to name.
        self.taken: list[tuple[int | None, Rect]] = []

    def occupy(self, *rect: Any) -> None:
        self.taken.append((None, rect))

    def place(self, step: int, item: int, w: int, h: int, may_rotate: bool) -> Rect | None:
        try:
            if self.packer is None:
                self.packer = self.make(*self.page)
                for _, rect in self.taken:
                    self.packer.occupy(*rect)
            answer = self.packer.place(w, h)
            if answer is None and may_rotate:
                w, h = h, w
                answer = self.packer.place(w, h)
        except Exception as error:
            self.raised(step, item, error)
        if answer is None:
            return None
        try:
            x, y = map(index, answer)
        except (TypeError, ValueError):
            problem = f"it returned {answer!r:.60}, not two integers (x, y) or None"
            raise self.fault(step, item, problem) from None
        rect, (width, height) = (x, y, w, h), self.page
        if not (0 <= x <= width - w and 0 <= y <= height - h):
            raise self.fault(step, item, f"{rect} leaves the {width}x{height} page")
        self.taken.append((item, rect))
        return rect

    def overlapped(self, step: int, item: int) -> NoReturn:
        """The core found that the last place was not free."""
        _, rect = self.taken.pop()
        other, at = next(each for each in self.taken if _overlap(rect, each[1]))
        what = "a fixed rectangle" if other is None else describe(other, self.sizes, self.names)
        raise self.fault(step, item, f"{rect} overlaps {what} at {at}")


def driver_for(strategy: Strategy, sizes: NDArray[np.int32], names: Sequence[str] | None) -> Driver:
    return (PackerDriver if is_packer(strategy.rule) else ScoreDriver)(strategy, sizes, names)


def ranks_by(
    key: Callable[..., Any], sizes: NDArray[np.int32], names: Sequence[str] | None
) -> NDArray[np.int32]:
    """Each rectangle's rank under a user's sort key, which may be a tuple of keys."""
    who = f"order {name_of(key)!r}, sorting {len(sizes)} rectangles"
    try:
        answer = key(*sizes.T.astype(np.int64))
    except Exception as error:
        raise StrategyError(f"{who} by arrays of widths and heights: {tell(error)}") from error
    keys = _numbers(answer)
    if keys is not None and keys.ndim == 1:
        keys = keys[None]
    elif not isinstance(answer, tuple):
        keys = None
    if keys is None or keys.shape[1:] != (len(sizes),):
        raise StrategyError(f"{who}: it returned {_sketch(answer)}, not one number for each")
    for item in np.nonzero(np.isnan(keys))[1].tolist():
        raise StrategyError(f"{who}: its key for {describe(item, sizes, names)} is NaN")
    ranks = np.empty(len(sizes), np.int32)
    ranks[np.lexsort(keys[::-1])] = np.arange(len(sizes))
    return ranks


def tell(error: BaseException) -> str:
    """An exception in a user's code, with the line of that code which led to it."""
    from traceback import extract_tb

    frames = [
        frame
        for frame in extract_tb(error.__traceback__)
        if not frame.filename.startswith((PACKAGE, "<frozen"))
    ]
    where = f" (line {frames[0].lineno}, in {frames[0].name})" if frames else ""
    return f"it raised {type(error).__name__}: {error}{where}"


def _numbers(answer: object) -> NDArray[np.float64] | None:
    try:
        array = np.asarray(answer)
    except (TypeError, ValueError):
        return None
    return array.astype(np.float64) if array.dtype.kind in "biuf" else None


def _sketch(answer: object) -> str:
    array = _numbers(answer)
    return f"{answer!r:.60}" if array is None or not array.ndim else f"shape {array.shape}"


def _overlap(a: Rect, b: Rect) -> bool:
    return all(a[i] < b[i] + b[i + 2] and b[i] < a[i] + a[i + 2] for i in (0, 1))
