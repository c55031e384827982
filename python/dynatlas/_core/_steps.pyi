# Stubs for csrc/bind/steps.c.
import numpy as np
from numpy.typing import ArrayLike, NDArray

def carve(free: ArrayLike, taken: ArrayLike, /) -> NDArray[np.int32]: ...
