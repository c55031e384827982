"""Checks of arguments, with errors that name the argument."""

from collections.abc import Collection, Sequence
from operator import index

INT32_MAX = 2**31 - 1


class UnknownNameError(KeyError, ValueError):
    """A failed look-up, which is also bad input."""

    __str__ = ValueError.__str__


def whole_number(value: int, name: str, low: int, high: int = INT32_MAX) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return index(value)


def whole_numbers(values: Sequence[int], name: str, count: int, low: int, high: int) -> list[int]:
    if not hasattr(values, "__len__") or len(values) != count:
        raise TypeError(f"{name} must be {count} whole numbers, not {values!r}")
    return [whole_number(value, f"{name}[{i}]", low, high) for i, value in enumerate(values)]


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
    return value


def rect_within(rect: Sequence[int], size: Sequence[int]) -> None:
    x, y, width, height = rect
    if x + width > size[0] or y + height > size[1]:
        raise ValueError(f"rect {tuple(rect)} reaches outside its {size[0]}x{size[1]} image")
