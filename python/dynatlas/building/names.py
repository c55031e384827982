"""The options that speak of sprites by name."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from ..animations import numbered_animations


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
    if not isinstance(rotate, Iterable) or getattr(rotate, "ndim", 1) == 0:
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
    elif isinstance(wanted, Iterable):
        raise TypeError(f"animations must be a bool or {{animation: names}}, not {wanted!r:.60}")
    else:
        taken = {name for names in brought.values() for name in names}
        loose = [name for name in sprites if wanted and name not in taken]
        listed = {**numbered_animations(loose), **brought}
    return {
        title: known_names(names, sprites, f"animation {title!r}")
        for title, names in listed.items()
    }
