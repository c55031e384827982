"""The result of packing."""

import numpy as np
from numpy.typing import NDArray

from ..drawable import Drawable


class PackError(ValueError):
    """The rectangles do not fit, or a layout breaks the rules."""


class StrategyError(PackError):
    """A user's strategy raised an exception or gave a bad answer."""


class Layout(Drawable):
    """Where each rectangle lies, in input order."""

    def __init__(
        self,
        rects: NDArray[np.int32],
        page: NDArray[np.int32],
        rotated: NDArray[np.bool_],
        page_sizes: NDArray[np.int32],
        least_pages: int,
        lower_bound: int,
        padding: int = 0,
        border: int = 0,
    ) -> None:
        self.rects = rects
        """(n, 4): x, y, width and height as it lies on the page."""
        self.page = page
        """(n,): the index of each rectangle's page."""
        self.rotated = rotated
        """(n,): whether it was turned 90° clockwise."""
        self.page_sizes = page_sizes
        """(pages, 2): width and height."""
        self.least_pages = least_pages
        """No layout has fewer pages."""
        self.lower_bound = lower_bound
        """No layout on as few pages has a smaller `area`."""
        self.padding = padding
        self.border = border

    @property
    def area(self) -> int:
        """The texels of all pages."""
        return int(self.page_sizes.prod(axis=1, dtype=np.int64).sum())

    @property
    def occupancy(self) -> float:
        """The share of the pages that rectangles cover. Padding counts as empty."""
        covered = int(self.rects[:, 2:].prod(axis=1, dtype=np.int64).sum())
        return covered / self.area if covered else 0.0

    def __len__(self) -> int:
        return len(self.rects)

    def __repr__(self) -> str:
        pages = ", ".join(f"{w}x{h}" for w, h in self.page_sizes[:4].tolist())
        if len(self.page_sizes) > 4:
            pages += f" and {len(self.page_sizes) - 4} more"
        return f"<Layout: {len(self)} rectangles on [{pages}], {self.occupancy:.1%} occupied>"
