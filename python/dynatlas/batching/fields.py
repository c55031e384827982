"""Where each field of each instance lies in a property texture."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import one_of, whole_number

MAX_TEXELS = 64
"""For one instance."""
MAX_HEIGHT = 16384
MAX_IDS = 1 << 24
"""What the RGB of a colour can tell apart."""
PUBLISHED_COLUMNS = 128

# GLSL reserves names with two underscores in a row, and the accessors' prefix ends in one.
_IDENTIFIER = re.compile(r"(?!.*__)[A-Za-z][A-Za-z0-9_]{0,199}")


class Field(NamedTuple):
    start: int
    """The first of its floats among those of an instance."""
    width: int


class FieldLayout:
    """Instances lie side by side in bands of `columns`.

    A band is one row, with each instance's texels next to each other. In the published layout there
    is one band, and they lie below each other.
    """

    def __init__(self, fields: Mapping[str, int], layout: str) -> None:
        self.published = one_of(layout, "layout", ("grid", "published")) == "published"
        self.fields = _place(fields)
        self.texels = (sum(list(self.fields.values())[-1]) + 3) // 4
        if self.texels > MAX_TEXELS:
            raise ValueError(f"the fields need {self.texels} texels; the limit is {MAX_TEXELS}")
        self.step = 4 if self.published else 4 * self.texels
        """The floats from one id to the next."""
        if self.published:
            self.columns = self.most_instances = PUBLISHED_COLUMNS
            self.band_shape = (self.texels, self.columns, 4)
        else:
            # A power of two, so that a shader divides an id exactly. WebGL 2 promises 2048 texels.
            self.columns = max(2048 >> (self.texels - 1).bit_length(), 64)
            self.most_instances = min(self.columns * MAX_HEIGHT, MAX_IDS)
            self.band_shape = (1, self.columns * self.texels, 4)

    def blank(self, bands: int) -> NDArray[np.float32]:
        """A texture with nothing set."""
        height, width, _ = self.band_shape
        texture = np.zeros((bands * height, width, 4), np.float32)
        if self.published:
            texture[:] = 1, 0, 1, 1
        return texture

    def instances(self, texture: NDArray[np.float32]) -> NDArray[np.float32]:
        """A view of `texture` as (ids, texels, 4)."""
        return texture.swapaxes(0, 1) if self.published else texture.reshape(-1, self.texels, 4)

    def offset(self, start: int) -> int:
        """The distance in the texture from an instance's first float to one of its others."""
        return start // 4 * 4 * self.columns + start % 4 if self.published else start

    def region(self, first: int, last: int) -> tuple[int, int, int, int]:
        """The x, y, width and height that hold the ids from `first` to `last`."""
        if self.published:
            return first, 0, last - first + 1, self.texels
        (top, left), bottom = divmod(first, self.columns), last // self.columns
        if top == bottom:
            return left * self.texels, top, (last - first + 1) * self.texels, 1
        return 0, top, self.columns * self.texels, bottom - top + 1


def _place(fields: Mapping[str, int]) -> dict[str, Field]:
    """Lay the fields out in order. One that does not fit the rest of a texel starts the next."""
    if not isinstance(fields, Mapping):
        raise TypeError(f"fields must map names to numbers of floats, not {fields!r}")
    if not fields:
        raise ValueError("fields is empty")
    placed, end = {}, 0
    for name, given in fields.items():
        if not isinstance(name, str) or not _IDENTIFIER.fullmatch(name):
            raise ValueError(
                f"field name {name!r} is not an identifier: an ASCII letter, then up to 199 "
                "letters, digits and single underscores"
            )
        if name == "key":
            raise ValueError("a field cannot be named 'key', which is an argument of add")
        width = whole_number(given, f"the size of field {name!r}", 1, 4 * MAX_TEXELS)
        start = end + -end % 4 if end % 4 + width > 4 else end
        placed[name], end = Field(start, width), start + width
    return placed
