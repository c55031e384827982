"""Sets of rectangle sizes to try packers on."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray


def names() -> list[str]:
    """The names of the real size sets."""
    return sorted(each.name.removesuffix(".txt") for each in (files(__name__) / "sizes").iterdir())


def load(name: str) -> NDArray[np.int32]:
    """The (n, 2) trimmed sprite sizes of one real set."""
    if name not in names():
        raise ValueError(f"unknown data set {name!r}; choose from {', '.join(names())}")
    with (files(__name__) / "sizes" / f"{name}.txt").open() as lines:
        return np.loadtxt(lines, np.int32)
