"""Sizes and strategies from names and files."""

import os
import sys
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import datasets
from .._core import MAX_SIDE
from ..atlas import Atlas
from ..packing import StrategyError
from ..packing.arguments import as_sizes
from ..packing.plugins import tell
from ..packing.strategy import Strategy, as_strategy

Source: TypeAlias = ArrayLike | PathLike[str] | Atlas


def load_sizes(source: Source, *, trim: bool = True, extrude: int = 1) -> NDArray[np.int32]:
    """The (n, 2) sizes in an array, a text or CSV file, a real data set, a folder or an atlas.

    Sprites give the blocks that `build` would pack: trimmed, inside their ring, equal ones once.
    """
    if isinstance(source, Atlas):
        return _block_sizes(source, trim, extrude)
    if not isinstance(source, str | PathLike):
        return as_sizes(source)
    path = os.fspath(source)
    if not os.path.exists(path):  # noqa: PTH110 (Path takes "" for the current folder)
        if source in datasets.names():
            return datasets.load(path)
        known = ", ".join(datasets.names())
        raise FileNotFoundError(f"{path!r} is no file, folder or data set ({known})")
    from ..formats import is_descriptor
    from ..images import IMAGE_SUFFIXES

    if Path(path).is_dir() or path.lower().endswith(IMAGE_SUFFIXES) or is_descriptor(path):
        return _block_sizes(path, trim, extrude)
    from ..size_lists import read_sizes

    return read_sizes(path)[1]


def _block_sizes(source: str | Atlas, trim: bool, extrude: int) -> NDArray[np.int32]:
    from ..building import build

    page = (MAX_SIDE, MAX_SIDE)
    atlas = build(source, trim, extrude, animations=False, page=page, strategy="shelf")
    places = dict.fromkeys((frame.page, frame.rect) for frame in atlas.frames.values())
    return as_sizes([rect[2:] for _, rect in places]) + np.int32(2 * extrude)


def load_strategy(text: str) -> Strategy:
    """The strategy that a command line means by "skyline", "skyline/area" or "auto/best".

    "file.py:name" runs that file, and takes its function, class or `Strategy` of that name.
    """
    file, _, name = text.rpartition(":")
    if file.lower().endswith(".py"):
        return _from_file(Path(file), name)
    if text.lower().endswith(".py"):
        raise ValueError(f"say which strategy of the file to use, as in {text}:name")
    rule, _, variant = text.partition("/")
    if rule == "auto":
        return Strategy(rule, effort=variant or None)
    return Strategy(rule, order=variant or None)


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
