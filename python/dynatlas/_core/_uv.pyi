# Stubs for csrc/bind/uv.c.
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float32]
_Places: TypeAlias = tuple[int, NDArray[Any], _Floats, NDArray[np.uint8], bool]

def uv_quads(
    places: _Places, flip_x: NDArray[np.bool_], flip_y: NDArray[np.bool_], inset: float, /
) -> _Floats: ...
def uv_nine_slice(places: _Places, borders: _Floats, inset: float, /) -> _Floats: ...
def uv_map(
    places: _Places, trims: _Floats, points: NDArray[np.float64], to_page: bool, /
) -> _Floats: ...
def uv_mesh(
    places: _Places,
    trims: _Floats,
    positions: _Floats,
    pivots: _Floats,
    scales: _Floats,
    angles: _Floats,
    fringe: float,
    /,
) -> tuple[_Floats, NDArray[np.uint32]]: ...
def sample(
    image: NDArray[np.uint8],
    uvs: NDArray[np.float64],
    shifts: NDArray[np.float64],
    nearest: bool,
    /,
) -> _Floats: ...
def next_mipmap(image: NDArray[np.uint8], /) -> NDArray[np.uint8]: ...
