"""The options that speak of sprites by name."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from ..images import IMAGE_SUFFIXES

# The number may stand in brackets, as Windows puts it, or before a density such as "@2x".
_NUMBER = re.compile(r"(?<![0-9@])([0-9]{1,18})\)?(@[0-9.]+x)?\Z")


def known_names(names: Iterable[str], sprites: Collection[str], what: str) -> list[str]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise TypeError(f"{what} must be a list of sprites' names, not {names!r}")
    names = list(names)
    for name in names:
        if name not in sprites:
            raise ValueError(f"{what} names {name!r}, which is not a sprite")
    return names


def turning_sprites(rotate: Any, sprites: Collection[str]) -> set[str]:
    """The sprites that may be rotated."""
    if not isinstance(rotate, Iterable):
        return set(sprites) if rotate else set()
    if not isinstance(rotate, Mapping | str):
        rotate = list(rotate)
        if len(rotate) == len(sprites) and all(
            isinstance(flag, bool | np.bool_) for flag in rotate
        ):
            rotate = dict(zip(sprites, rotate, strict=True))
    names = known_names(rotate, sprites, "rotate")
    return {name for name in names if not isinstance(rotate, Mapping) or rotate[name]}


def choose_animations(
    wanted: bool | Mapping[str, Iterable[str]],
    brought: Mapping[str, list[str]],
    sprites: Collection[str],
) -> dict[str, list[str]]:
    """Those that the source atlases bring, then the ones that are asked for."""
    if isinstance(wanted, Mapping):
        listed = {**brought, **wanted}
    else:
        taken = {name for names in brought.values() for name in names}
        loose = [name for name in sprites if wanted and name not in taken]
        listed = {**_numbered(loose), **brought}
    return {
        title: known_names(names, sprites, f"animation {title!r}")
        for title, names in listed.items()
    }


def _numbered(names: Iterable[str]) -> dict[str, list[str]]:
    """`walk_1.png`, `walk_2.png`, ... or `walk/1.png`, ... give "walk", in order of number."""
    runs: dict[str, list[tuple[int, str]]] = {}
    for name in names:
        stem = name.rpartition(".")[0] if name.lower().endswith(IMAGE_SUFFIXES) else name
        if (number := _NUMBER.search(stem)) and (title := stem[: number.start()].rstrip("-_ ./(")):
            runs.setdefault(title + (number[2] or ""), []).append((int(number[1]), name))
    return {title: [name for _, name in sorted(run)] for title, run in runs.items() if len(run) > 1}
