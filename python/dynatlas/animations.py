"""Numbered names as animations."""

import re
from collections.abc import Iterable

from .images import IMAGE_SUFFIXES

# The number may stand in brackets, as Windows puts it, or before a density such as "@2x".
_NUMBER = re.compile(r"(?<![0-9@])([0-9]{1,18})\)?(@[0-9.]+x)?\Z")


def without_image_suffix(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(IMAGE_SUFFIXES) else name


def title_and_number(name: str) -> tuple[str, int] | None:
    """`walk_3.png` and `walk/03.png` give "walk" and 3."""
    stem = without_image_suffix(name)
    if (number := _NUMBER.search(stem)) and (title := stem[: number.start()].rstrip("-_ ./(")):
        return title + (number[2] or ""), int(number[1])
    return None


def numbered_animations(names: Iterable[str]) -> dict[str, list[str]]:
    """`walk_1.png`, `walk_2.png`, ... or `walk/1.png`, ... give "walk", in order of number."""
    runs: dict[str, list[tuple[int, str]]] = {}
    for name in names:
        if found := title_and_number(name):
            runs.setdefault(found[0], []).append((found[1], name))
    return {title: [name for _, name in sorted(run)] for title, run in runs.items() if len(run) > 1}
