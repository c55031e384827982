"""Writes the sprites of an atlas back out."""

from os import PathLike
from pathlib import Path

from ..atlas import Atlas
from ..images import unpremultiply
from ..output import write_files
from .files import atlas_files
from .loading import load


def unpack(atlas: Atlas | str | PathLike[str], folder: str | PathLike[str]) -> dict[str, Path]:
    """Write each frame as a PNG file, upright, untrimmed and with straight alpha.

    Returns each frame's file. Names are changed where needed, so that every frame has a file of
    its own within `folder`.
    """
    from .names import file_names, refuse_escapes

    folder = Path(folder)
    own_files = []
    if not isinstance(atlas, Atlas):
        root = folder.resolve()
        files = [file.resolve() for file in atlas_files(atlas)]
        own_files = [f.relative_to(root).as_posix() for f in files if f.is_relative_to(root)]
        atlas = load(atlas)
    names = file_names(atlas.frames, ".png", own_files)
    paths = {frame: folder / name for frame, name in names.items()}
    refuse_escapes(folder, paths.values())
    images = {path: atlas.extract(name) for name, path in paths.items()}
    if atlas.premultiplied:
        images = {path: unpremultiply(image) for path, image in images.items()}
    write_files(images)
    return paths
