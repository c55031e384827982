"""Readies strategies for the journey to an executor's workers."""

import pickle
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache
from typing import Any

from ..packing.strategy import SCORE_SIGNATURE, Strategy, pointer_of


def shippable(strategy: Strategy, executor: Executor) -> Strategy:
    rule = strategy.rule
    if pointer_of(rule) is not None and hasattr(rule, "__wrapped__"):
        import numba

        shipped = _Shipped(numba.njit(rule.__wrapped__), rule)
        strategy = Strategy(shipped, strategy.order, strategy.effort, strategy.name)
    if isinstance(executor, ProcessPoolExecutor):
        try:
            pickle.dumps(strategy)
        except (pickle.PicklingError, AttributeError, TypeError, ValueError) as error:
            raise TypeError(
                f"strategy {strategy.name!r} cannot be sent to a process pool; "
                f"define it at the top level of a module ({error})"
            ) from error
    return strategy


class _Shipped:
    """A numba `cfunc` cannot be pickled, but an `njit` function can, so it travels as one."""

    def __init__(self, source: Any, cfunc: Any = None) -> None:
        self._source, self._cfunc = source, cfunc

    @property
    def ctypes(self) -> Any:
        return (self._cfunc or _compile(self._source)).ctypes

    def __reduce__(self) -> tuple[Any, ...]:
        return _Shipped, (self._source,)


@cache
def _compile(source: Any) -> Any:
    import numba

    return numba.cfunc(SCORE_SIGNATURE)(source.py_func)
