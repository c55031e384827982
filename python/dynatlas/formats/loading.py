"""Joins descriptors with their pages, and checks the one against the other."""

import gc
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from os.path import isfile, realpath
from pathlib import Path
from typing import NamedTuple

from ..animations import numbered_animations
from ..atlas import Atlas, Frame
from ..images import MAX_TEXELS, Image, read_image
from ..parallel import parallel_map
from .files import MALFORMED, explain, page_file, read_descriptors
from .limits import MAX_STRETCH
from .model import Descriptor, Sheet, Size, check


class Fault(NamedTuple):
    """Something wrong with an atlas that can still be looked at."""

    kind: str
    """One of:

    - "outside": a frame leaves its page.
    - "trim": a trimmed part leaves its source size.
    - "rounded": it does so by one texel, as in a scaled export, and the source size was enlarged.
    - "repeated": a name is used again for another rectangle. The later frame becomes `name~2`.
    - "animation": an animation lists a frame that does not exist. It is left out.
    - "page-size": a page differs from its declared size.
    - "stretched": so does this one, but engines stretch it to that size, and so did we.
    """
    file: Path
    frame: str | None
    reason: str

    def __str__(self) -> str:
        frame = "" if self.frame is None else f"frame {self.frame!r}: "
        return f"{self.file}: {frame}{self.reason}"


def load(path: str | PathLike[str]) -> Atlas:
    """Read an atlas with all its pages, from any format that has a reader.

    Raises ValueError or OSError, which name the file and the frame. Warns of a fault that
    it could mend.
    """
    atlas, faults = examine(path)
    for fault in faults:
        if fault.kind not in ("rounded", "stretched"):
            raise ValueError(str(fault))
    for fault in faults:
        warnings.warn(str(fault), stacklevel=2)
    return atlas


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Records have no cycles, yet looking for some takes a fifth of a large file's time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


@_collector_paused()
def examine(path: str | PathLike[str]) -> tuple[Atlas, list[Fault]]:
    """As `load`, but return the faults of an atlas instead of raising the first.

    A descriptor that cannot be parsed, or a page that cannot be read, still raises.
    """
    descriptors = read_descriptors(Path(path))
    first = descriptors[Path(path)]
    atlas = Atlas([], {}, scale=first.scale, premultiplied=first.premultiplied, filter=first.filter)
    for file, descriptor in descriptors.items():
        if (descriptor.scale, descriptor.premultiplied) != (atlas.scale, atlas.premultiplied):
            raise ValueError(f"{file}: its scale or premultiplied alpha differs from {path}'s")
    loader = _Loader(atlas, _read_pages(descriptors))
    for file, descriptor in descriptors.items():
        for sheet in descriptor.sheets:
            loader.add_page(file, descriptor, sheet)
            loader.add_frames(file, descriptor, sheet)
    for file, descriptor in descriptors.items():
        loader.add_animations(file, descriptor)
    if all(descriptor.numbered for descriptor in descriptors.values()):
        atlas.animations = numbered_animations(atlas.frames)
    return atlas, loader.faults


def _read_pages(descriptors: dict[Path, Descriptor]) -> dict[str, Image]:
    """Pages by their real paths. A file is decoded once, however often it is named."""
    users: dict[str, tuple[Path, Path]] = {}
    for file, descriptor in descriptors.items():
        for sheet in descriptor.sheets:
            if not isfile(source := page_file(file, sheet)):  # noqa: PTH113 (never raises)
                raise FileNotFoundError(f"{file}: its page {source} is missing")
            users.setdefault(realpath(source), (file, source))

    def read(key: str) -> Image:
        file, source = users[key]
        try:
            return read_image(source)
        except (OSError, ValueError) as error:
            kind = OSError if isinstance(error, OSError) else ValueError
            raise kind(f"{file}: its page cannot be read: {error}") from None

    return dict(zip(users, parallel_map(read, list(users)), strict=True))


class _Loader:
    def __init__(self, atlas: Atlas, images: dict[str, Image]) -> None:
        self.atlas = atlas
        self.faults: list[Fault] = []
        self._images = images
        self._unused = set(images)
        self._copies: Counter[str] = Counter()

    def add_page(self, file: Path, descriptor: Descriptor, sheet: Sheet) -> None:
        source = page_file(file, sheet)
        image = self._images[key := realpath(source)]
        is_new = key in self._unused  # Stretching one file again and again would have no bound.
        self._unused.discard(key)
        height, width = image.shape[:2]
        if sheet.size and sheet.size != (width, height):
            reason = (
                f"its page {source.name} is {width}x{height}, "
                f"but is declared as {sheet.size[0]}x{sheet.size[1]}"
            )
            if is_new and descriptor.stretches and _is_scaled_copy((width, height), sheet.size):
                image = self._images[key] = _stretch(image, sheet.size)
                self.faults.append(Fault("stretched", file, None, reason + ", so it is stretched"))
            else:
                self.faults.append(Fault("page-size", file, None, reason))
        self.atlas.pages.append(image)

    def add_frames(self, file: Path, descriptor: Descriptor, sheet: Sheet) -> None:
        frames, decode = self.atlas.frames, descriptor.decode
        page = len(self.atlas.pages) - 1
        height, width = self.atlas.pages[page].shape[:2]
        page_size = width, height
        for name, entry in sheet.entries:
            try:
                frame = decode(entry, page, page_size)
                fault = check(frame)
            except MALFORMED as error:
                raise ValueError(f"{file}: frame {name!r}: {explain(error)}") from None
            if fault and fault[0] == "trim" and min(frame.margins) == -1:
                frame, fault = _widened(frame), ("rounded", f"{fault[1]}, so that is enlarged")
            if fault:
                self.faults.append(Fault(fault[0], file, name, fault[1]))
            if (earlier := frames.setdefault(name, frame)) is not frame and earlier != frame:
                self.faults.append(Fault("repeated", file, name, "another frame has this name"))
                while frames.setdefault(f"{name}~{self._copies[name] + 2}", frame) is not frame:
                    self._copies[name] += 1

    def add_animations(self, file: Path, descriptor: Descriptor) -> None:
        frames = self.atlas.frames
        for animation, names in descriptor.animations.items():
            reason = f"animation {animation!r} lists it, but there is no such frame"
            self.faults += [Fault("animation", file, n, reason) for n in names if n not in frames]
            # Other tools repeat an animation on each page, whole or that page's part of it.
            known = self.atlas.animations.setdefault(animation, [])
            played = set(known)
            known += [name for name in names if name in frames and name not in played]


def _widened(frame: Frame) -> Frame:
    """The frame with a source size that just holds its trimmed part."""
    left, top, right, bottom = (max(margin, 0) for margin in frame.margins)
    width, height = frame.size
    source_size = left + width + right, top + height + bottom
    return frame._replace(offset=(left, top), source_size=source_size)


def _is_scaled_copy(real: Size, declared: Size) -> bool:
    return (
        real[0] * declared[1] == real[1] * declared[0]
        and real[0] / MAX_STRETCH <= declared[0] <= real[0] * MAX_STRETCH
        and declared[0] * declared[1] <= MAX_TEXELS
    )


def _stretch(image: Image, size: Size) -> Image:
    """Take the nearest texel, which keeps colours as they are and frames apart."""
    rows, columns = (
        [(2 * at + 1) * old // (2 * new) for at in range(new)]
        for old, new in zip(image.shape, size[::-1], strict=False)
    )
    return image.take(rows, axis=0).take(columns, axis=1)
