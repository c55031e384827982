"""Turns arguments into the arrays that the core reads: one row for each item, or one for all."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..checks import whole_numbers

MAX_PICTURE_SIDE = 8192
_READ_AS_IS = np.dtype(np.int32), np.dtype(np.int64), np.dtype(np.float32)
_ONE_FLAG = np.array([[False]]), np.array([[True]])


def numbers(value: ArrayLike, name: str) -> NDArray[Any]:
    """`value` as an array of booleans, integers or floats."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold numbers, not values of type {array.dtype}")
    return array


def plain(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """`array` as contiguous, aligned `dtype`; a copy only if it is not that already."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def rows(value: ArrayLike, name: str, width: int, count: int | None = None) -> NDArray[Any]:
    """`value` with shape (1, width) or (count, width). A `count` of None allows any."""
    array = numbers(value, name)
    flat = array.ndim <= 1 and (width == 1 or array.size in (0, width))
    if flat or (array.ndim == 2 and array.shape[1] == width):
        table = array.reshape(-1, width)
        if count is None or len(table) in (1, count):
            return table
    n = "n" if count is None else count
    shapes = f"() or ({n},)" if width == 1 else f"({width},) or ({n}, {width})"
    raise ValueError(f"{name} must have shape {shapes}, not {array.shape}")


def plain_rows(
    value: ArrayLike, name: str, width: int, count: int, dtype: np.dtype[Any]
) -> NDArray[Any]:
    """Rows as the core reads them. An array that is right already costs next to nothing."""
    shape = (count,) if width == 1 else (count, width)
    if (
        type(value) is np.ndarray
        and value.dtype is dtype
        and value.shape == shape
        and value.flags.carray
    ):
        return value
    return plain(rows(value, name, width, count), dtype)


def require(good: NDArray[np.bool_], table: NDArray[Any], name: str, expected: str) -> None:
    """Raise ValueError for the first row of `table` in which `good` is not true throughout."""
    if not good.all():
        row = int(np.argmin(good.reshape(len(table), -1).all(axis=1)))
        where = name if len(table) == 1 else f"{name}[{row}]"
        raise ValueError(f"{where} is {table[row].squeeze().tolist()}; expected {expected}")


def floats(value: ArrayLike, name: str, width: int, count: int | None) -> NDArray[np.float32]:
    """Rows of finite float32."""
    table = plain(rows(value, name, width, count), np.float32)
    require(np.isfinite(table), table, name, "finite numbers")
    return table


def sizes(value: ArrayLike, name: str, count: int) -> NDArray[np.float32]:
    """Rows of width and height."""
    match value:
        case (int() as width, int() as height) if 0 < width < 2**31 and 0 < height < 2**31:
            return np.array([value], np.float32)
    table = plain(rows(value, name, 2, count), np.float32)
    require((table > 0) & (table < np.inf), table, name, "a width and a height above 0")
    return table


def color_bytes(value: ArrayLike, name: str, width: int, count: int | None) -> NDArray[np.uint8]:
    """Rows of colour channels."""
    table = rows(value, name, width, count)
    if table.size and table.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers from 0 to 255, not {table.dtype}")
    require((table >= 0) & (table <= 255), table, name, "0 to 255")
    return plain(table, np.uint8)


def rectangles(value: ArrayLike) -> NDArray[Any]:
    """Rows of x, y, width and height, in a type that the core reads. The core checks the values."""
    table = rows(value, "rects", 4)
    return plain(table, table.dtype if table.dtype in _READ_AS_IS else np.float64)


def flags(value: ArrayLike, name: str, count: int) -> NDArray[np.bool_]:
    if isinstance(value, bool):
        return _ONE_FLAG[value]
    return plain(rows(value, name, 1, count), np.bool_)


def quarter_turns(rotated: ArrayLike, count: int) -> NDArray[np.uint8]:
    """Clockwise quarter turns, from booleans or degrees."""
    table = _ONE_FLAG[rotated] if isinstance(rotated, bool) else rows(rotated, "rotated", 1, count)
    if table.dtype == np.bool_:
        return plain(table, np.bool_).view(np.uint8)
    turns = (table > 0).astype(np.uint8) + (table > 90) + (table > 180)
    known = (table == turns.astype(np.int16) * 90) | (table == 1)
    require(known, table, "rotated", "a bool, or 0, 90, 180 or 270 degrees")
    return plain(turns, np.uint8)


def amount(value: float, name: str, most: float = np.inf) -> float:
    """One finite number from 0 to `most`."""
    if not isinstance(value, (int, float, np.integer, np.floating)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= value <= most or value == np.inf:
        span = "0 or more" if most == np.inf else f"from 0 to {most:g}"
        raise ValueError(f"{name} must be a finite number, {span}, not {value}")
    return float(value)


def pairs(value: ArrayLike, name: str) -> NDArray[np.float64]:
    """Points of shape (..., 2)."""
    array = numbers(value, name)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.shape[-1:] != (2,):
        raise ValueError(f"{name} must have shape (..., 2), not {array.shape}")
    return plain(array, np.float64)


def picture_size(size: int | tuple[int, int]) -> tuple[int, int]:
    """The width and height of a picture to draw, from both or from the side of a square."""
    sides: Any = size if hasattr(size, "__len__") else (size, size)
    width, height = whole_numbers(sides, "size", 2, 1, MAX_PICTURE_SIDE)
    return width, height
