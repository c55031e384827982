"""Sizes and strategies from names and files."""

import os
import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import datasets
from .._core import MAX_SIDE
from ..atlas import Atlas
from ..packing import Layout, StrategyError
from ..packing.arguments import as_sizes
from ..packing.plugins import tell
from ..packing.strategy import Strategy, as_strategy


class Rectangles(NamedTuple):
    """A data set that has been read."""

    sizes: NDArray[np.int32]
    names: list[str] | None = None
    ring: int = 0
    """The ring that is part of each size. As in an atlas, occupancy counts it as empty."""


Source: TypeAlias = ArrayLike | PathLike[str] | Atlas | Layout | Mapping[str, Any] | Rectangles


def load_sizes(source: Source, *, trim: bool = True, extrude: int = 1) -> NDArray[np.int32]:
    """The (n, 2) sizes in an array, a layout, a text or CSV file, a real data set or sprites.

    Sprites give the blocks that `build` would pack: trimmed, inside their ring, equal ones once.
    """
    return load_rectangles(source, trim, extrude).sizes


def load_rectangles(source: Source, trim: bool, extrude: int) -> Rectangles:
    if isinstance(source, Rectangles):
        return source
    if isinstance(source, Layout):
        lying = source.rects[:, 2:]
        return Rectangles(np.where(source.rotated[:, None], lying[:, ::-1], lying))
    if isinstance(source, Mapping) and all(np.ndim(each) == 1 for each in source.values()):
        return Rectangles(as_sizes(list(source.values())), list(source))
    if isinstance(source, Atlas | Mapping):
        return _blocks(source, trim, extrude)
    if not isinstance(source, str | PathLike):
        return Rectangles(as_sizes(source))
    path = os.fspath(source)
    if not os.path.exists(path):  # noqa: PTH110 (Path takes "" for the current folder)
        if source in datasets.names():
            return Rectangles(datasets.load(path))
        known = ", ".join(datasets.names())
        raise FileNotFoundError(f"{path!r} is no file, folder or data set ({known})")
    from ..formats.files import holds_sprites

    if holds_sprites(path):
        return _blocks(path, trim, extrude)
    from ..size_lists import read_sizes

    names, sizes = read_sizes(path)
    return Rectangles(sizes, names)


def _blocks(source: str | Atlas | Mapping[str, Any], trim: bool, extrude: int) -> Rectangles:
    from ..building import build

    page = (MAX_SIDE, MAX_SIDE)
    atlas = build(source, trim, extrude, animations=False, page=page, strategy="shelf")
    places = {(frame.page, frame.rect): name for name, frame in atlas.frames.items()}
    sizes = as_sizes([rect[2:] for _, rect in places]) + np.int32(2 * extrude)
    return Rectangles(sizes, list(places.values()), extrude)


def load_strategy(text: str) -> Strategy:
    """The strategy that a command line means by "skyline", "skyline/area" or "auto/best".

    "file.py:name" runs that file, and takes its function, class or `Strategy` of that name.
    """
    file, _, name = text.rpartition(":")
    if file.lower().endswith(".py"):
        return _from_file(Path(file), name)
    if text.lower().endswith(".py"):
        raise ValueError(f"say which strategy of the file to use, as in {text}:name")
    return as_strategy(text)


def _from_file(path: Path, name: str) -> Strategy:
    from runpy import run_path

    if not path.is_file():
        raise FileNotFoundError(f"the strategy file {path} does not exist")
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # It may import its neighbours.
    try:
        defined = run_path(str(path), run_name=f"<{path.name}>")
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{path}: {tell(error)}") from error
    if name not in defined:
        raise ValueError(f"{path} defines no {name!r}")
    return as_strategy(defined[name], name)
