# Stubs for csrc/bind/batch.c.
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float32]
_Longs: TypeAlias = NDArray[np.int64]
_Image: TypeAlias = NDArray[np.uint8]

def first_fit_buffers(vertices: NDArray[np.int32], capacity: int, /) -> NDArray[np.int32]: ...
def partition(
    graph: tuple[_Longs, NDArray[np.int32], _Longs, _Longs, NDArray[np.bool_]],
    capacities: _Longs,
    start: NDArray[np.int32],
    seed: int = ...,
    /,
) -> NDArray[np.int32]: ...
def span_of_ids(
    ids: _Longs, issued: int, live: NDArray[np.bool_], holes: bool, /
) -> tuple[int, int]: ...
def write_properties(
    texture: _Floats, offset: int, step: int, width: int, ids: _Longs, values: _Floats, /
) -> None: ...
def published_avatar(
    page: _Image, quad: _Floats, color: _Floats, aspect: float, size: tuple[int, int], /
) -> _Image: ...
def exact_avatar(
    page: _Image,
    quad: _Floats,
    rect: _Floats,
    source: _Floats,
    feather: float,
    opacity: float,
    size: tuple[int, int],
    /,
) -> _Image: ...
