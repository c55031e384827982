"""Numbered names as animations."""

import re
from collections.abc import Iterable

from .images import IMAGE_SUFFIXES

# The number may stand in brackets, as Windows puts it, or before a density such as "@2x".
_NUMBER = re.compile(r"(?<![0-9@])([0-9]{1,18})\)?(@[0-9.]+x)?\Z")


def numbered_animations(names: Iterable[str]) -> dict[str, list[str]]:
    """`walk_1.png`, `walk_2.png`, ... or `walk/1.png`, ... give "walk", in order of number."""
    runs: dict[str, list[tuple[int, str]]] = {}
    for name in names:
        stem = name.rpartition(".")[0] if name.lower().endswith(IMAGE_SUFFIXES) else name
        if (number := _NUMBER.search(stem)) and (title := stem[: number.start()].rstrip("-_ ./(")):
            runs.setdefault(title + (number[2] or ""), []).append((int(number[1]), name))
    return {title: [name for _, name in sorted(run)] for title, run in runs.items() if len(run) > 1}
