# Stubs for csrc/bind/pack.c.
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..packing.plugins import Driver

_Ints: TypeAlias = NDArray[np.int32]
_Layout: TypeAlias = tuple[_Ints, _Ints, NDArray[np.bool_], _Ints, int, int]

MAX_RECTS: int
ORDERS: str

def pack(
    sizes: _Ints,
    page: tuple[int, int, int, bool, bool, bool],
    padding: int,
    border: int,
    align: int,
    may_rotate: NDArray[np.bool_] | None,
    groups: _Ints | None,
    pins: _Ints | None,
    placer: str | Driver | None,
    order: int,
    ranks: _Ints | None,
    offers: NDArray[np.int64] | None,
    effort: int,
    threads: int,
    poll: Callable[[float], bool] | None,
    /,
) -> _Layout | tuple[int, bool] | None:
    """A layout; or a misfit and whether it fits alone; or None if the rules allow no page."""

def int32_rows(values: ArrayLike, name: str, columns: int, low: int, high: int, /) -> _Ints: ...
def find_overlap(rects: ArrayLike, page: ArrayLike, gap: int, /) -> tuple[int, int] | None: ...
def algorithms() -> list[str]: ...
