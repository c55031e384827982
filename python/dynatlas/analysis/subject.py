"""One shape for all that can be analyzed or drawn: pages, and named rectangles on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..atlas import Atlas, Frame
from ..images import to_rgba
from ..packing import Layout

if TYPE_CHECKING:
    from ..cocos import DynamicAtlasManager

COCOS_MAX_FRAME_SIZE = 512


class Gutter(NamedTuple):
    """Texels kept free of other frames."""

    before: int
    """Left of and above each frame."""
    after: int
    """Right of and below it."""
    border: int
    """Along the edges of the page."""

    @classmethod
    def of(cls, spacing: int, border: int = 0) -> "Gutter":
        return cls(spacing // 2, spacing - spacing // 2, border)

    @property
    def spacing(self) -> int:
        return self.before + self.after


@dataclass(eq=False)
class Subject:
    """Frames as columns, in their source's order."""

    page_sizes: list[tuple[int, int]]
    page: NDArray[np.int64]
    rects: NDArray[np.int64]
    turns: NDArray[np.int64]
    source_sizes: NDArray[np.int64]
    names: Sequence[str] | None = None
    """None for a layout, whose rectangles have only numbers and never share a place."""
    atlas: Atlas | None = None
    """The same pages and frames, if the pixels are known."""
    gutter: Gutter | None = None
    """None if it has to be measured."""
    originals: NDArray[np.int64] | None = None
    """Without pixels: the first frame that is known to show the same as each."""
    lower_bound: int = 0
    max_frame_size: int = COCOS_MAX_FRAME_SIZE
    path: Path | None = None
    file: str = ""
    """The descriptor's `path` as a report shows it."""
    faults: list[tuple[str, str | None, str]] = field(default_factory=list)
    """What only the source can tell: the kind of finding, the frame and the reason."""

    def name(self, frame: int) -> str:
        return f"#{frame}" if self.names is None else self.names[frame]

    def page_label(self, page: int) -> str:
        if self.file and len(self.page_sizes) == 1:
            return self.file
        return f"{self.file or 'page'} {page}"

    @property
    def area(self) -> int:
        return sum(width * height for width, height in self.page_sizes)


def subject_of(source: object) -> Subject:
    """Read a layout, an atlas, an allocator, a dynamic atlas or a Cocos manager."""
    if isinstance(source, Layout):
        subject = _unnamed(source.page_sizes.tolist(), source.page, source.rects, source.rotated)
        gutter = Gutter.of(source.padding, source.border)
        return replace(subject, gutter=gutter, lower_bound=source.lower_bound)
    if isinstance(source, Atlas):
        return _of_atlas(source)

    from ..cocos import DynamicAtlasManager

    if isinstance(source, DynamicAtlasManager):
        return _of_cocos(source)

    from ..dynamic import Allocator, DynamicAtlas

    if isinstance(source, DynamicAtlas):
        return _of_atlas(source.snapshot())
    if isinstance(source, Allocator):
        rects = source.rects
        zeros = np.zeros(len(rects), np.int32)
        return _unnamed([source.size], zeros, rects, zeros.astype(bool))
    raise TypeError(
        "expected a Layout, an Atlas, an Allocator, a DynamicAtlas, a Cocos manager or a path, "
        f"not {type(source).__name__}"
    )


def read_subject(path: str | PathLike[str], label: str) -> Subject:
    """Read a descriptor and its pages, keeping the faults that `load` would raise."""
    from ..formats import examine

    atlas, faults = examine(path)
    subject = replace(_of_atlas(atlas), path=Path(path).absolute(), file=label)
    for kind, file, frame, reason in faults:
        if kind not in ("outside", "trim"):  # These are looked for in every atlas.
            sibling = "" if file == Path(path) else f" (in {file.name})"
            subject.faults.append((kind, frame, reason + sibling))
    return subject


def _unnamed(
    page_sizes: Sequence[Sequence[int]],
    page: NDArray[np.int32],
    rects: NDArray[np.int32],
    rotated: NDArray[np.bool_],
) -> Subject:
    wide = rects.astype(np.int64)
    upright = np.where(rotated[:, None], wide[:, :1:-1], wide[:, 2:])
    sizes = [(width, height) for width, height in page_sizes]
    turns = rotated.astype(np.int64)
    return Subject(sizes, page.astype(np.int64), wide, turns, upright, gutter=Gutter.of(0))


def _named(page_sizes: list[tuple[int, int]], frames: dict[str, Frame]) -> Subject:
    rows = [(f.page, *f.rect, f.rotation // 90 % 4, *f.source_size) for f in frames.values()]
    table = np.array(rows, np.int64).reshape(-1, 8)
    return Subject(page_sizes, table[:, 0], table[:, 1:5], table[:, 5], table[:, 6:], list(frames))


def _of_atlas(atlas: Atlas) -> Subject:
    pages = [to_rgba(page, f"pages[{i}]") for i, page in enumerate(atlas.pages)]
    subject = _named([(page.shape[1], page.shape[0]) for page in pages], atlas.frames)
    subject.atlas = replace(atlas, pages=pages)
    for name, frame in atlas.frames.items():
        if (fault := frame.misplacement()) and fault[0] == "trim":
            subject.faults.append(("trim", name, fault[1]))
    return subject


def _of_cocos(manager: "DynamicAtlasManager") -> Subject:
    """The engine copies whole textures, so those are the frames here."""
    frames: dict[str, Frame] = {}
    firsts: dict[object, int] = {}
    originals, faults = [], []
    for index, page in enumerate(manager.pages):
        for copy in page.copies:
            name = copy.texture.name or "{}x{} texture".format(*copy.texture.size)
            if page.textures.get(copy.texture) != copy:
                reason = "it was deleted, but its {}x{} texels are never used again"
                faults.append(("deleted", name, reason.format(*copy.texture.size)))
                continue
            originals.append(firsts.setdefault(copy.texture, len(frames)))
            while name in frames:
                name += f"#{len(frames)}"
            frames[name] = Frame(index, copy.rect, 0, (0, 0), copy.texture.size, page.size)
    subject = _named([page.size for page in manager.pages], frames)
    subject.gutter = Gutter.of(2, border=2)
    subject.originals = np.array(originals, np.int64)
    subject.max_frame_size = manager.max_frame_size
    subject.faults += faults
    textures = [texture for page in manager.pages for texture in page.textures]
    if textures and all(texture.pixels is not None for texture in textures):
        pages = [
            np.zeros((*page.size, 4), np.uint8) if page.pixels is None else page.pixels.copy()
            for page in manager.pages
        ]
        subject.atlas = Atlas(pages, frames)
    return subject
