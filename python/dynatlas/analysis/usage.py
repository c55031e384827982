"""The texels of a page, or of several, by class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class TexelClass(NamedTuple):
    color: str
    meaning: str


# In the order of da_class. "trimmable" is the part of "clear" that trimming would save.
CLASSES = {
    "visible": TexelClass("#4589ee", "In a frame, with alpha above 0"),
    "clear": TexelClass("#b5d1f8", "In a frame, with alpha 0"),
    "trimmable": TexelClass("#f7b32b", "Clear, and trimming would remove it"),
    "duplicate": TexelClass("#b865f0", "In a frame that repeats another"),
    "gutter": TexelClass("#26b8a0", "Ring or padding round a frame"),
    "hole": TexelClass("#ee4b5a", "Free, with frames on all four sides"),
    "open": TexelClass("#8b96a8", "Free, and in sight of an edge of the page"),
}


@dataclass(frozen=True)
class Usage:
    """Counts of texels. The first six add up to `area`."""

    visible: int
    clear: int
    duplicate: int
    gutter: int
    hole: int
    open: int
    trimmable: int
    """The part of `clear` that trimming would save."""
    frames: int
    lower_bound: int
    """The least area that holds the distinct sprites, trimmed and in their rings."""
    largest_free: tuple[int, int, int, int]
    """x, y, width and height of the largest rectangle of holes and open space."""
    scattered: int
    """Free texels outside the largest free rectangle of their page."""
    size: tuple[int, int] | None = None
    """The page's width and height; None for a total."""
    file: str = ""
    """The descriptor of the page, if it came from one."""

    @property
    def area(self) -> int:
        return self.visible + self.clear + self.duplicate + self.gutter + self.free

    @property
    def free(self) -> int:
        return self.hole + self.open

    @property
    def occupancy(self) -> float:
        """The share that frames cover."""
        return self.share(self.visible + self.clear + self.duplicate)

    @property
    def fragmentation(self) -> float:
        """0 if the free space of each page is one rectangle, and near 1 if it is all scraps."""
        return self.scattered / self.free if self.free else 0.0

    @property
    def gpu_bytes(self) -> int:
        """As RGBA8 without mipmaps, which add a third."""
        return 4 * self.area

    def share(self, texels: int) -> float:
        return texels / self.area if self.area else 0.0

    def exclusive_counts(self) -> dict[str, int]:
        """The texels of each of `CLASSES`, with the trimmable ones taken out of "clear"."""
        counts = {name: getattr(self, name) for name in CLASSES}
        return counts | {"clear": self.clear - self.trimmable}

    def to_dict(self) -> dict[str, object]:
        derived = ("area", "occupancy", "fragmentation", "gpu_bytes")
        values = vars(self) | {name: getattr(self, name) for name in derived}
        return {name: value for name, value in values.items() if value not in (None, "")}


def total_of(pages: Sequence[Usage], lower_bound: int) -> Usage:
    sums = {
        name: sum(getattr(p, name) for p in pages) for name in (*CLASSES, "frames", "scattered")
    }
    largest = max((p.largest_free for p in pages), key=lambda r: r[2] * r[3], default=(0, 0, 0, 0))
    return Usage(**sums, lower_bound=lower_bound, largest_free=largest, size=None, file="")
