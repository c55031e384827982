# Stubs for csrc/bind/pixel.c. Images are (height, width, 4), not empty, with contiguous rows.
import numpy as np
from numpy.typing import NDArray

def trim(image: NDArray[np.uint8], /) -> tuple[int, int, int, int]:
    """x, y, width and height of the visible texels; (0, 0, 1, 1) if there are none."""

def paste(
    target: NDArray[np.uint8], source: NDArray[np.uint8], x: int, y: int, turns: int = 0, /
) -> None:
    """Copy `source`, turned clockwise, to (x, y), and extrude it over the rest of `target`."""

def bleed(image: NDArray[np.uint8], radius: int, /) -> None: ...
def premultiply(image: NDArray[np.uint8], /) -> None: ...
def unpremultiply(image: NDArray[np.uint8], /) -> None: ...
def resize(target: NDArray[np.uint8], source: NDArray[np.uint8], /) -> None: ...
def scanlines(image: NDArray[np.uint8], top: int, bottom: int, predict: bool, /) -> bytes: ...
def cut(
    image: NDArray[np.uint8], trim: bool, ring: int, alpha: int, radius: int, /
) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    """A new block and the trim's offset. `alpha` is 0 to keep, 1 to bleed, 2 to premultiply."""
