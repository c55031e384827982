"""Plays a folder, a file, sizes or events from start to end."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from ..checks import one_of
from ..images import IMAGE_SUFFIXES, find_sprites, read_image
from ..parallel import parallel_map
from ..size_lists import ACTIONS, read_events
from .play import Simulation

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]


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

    `source` is a folder of images, a file with a list of sizes or a trace, {name: image or size},
    (n, 2) sizes, or events such as ("add", name, size), ("remove", name) and ("frame",).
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
            step, count = steps[one_of(action, "an action", ACTIONS)]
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
    if isinstance(source, str | os.PathLike):
        if not Path(source).is_dir() and not os.fspath(source).lower().endswith(IMAGE_SUFFIXES):
            yield from read_events(source)
            return
        source = _read_images(Path(source))
    if isinstance(source, Mapping):
        yield from (("add", name, image) for name, image in source.items())
        return
    if not isinstance(source, Iterable):
        raise TypeError(f"source must be a path, images, sizes or events, not {source!r}")
    for index, item in enumerate(source):
        is_event = isinstance(item, tuple | list) and item and isinstance(item[0], str)
        yield tuple(item) if is_event else ("add", f"#{index}", item)


def _read_images(path: Path) -> dict[str, Any]:
    files = find_sprites(path) if path.is_dir() else {path.name: str(path)}
    if not files:
        raise ValueError(f"{path}: found no images")
    return dict(zip(files, parallel_map(read_image, list(files.values())), strict=True))
