"""Finds the sprites in a folder."""

import os
from collections.abc import Iterator
from os import PathLike

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".gif", ".tif", ".tiff")


def find_sprites(folder: str | PathLike[str]) -> dict[str, str]:
    """Return the path of each image file below `folder`, by name, in order of name.

    A name is the path below the folder, with "/" and its extension. Hidden files and folders are
    left out. Links are followed, except back into a folder that holds them.
    """
    return dict(sorted(_walk(os.fspath(folder), "", ())))


def _walk(folder: str, prefix: str, parents: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    real = os.path.realpath(folder)
    if any((parent + os.sep).startswith(real.rstrip(os.sep) + os.sep) for parent in parents):
        return
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not entry.name.startswith(".")]
    for entry in entries:
        # Unlike the entry's own method, isdir takes a link to itself for no folder.
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
            yield from _walk(entry.path, f"{prefix}{entry.name}/", (*parents, real))
        elif entry.name.lower().endswith(IMAGE_SUFFIXES):
            yield prefix + entry.name, entry.path
