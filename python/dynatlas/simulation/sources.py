"""Plays a folder, a file, sizes or events from start to end."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from .. import datasets
from ..atlas import Atlas
from ..building.sources import Sources
from ..checks import one_of
from ..formats.files import holds_sprites
from ..images import Image
from ..parallel import parallel_map
from ..size_lists import ACTIONS, read_events
from .play import Simulation

Source: TypeAlias = str | os.PathLike[str] | Atlas | Mapping[str, Any] | Iterable[Any]


def simulate(
    source: Source,
    texture_size: int = 2048,
    max_frame_size: int = 512,
    max_atlas_count: int = 5,
    *,
    legacy: bool = False,
    compact: int = 0,
) -> Simulation:
    """Show what Cocos Creator's dynamic atlas and a DynamicAtlas make of the same images.

    `source` is anything that `build` takes, a file with a list of sizes or a trace, a data set's
    name, {name: size}, (n, 2) sizes, or events such as ("add", name, size) and ("frame",).
    The result can play on: see Simulation.
    """
    simulation = Simulation(
        texture_size, max_frame_size, max_atlas_count, legacy=legacy, compact=compact
    )
    steps: dict[str, tuple[Any, int]] = {
        "add": (simulation.add, 2),
        "label": (simulation.label, 2),
        "use": (simulation.use, 1),
        "remove": (simulation.remove, 1),
        "frame": (simulation.next_frame, 0),
        "scene": (simulation.change_scene, 0),
    }
    for index, event in enumerate(_events(source)):
        action, *arguments = event
        try:
            step, count = steps[one_of(action, "action", ACTIONS)]
            if len(arguments) < count:
                raise ValueError(f"{action!r} needs a name{' and an image' * (count - 1)}")
            step(*arguments[:count])
        except (ValueError, TypeError) as error:
            line = getattr(event, "line", 0)
            where = f"{source}: line {line}" if line else f"source[{index}]"
            raise (TypeError if isinstance(error, TypeError) else ValueError)(
                f"{where}: {error}"
            ) from None
    return simulation


def _events(source: Source) -> Iterator[tuple[Any, ...]]:
    if isinstance(source, str | os.PathLike) and not holds_sprites(source):
        if source in datasets.names() and not Path(source).exists():
            yield from _events(datasets.load(os.fspath(source)))
        else:
            yield from read_events(source)
    elif isinstance(source, str | os.PathLike | Atlas):
        yield from _events(_read_images(source))
    elif isinstance(source, Mapping):
        yield from (("add", name, image) for name, image in source.items())
    elif not isinstance(source, Iterable):
        raise TypeError(f"source must be a path, images, sizes or events, not {source!r}")
    elif (items := list(source)) and all(isinstance(i, str | os.PathLike | Atlas) for i in items):
        yield from _events(_read_images(items))
    else:
        for index, item in enumerate(items):
            is_event = isinstance(item, tuple | list) and item and isinstance(item[0], str)
            yield tuple(item) if is_event else ("add", f"#{index}", item)


def _read_images(source: Any) -> dict[str, Image]:
    """The sprites that `build` would find, under the same names."""
    sprites = Sources(source, ()).sprites
    found = zip(sprites, parallel_map(lambda each: each.read(), [*sprites.values()]), strict=True)
    if not (images := {name: image for name, image in found if image is not None}):
        raise ValueError(f"{source}: found no images")
    return images
