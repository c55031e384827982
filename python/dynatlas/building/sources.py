"""Gathers named sprites from folders, files, atlases and arrays, without decoding any yet."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from typing import NamedTuple, TypeAlias

from ..atlas import Atlas
from ..images import (
    IMAGE_SUFFIXES,
    Image,
    ImageLike,
    decode_image,
    find_sprites,
    read_file,
    read_image,
    to_rgba,
)
from ..output import is_page

AnyPath: TypeAlias = str | PathLike[str]
Source: TypeAlias = "AnyPath | Atlas | Mapping[str, ImageLike | AnyPath] | Iterable[Source]"


class Sprite(NamedTuple):
    read: Callable[[], Image | None]
    """Gives None for a file in a folder that turns out to be our own earlier output."""
    origin: str
    """Where it comes from, for errors."""
    pivot: tuple[float, float] | None = None
    borders: tuple[int, int, int, int] | None = None
    premultiplied: bool = False
    may_trim: bool = True


@dataclass
class Sources:
    """The sprites by name, and what the atlases among their sources say beside them."""

    sprites: dict[str, Sprite] = field(default_factory=dict)
    animations: dict[str, list[str]] = field(default_factory=dict)
    scale: float | None = None
    filter: tuple[str, str] | None = None

    def add(self, source: Source) -> None:
        if isinstance(source, str | PathLike):
            self._add_path(os.fspath(source))
        elif isinstance(source, Atlas):
            self._add_atlas(source, "an atlas")
        elif isinstance(source, Mapping):
            for name, image in source.items():
                self._add_image(name, image)
        elif (
            isinstance(source, Iterable) and not isinstance(source, bytes) and not _is_array(source)
        ):
            for each in source:
                self.add(each)
        else:
            raise TypeError(
                "source must be a folder, paths, an atlas or {name: image}, "
                f"not {type(source).__name__}"
            )

    def _add_path(self, path: str) -> None:
        if os.path.isdir(path):  # noqa: PTH112 (Path takes "" for the current folder)
            for name, file in find_sprites(path).items():
                self._add_sprite(name, Sprite(partial(_read_unless_page, file), file))
        elif path.lower().endswith(IMAGE_SUFFIXES):
            self._add_sprite(_file_name(path), Sprite(partial(read_image, path), path))
        else:
            self._add_atlas(as_atlas(path), path)

    def _add_image(self, name: str, image: "ImageLike | AnyPath") -> None:
        if not isinstance(name, str):
            raise TypeError(f"a sprite's name must be text, not {name!r}")
        if isinstance(image, str | PathLike):
            self._add_sprite(name, Sprite(partial(read_image, image), os.fspath(image)))
            return
        if hasattr(image, "load"):  # Two threads must not both decode one lazy Pillow image.
            image.load()
        self._add_sprite(name, Sprite(partial(to_rgba, image, repr(name)), f"the image {name!r}"))

    def _add_atlas(self, atlas: Atlas, origin: str) -> None:
        if self.scale not in (None, atlas.scale):
            raise ValueError(f"{origin} has scale {atlas.scale}, but an earlier atlas {self.scale}")
        self.scale, self.filter = atlas.scale, self.filter or atlas.filter
        for name, frame in atlas.frames.items():
            sprite = Sprite(
                partial(atlas.extract, name),
                f"frame {name!r} of {origin}",
                frame.pivot,
                frame.borders,
                atlas.premultiplied,
                # Engines stretch a nine-slice frame's rectangle, and ignore its trim.
                may_trim=frame.borders is None or frame.trimmed,
            )
            self._add_sprite(name, sprite)
        for animation, names in atlas.animations.items():
            self.animations.setdefault(animation, []).extend(names)

    def _add_sprite(self, name: str, sprite: Sprite) -> None:
        if (other := self.sprites.setdefault(name, sprite)) is not sprite:
            raise ValueError(f"{other.origin} and {sprite.origin} would both be named {name!r}")


def as_atlas(atlas: Atlas | AnyPath) -> Atlas:
    if isinstance(atlas, Atlas):
        return atlas
    from ..formats import load

    return load(atlas)


def _is_array(source: object) -> bool:
    return hasattr(source, "__array_interface__") and getattr(source, "ndim", 2) > 1


def _file_name(path: str) -> str:
    return os.path.basename(path)  # noqa: PTH119 (a Path costs more than a small sprite does)


def _read_unless_page(path: str) -> Image | None:
    data = read_file(path)
    return None if is_page(data, _file_name(path)) else decode_image(data, path)
