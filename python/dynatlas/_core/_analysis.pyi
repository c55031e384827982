# Stubs for csrc/bind/analysis.c.
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Page: TypeAlias = NDArray[np.uint8] | tuple[int, int]

def classify(
    page: _Page, frames: ArrayLike, kept: ArrayLike, gutter: tuple[int, int, int], step: int = 0, /
) -> tuple[NDArray[np.int64], tuple[int, int, int, int], NDArray[np.uint8]]: ...
def find_originals(
    pages: tuple[NDArray[np.uint8], ...], places: ArrayLike, rings: bool, /
) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
def find_overlaps(page: _Page, frames: ArrayLike, /) -> NDArray[np.int32]: ...
def find_bleeding(
    page: _Page, frames: ArrayLike, level: int, ring: int, /
) -> NDArray[np.int32]: ...
def measure_rims(page: NDArray[np.uint8], frames: ArrayLike, /) -> NDArray[np.int64]: ...
