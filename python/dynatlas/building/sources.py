"""Gathers named sprites from folders, files, atlases and arrays, without decoding any yet."""

import os
import warnings
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from typing import NamedTuple, TypeAlias

from ..atlas import Atlas, Frame
from ..images import (
    IMAGE_SUFFIXES,
    Image,
    ImageLike,
    find_sprites,
    read_image,
    read_with_tail,
    to_rgba,
)
from ..output import is_page

AnyPath: TypeAlias = str | PathLike[str]
Named: TypeAlias = "Mapping[str, ImageLike | AnyPath]"
Source: TypeAlias = "AnyPath | Atlas | Named | Iterable[Source]"


class Sprite(NamedTuple):
    read: Callable[[], Image | None]
    """Gives None for a file that turns out to be our own earlier output."""
    origin: str
    """Where it comes from, for errors."""
    frame: Frame | None = None
    """Its frame in the atlas that it comes from."""
    premultiplied: bool = False
    is_file: bool = False


class Sources:
    """The sprites by name, and what the atlases among their sources say beside them."""

    def __init__(self, source: Source, exclude: Iterable[AnyPath]) -> None:
        self.sprites: dict[str, Sprite] = {}
        self.animations: dict[str, list[str]] = {}
        self.scale: float | None = None
        self.filter: tuple[str, str] | None = None
        self._atlas_files: set[str] = set()

        self._parts = parts = list(_flattened(source))
        files = _loose_names(part for part in parts if isinstance(part, str))
        self._loose = set(files.values())
        self._excluded = set(map(os.path.realpath, exclude))
        if len(parts) > 1:  # As in `out/*`, a descriptor's pages may come with it.
            self._excluded.update(_pages_among(parts, files))
        self._excluded_names = set(map(os.path.basename, self._excluded))
        for part in parts:
            if isinstance(part, Atlas):
                self._add_atlas(part, "an atlas")
            elif not isinstance(part, str):
                for name, image in part.items():
                    self._add_image(name, image)
            elif part in files:
                self._add_file(files[part], part)
            elif os.path.isdir(part):
                for name, file in find_sprites(part).items():
                    self._add_file(name, file)
            else:
                self._add_descriptor(part)

    def account_for(self, pages: list[str]) -> None:
        """Given the sprites that turned out to be pages, raise if no other is left."""
        if len(pages) == len(self.sprites):
            where = ", ".join(part for part in self._parts if isinstance(part, str)) or "source"
            advice = ", only pages that dynatlas saved; name their descriptors" * bool(pages)
            raise ValueError(f"there are no sprites in {where:.200}{advice}")
        for name in pages:
            if name in self._loose:
                origin = self.sprites[name].origin
                warnings.warn(f"{origin} is left out: dynatlas saved it as a page", stacklevel=3)

    def _add_file(self, name: str, path: str) -> None:
        suspect = name.rpartition("/")[2] in self._excluded_names  # Resolving every path is slow.
        if not (suspect and os.path.realpath(path) in self._excluded):
            self._add(name, Sprite(partial(_read_unless_page, path), path, is_file=True))

    def _add_image(self, name: str, image: "ImageLike | AnyPath") -> None:
        if not isinstance(name, str):
            raise TypeError(f"a sprite's name must be text, not {name!r}")
        if isinstance(image, str | PathLike):
            self._add(name, Sprite(partial(read_image, image), os.fspath(image)))
            return
        if hasattr(image, "load"):  # Two threads must not both decode one lazy Pillow image.
            image.load()
        self._add(name, Sprite(partial(to_rgba, image, repr(name)), f"the image {name!r}"))

    def _add_descriptor(self, path: str) -> None:
        from ..formats import atlas_files

        # Any one of an atlas' descriptors brings all of its pages.
        if os.path.realpath(path) not in self._atlas_files:
            self._atlas_files.update(map(os.path.realpath, atlas_files(path)))
            self._add_atlas(as_atlas(path, "source"), path)

    def _add_atlas(self, atlas: Atlas, origin: str) -> None:
        if self.scale not in (None, atlas.scale):
            raise ValueError(f"{origin} has scale {atlas.scale}, but an earlier atlas {self.scale}")
        self.scale, self.filter = atlas.scale, self.filter or atlas.filter
        for name, frame in atlas.frames.items():
            read = partial(atlas.extract, name)
            self._add(name, Sprite(read, f"frame {name!r} of {origin}", frame, atlas.premultiplied))
        for animation, names in atlas.animations.items():
            self.animations.setdefault(animation, []).extend(names)

    def _add(self, name: str, sprite: Sprite) -> None:
        other = self.sprites.setdefault(name, sprite)
        if other is not sprite and not (other.is_file and _same_file(other, sprite)):
            raise ValueError(f"{other.origin} and {sprite.origin} would both be named {name!r}")


def _same_file(first: Sprite, second: Sprite) -> bool:
    return second.is_file and os.path.realpath(first.origin) == os.path.realpath(second.origin)


def _pages_among(parts: Iterable[object], images: Container[str]) -> Iterator[str]:
    for part in parts:
        if images and isinstance(part, str) and part not in images and os.path.isfile(part):
            from ..formats import atlas_files

            yield from map(os.path.realpath, atlas_files(part))


def as_atlas(atlas: Atlas | AnyPath, what: str) -> Atlas:
    if isinstance(atlas, Atlas):
        return atlas
    if not isinstance(atlas, str | PathLike):
        raise TypeError(f"{what} must be an atlas or its descriptor's path, not {atlas!r:.60}")
    from ..formats import load

    return load(atlas)


def _flattened(source: Source) -> Iterator["str | Atlas | Named"]:
    if isinstance(source, str | bytes | PathLike):
        if not (path := os.fsdecode(source)):
            raise ValueError("source is an empty path")
        yield path
    elif hasattr(source, "snapshot"):  # A DynamicAtlas, or a Cocos manager.
        yield source.snapshot()
    elif isinstance(source, Atlas | Mapping):
        yield source
    elif isinstance(source, Iterable) and getattr(source, "ndim", 1) == 1:
        for part in source:
            yield from _flattened(part)
    else:
        kind = type(source).__name__
        raise TypeError(f"source must be a folder, paths, an atlas or {{name: image}}, not {kind}")


def _loose_names(paths: Iterable[str]) -> dict[str, str]:
    """Image files given one by one are named below the deepest folder that holds them all."""
    files = {
        path: os.path.abspath(path)
        for path in paths
        if path.lower().endswith(IMAGE_SUFFIXES) and not os.path.isdir(path)
    }
    if not files:
        return {}
    folder = os.path.join(os.path.commonpath(set(map(os.path.dirname, files.values()))), "")
    return {path: full.removeprefix(folder).replace(os.sep, "/") for path, full in files.items()}


def _read_unless_page(path: str) -> Image | None:
    image, tail = read_with_tail(path)
    return None if is_page(tail, os.path.basename(path)) else image
