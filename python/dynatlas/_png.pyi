# Stubs for csrc/bind/png.c.
import numpy as np
from numpy.typing import NDArray

def decode(head: bytes, scanlines: bytes, /) -> NDArray[np.uint8]: ...
