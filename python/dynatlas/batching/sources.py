"""Finds the texture that each sprite draws from, for every kind of atlas."""

from collections.abc import Callable, Hashable
from copy import deepcopy
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core, cocos
from ..atlas import Atlas
from ..dynamic import DynamicAtlas
from ..packing import Layout

AnyAtlas: TypeAlias = Atlas | DynamicAtlas | Layout | cocos.DynamicAtlasManager


class Sources(NamedTuple):
    """For each item of a draw order: its texture without the atlas and with it."""

    own: NDArray[Any]
    shared: NDArray[Any]
    refused: dict[Hashable, str]
    vertices: list[int] | None = None
    alone: NDArray[np.bool_] | bool = False


def look_up(items: NDArray[Any], atlas: AnyAtlas) -> Sources:
    if isinstance(atlas, Layout):
        given = items.tolist() if items.dtype == object else items
        indices = _core.int32_rows(given, "textures", 0, 0, len(atlas) - 1)
        return Sources(indices, atlas.page[indices], {})
    if isinstance(atlas, Atlas):
        return _by_key(items, atlas.frames.get)
    if isinstance(atlas, DynamicAtlas):
        with atlas.lock:
            return _by_key(items, atlas.handles().get)
    if isinstance(atlas, cocos.DynamicAtlasManager):
        return _in_cocos(items.tolist(), atlas)
    raise TypeError(
        "atlas must be an Atlas, a DynamicAtlas, a Layout or a cocos.DynamicAtlasManager, "
        f"not {type(atlas).__name__}"
    )


def _by_key(items: NDArray[Any], place_of: Callable[[Any], Any]) -> Sources:
    keys = items.tolist()
    textures: dict[Hashable, int] = {}
    refused: dict[Hashable, str] = {}
    for key in dict.fromkeys(keys):
        if (place := place_of(key)) is None:
            refused[key] = "not in the atlas"
        textures[key] = -len(refused) if place is None else place.page
    return Sources(items, np.fromiter(map(textures.__getitem__, keys), np.int64), refused)


def _in_cocos(items: list[Any], manager: cocos.DynamicAtlasManager) -> Sources:
    for position, item in enumerate(items):
        if not isinstance(item, cocos.SpriteFrame | cocos.Sprite | cocos.Label | cocos.Skeleton):
            raise TypeError(
                f"textures[{position}] must be a cocos frame or component, not {item!r}"
            )
    distinct = list(dict.fromkeys(items))
    components = {item: _as_component(item) for item in distinct}

    def packed(item: Any) -> bool:
        frame = components[item].frame
        return frame is not None and bool(frame.packed)

    if offered := [item for item in distinct if not (packed(item) or item.refusal)]:
        manager, copies = _without_pixels(manager, distinct)
        components = dict(zip(distinct, map(_as_component, copies), strict=True))
        manager.show(*(components[item] for item in offered))
    reasons = {item: item.refusal or components[item].refusal for item in distinct}
    frames = [components[item].frame for item in items]
    return Sources(
        np.fromiter((frame.source for frame in frames), object),
        np.fromiter((frame.texture for frame in frames), object),
        {item: str(reason) for item, reason in reasons.items() if not packed(item)},
        [_vertices(item) for item in items],
        np.array([isinstance(item, cocos.Skeleton) for item in items], bool),
    )


def _as_component(item: Any) -> Any:
    return cocos.Sprite(item) if isinstance(item, cocos.SpriteFrame) else item


def _without_pixels(
    manager: cocos.DynamicAtlasManager, items: list[Any]
) -> tuple[cocos.DynamicAtlasManager, list[Any]]:
    """Copies to play on, so that counting changes nothing of the caller's."""
    frames = [_as_component(item).frame for item in items]
    frames += [item.font for item in items if isinstance(item, cocos.Label)]
    textures = [*manager.pages, *(frame.source for frame in frames if frame)]
    textures += [copy.texture for page in manager.pages for copy in page.copies]
    known: dict[int, Any] = {id(texture.pixels): None for texture in textures}
    # A label's `measure` may be a method of anything, such as a font.
    known |= {id(item.measure): item.measure for item in items if isinstance(item, cocos.Label)}
    return deepcopy((manager, items), known)


def _vertices(item: object) -> int:
    if isinstance(item, cocos.Label) and (item.font or item.mode == "char"):
        return 4 * len(item.text.replace("\n", ""))
    return 16 if isinstance(item, cocos.Sprite) and item.type == "sliced" else 4
