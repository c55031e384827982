"""Checks a layout from first principles. It shares no code with the packers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .layout import Layout, PackError


def validate(
    layout: Layout,
    sizes: ArrayLike | None = None,
    *,
    rotate: ArrayLike = True,
    names: Sequence[str] | None = None,
) -> None:
    """Raise PackError, naming the rectangles, unless the layout is sound.

    Every rectangle must lie on a page and inside its border, at least the padding away from the
    others. With `sizes`, each must have its own size, turned only if flagged and `rotate` allows.
    `names` are what to call them.
    """
    rects = np.asarray(layout.rects, np.int64)
    corner, size = rects[:, :2], rects[:, 2:]

    def where(index: int) -> str:
        return f"{index if names is None else repr(names[index])} at {rects[index].tolist()}"

    def refuse(faulty: NDArray[np.bool_], fault: str) -> None:
        if faulty.any():
            index = int(np.nonzero(faulty)[0][0])
            raise PackError(f"rectangle {where(index)} {fault}")

    if sizes is not None:
        given = np.reshape(sizes, (-1, 2))
        if len(given) != len(rects):
            raise PackError(f"the layout has {len(rects)} rectangles, not {len(given)}")
        expected = np.where(layout.rotated[:, None], given[:, ::-1], given)
        refuse(size != expected, "does not have the size that it was given")
    refuse(size < 1, "is empty")
    refuse(layout.rotated & ~np.asarray(rotate, bool), "is rotated, and may not be")
    refuse((layout.page < 0) | (layout.page >= len(layout.page_sizes)), "is on no page")
    limit = layout.page_sizes[layout.page] - layout.border
    refuse((corner < layout.border) | (corner + size > limit), "leaves its page or border")
    if pair := _core.find_overlap(rects, layout.page, layout.padding):
        first, second = map(where, pair)
        fault = f"are less than {layout.padding} apart" if layout.padding else "overlap"
        raise PackError(f"rectangles {first} and {second} {fault}")
