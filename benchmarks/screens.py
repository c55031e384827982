"""Real games' art, and the order in which their own levels draw it, one screen at a time.

Needs Debian's pingus-data and supertux-data.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

GAMES = Path("/usr/share/games")
SCREEN = np.array((1280, 720))


class Game(NamedTuple):
    sizes: np.ndarray
    """Of each image, with a ring of one texel."""
    screens: list[list[int]]


def read_tree(path: Path) -> list[Any]:
    """The S-expression in a file. Both games keep their data so."""
    stack: list[list[Any]] = [[]]
    text = path.read_text(encoding="utf-8", errors="replace")
    for token in re.findall(r';.*|"(?:[^"\\]|\\.)*"|[()]|[^\s()]+', text):
        if token == "(":
            stack.append([])
        elif token == ")":
            stack[-2].append(stack.pop())
        elif token[0] != ";":
            stack[-1].append(token.strip('"'))
    return stack[0][0]


def children(tree: list[Any], *names: str) -> list[list[Any]]:
    return [each for each in tree if isinstance(each, list) and each and each[0] in names]


def values(tree: list[Any], *path: str) -> list[Any]:
    """What follows the name in the first child along `path`, or nothing."""
    for name in path:
        tree = next(iter(children(tree, name)), [])
    return tree[1:]


def catalogue(folder: Path, longest: int) -> tuple[dict[Path, int], np.ndarray]:
    """A number and a size for each image that is small enough for an atlas."""
    sizes = {}
    for path in sorted([*folder.rglob("*.png"), *folder.rglob("*.jpg")]):
        with Image.open(path) as image:
            if max(image.size) + 2 <= longest:
                sizes[path] = image.size
    return {path: i for i, path in enumerate(sizes)}, np.array(list(sizes.values())) + 2


def cut_into_screens(drawn: list[tuple[float, ...]]) -> Iterator[list[int]]:
    """From rows of (depth, image, x, y, width, height): what each screen shows, back to front."""
    if not drawn:
        return
    rows = np.array(sorted(drawn, key=lambda row: row[0]))
    low, high = rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]
    for cell in np.unique(np.maximum(low, 0) // SCREEN, axis=0):
        seen = ((high > cell * SCREEN) & (low < (cell + 1) * SCREEN)).all(axis=1)
        yield rows[seen, 1].astype(int).tolist()


def pingus(longest: int) -> Game:
    """Each level's ground pieces, decorations, liquids and exits."""
    images = GAMES / "pingus/data/images"
    numbers, sizes = catalogue(images, longest)
    by_name = {
        path.relative_to(images).with_suffix("").as_posix(): i for path, i in numbers.items()
    }
    screens = []
    for path in sorted(images.parent.glob("levels/**/*.pingus")):
        drawn = []
        for thing in values(read_tree(path), "objects"):
            name, position = values(thing, "surface", "image"), values(thing, "position")
            if name and name[0] in by_name and len(position) == 3:
                x, y, depth = map(float, position)
                drawn.append((depth, by_name[name[0]], x, y, *sizes[by_name[name[0]]]))
        screens += cut_into_screens(drawn)
    return Game(sizes, screens)


def supertux(longest: int) -> Game:
    """Each level's tile maps, row by row. A tile draws from the image that it is cut from."""
    images = GAMES / "supertux2/images"
    numbers, sizes = catalogue(images / "tiles", longest)
    image_of = {}
    for tile in children(read_tree(images / "tiles.strf"), "tile", "tiles"):
        for first in (values(tile, "images") or values(tile, "image"))[:1]:
            while isinstance(first, list):  # A region, or a surface with its file.
                first = first[1]
            path = images / first.lstrip("/")
            if path in numbers:
                image_of |= dict.fromkeys(values(tile, "id") + values(tile, "ids"), numbers[path])
    image_of.pop("0", None)
    screens = []
    for path in sorted(images.parent.glob("levels/world*/*.stl")):
        level = read_tree(path)
        for sector in [] if values(level, "tileset") else children(level, "sector"):
            drawn = []
            for layer in children(sector, "tilemap"):
                depth, width = float(*values(layer, "z-pos")), int(*values(layer, "width"))
                drawn += [
                    (depth, image_of[tile], at % width * 32, at // width * 32, 32, 32)
                    for at, tile in enumerate(values(layer, "tiles"))
                    if tile in image_of
                ]
            screens += cut_into_screens(drawn)
    return Game(sizes, screens)
