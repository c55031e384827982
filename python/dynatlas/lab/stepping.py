"""A packing, one rectangle at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from .. import _core
from ..checks import whole_number
from ..packing import AnyStrategy, Layout, pack
from ..packing.strategy import Strategy, as_strategy
from .sources import Source, load_sizes

if TYPE_CHECKING:
    from ..analysis.pictures import Picture
    from .animation import Animation


@dataclass(frozen=True, eq=False)
class Step:
    """One rectangle being placed. Rectangles are x, y, width and height on the page."""

    number: int
    item: int
    """The rectangle's index in the input."""
    page: int
    rect: tuple[int, int, int, int]
    """The place that was chosen."""
    rotated: bool
    placed: NDArray[np.int32]
    """(m, 4): what lay on the page before."""
    free: NDArray[np.int32]
    """(k, 4): the page's maximal free rectangles before, less the padding and the border."""
    page_size: tuple[int, int]
    """The size that the page has in the end."""

    @property
    def fitting(self) -> NDArray[np.int32]:
        """The free rectangles that could have held it, lying as it does."""
        return self.free[(self.free[:, 2:] >= self.rect[2:]).all(axis=1)]

    def picture(self, size: int = 400) -> "Picture":
        """What was placed in blue, `fitting` in green and the choice in red, `size` pixels long."""
        from .animation import draw_step

        return draw_step(self, size)

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()

    def __repr__(self) -> str:
        return f"<Step {self.number}: rectangle {self.item} at {self.rect} on page {self.page}>"


class Steps(Sequence[Step]):
    """The steps that led to `layout`. Each is worked out when it is asked for."""

    def __init__(self, layout: Layout, sequence: NDArray[np.intp], room: tuple[int, int]) -> None:
        self.layout = layout
        self._sequence, self._room = sequence, room
        self._rects, self._pages = layout.rects[sequence], layout.page[sequence]
        self._rects.flags.writeable = False

    def __len__(self) -> int:
        return len(self._sequence)

    @overload
    def __getitem__(self, key: int) -> Step: ...
    @overload
    def __getitem__(self, key: slice) -> list[Step]: ...
    def __getitem__(self, key: int | slice) -> Step | list[Step]:
        if isinstance(key, slice):
            return list(self._replay(range(len(self))[key]))
        if not -len(self) <= key < len(self):
            raise IndexError(f"there is no step {key} among {len(self)}")
        return next(self._replay([range(len(self))[key]]))

    def __iter__(self) -> Iterator[Step]:
        return self._replay(range(len(self)))

    def spaced(self, count: int) -> list[Step]:
        """At most `count` steps at even intervals, ending with the last."""
        count = min(whole_number(count, "count", 1), len(self))
        return list(self._replay([(i + 1) * len(self) // count - 1 for i in range(count)]))

    def picture(self, count: int = 6, size: int = 260, columns: int = 3) -> "Picture":
        """`count` steps at even intervals, side by side."""
        from ..analysis.pictures import side_by_side

        return side_by_side([("", step.picture(size)) for step in self.spaced(count)], columns)

    def animation(self, frames: int = 100, size: int = 400, fps: float = 5) -> "Animation":
        """Every step, or `frames` of them at even intervals. Jupyter plays it."""
        from .animation import Animation

        return Animation([step.picture(size) for step in self.spaced(frames)], fps)

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()

    def __repr__(self) -> str:
        return f"<Steps to {self.layout!r}>"

    def _replay(self, numbers: Sequence[int]) -> Iterator[Step]:
        """Going forwards on a page, the free rectangles carry on from the step before."""
        layout, done, page = self.layout, 0, -1
        for number in numbers:
            if self._pages[number] != page or number < done:
                page = int(self._pages[number])
                first = done = int(np.searchsorted(self._pages, page))
                empty = [layout.border] * 2 + [side - 2 * layout.border for side in self._room]
                free = np.array([empty], np.int32)
            free, done = _core.carve(free, self._padded(self._rects[done:number])), number
            item = int(self._sequence[number])
            rect, size = self._rects[number].tolist(), layout.page_sizes[page].tolist()
            rotated, placed = bool(layout.rotated[item]), self._rects[first:number]
            yield Step(number, item, page, tuple(rect), rotated, placed, free.copy(), tuple(size))

    def _padded(self, rects: NDArray[np.int32]) -> NDArray[np.int32]:
        near = np.maximum(rects[:, :2] - self.layout.padding, 0)
        far = np.minimum(rects[:, :2] + rects[:, 2:] + self.layout.padding, self._room)
        return np.hstack([near, far - near])


def steps(
    sizes: Source,
    page: tuple[int, int | None] = (2048, 2048),
    strategy: AnyStrategy = "maxrects-bl",
    **options: Any,
) -> Steps:
    """Pack as `pack` does, and keep the order in which the rectangles were placed.

    A search ("auto", or `draw_orders`) has no one order, so its pages replay from the top down.
    """
    sizes = load_sizes(sizes)
    given = as_strategy(strategy)
    recorded = Strategy(given.rule, given.order, given.effort, given.name)
    offers = recorded.offers = np.zeros(len(sizes), np.int64)
    layout = pack(sizes, page, recorded, **options)
    if recorded.rule == "auto" or options.get("draw_orders") is not None:
        offers[:] = 1
        offers[list(options.get("fixed") or ())] = 0
    sequence = np.lexsort((layout.rects[:, 0], layout.rects[:, 1], offers, layout.page))
    height = page[1] or int(layout.page_sizes[:, 1].max(initial=1))
    if height > _core.MAX_SIDE:
        raise ValueError(f"the strip is {height} tall; stepping goes up to {_core.MAX_SIDE}")
    return Steps(layout, sequence, (page[0], height))
