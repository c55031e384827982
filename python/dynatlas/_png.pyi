# Stubs for csrc/bind/png.c.
from os import PathLike

import numpy as np
from numpy.typing import NDArray

def read(path: str | PathLike[str], most_texels: int, /) -> tuple[NDArray[np.uint8], bytes] | None:
    """A sound, standard PNG file's texels and last 128 bytes. None for any other path."""
