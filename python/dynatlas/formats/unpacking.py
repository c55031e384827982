"""Writes the sprites of an atlas back out."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from ..atlas import Atlas
from ..images import Image, unpremultiply
from ..output import write_sprite_files
from .files import atlas_files
from .loading import load
from .names import file_names, refuse_escapes


def unpack(
    atlas: Atlas | str | PathLike[str], folder: str | PathLike[str], *, overwrite: bool = False
) -> dict[str, Path]:
    """Write each frame as a PNG file, upright, untrimmed and with straight alpha.

    Returns each frame's file. Names are changed where needed, so that every frame has a file of
    its own within `folder`. Raises FileExistsError, and writes nothing, if that would replace a
    file which no earlier `unpack` wrote, unless `overwrite` is true.
    """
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
    try:
        write_sprite_files(_Sprites(atlas, {path: name for name, path in paths.items()}), overwrite)
    except FileExistsError as error:
        raise FileExistsError(f"{error}; choose another folder, or ask to overwrite") from None
    return paths


class _Sprites(Mapping[Path, Image]):
    """Cuts each sprite out when it is asked for, as all of them untrimmed may not fit in memory."""

    def __init__(self, atlas: Atlas, names: dict[Path, str]) -> None:
        self._atlas, self._names = atlas, names

    def __getitem__(self, path: Path) -> Image:
        image = self._atlas.extract(self._names[path])
        return unpremultiply(image) if self._atlas.premultiplied else image

    def __iter__(self) -> Iterator[Path]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
