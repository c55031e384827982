"""Draws sample sprites with the traits of a real game's: clear borders, soft edges, copies."""

from collections.abc import Iterator
from colorsys import hsv_to_rgb
from math import cos, pi, sin
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .images import Image
from .output import write_sprite_files

Field = NDArray[np.float64]
"""For each texel, its distance from a shape's edge; negative inside."""
Colour = tuple[float, float, float]

_INK = (0.13, 0.11, 0.2)
_WHITE = (1.0, 1.0, 1.0)
_PUFFS = ((-1.4, 0.6), (-0.5, 1.0), (0.6, 0.85), (1.5, 0.55))  # A cloud's discs: x and radius.


def write_sprites(folder: str | PathLike[str]) -> list[Path]:
    """Write the sample sprites below `folder`, and return their paths."""
    return write_sprite_files(
        {Path(folder, name): image for name, image in sample_sprites().items()}
    )


def sample_sprites() -> dict[str, Image]:
    """Return the sample sprites by file name."""
    kinds = (_hero(), _coins(), _sparks(), _gems(), _tiles(), _scenery(), _interface())
    return {f"{name}.png": canvas.image() for kind in kinds for name, canvas in kind}


class _Canvas:
    """Shapes are placed from the centre, and painted over one another."""

    def __init__(self, width: int, height: int) -> None:
        self.x = np.arange(width) - (width - 1) / 2
        self.y = np.arange(height)[:, None] - (height - 1) / 2
        self._premultiplied = np.zeros((height, width, 4))

    def box(self, x: float, y: float, width: float, height: float, round: float) -> Field:
        across, down = abs(self.x - x) - width / 2 + round, abs(self.y - y) - height / 2 + round
        outside: Field = np.hypot(across.clip(0), down.clip(0))
        inside: Field = np.maximum(across, down).clip(None, 0)
        return outside + inside - round

    def disc(self, x: float, y: float, radius: float) -> Field:
        return self.box(x, y, 2 * radius, 2 * radius, radius)

    def polygon(self, sides: int, radius: float) -> Field:
        angles = [2 * pi * side / sides for side in range(sides)]
        edges: Field = np.max([self.x * sin(a) + self.y * cos(a) for a in angles], axis=0)
        return edges - radius

    def paint(self, shape: Field, colour: Colour, softness: float = 1.0) -> None:
        cover = (0.5 - shape / softness).clip(0, 1)[..., None]
        self._premultiplied += cover * (np.array([*colour, 1]) - self._premultiplied)

    def outlined(self, shape: Field, colour: Colour) -> None:
        self.paint(shape, _INK)
        self.paint(shape + 2, (colour[0] * 0.7, colour[1] * 0.7, colour[2] * 0.8))
        self.paint(np.maximum(shape, np.roll(shape, -3, axis=0)) + 2, colour)

    def image(self) -> Image:
        texels = self._premultiplied.copy()
        texels[..., :3] /= texels[..., 3:].clip(1e-9)
        return (texels * 255 + 0.5).astype(np.uint8)


Drawings = Iterator[tuple[str, _Canvas]]


def _hue(hue: float, saturation: float = 0.65) -> Colour:
    return hsv_to_rgb(hue % 1, saturation, 0.95)


def _hero() -> Drawings:
    poses = {f"walk_{step}": (step + 0.25) / 8 for step in range(8)} | {"idle": 0.25 / 8}
    for name, phase in poses.items():
        canvas, swing, bob = _Canvas(96, 96), 14 * sin(2 * pi * phase), 3 * cos(4 * pi * phase)
        canvas.outlined(canvas.box(-swing, 30, 22, 13, 6), _hue(0.06))
        canvas.outlined(canvas.box(0, bob - 2, 44, 58, 20), _hue(0.57))
        canvas.outlined(canvas.box(swing + 3, 31, 22, 13, 6), _hue(0.08))
        for x in (1, 12):
            canvas.paint(canvas.disc(x, bob - 13, 5.5), _WHITE)
            canvas.paint(canvas.disc(x + 1.5, bob - 13, 2.5), _INK)
        yield f"hero/{name}", canvas


def _coins() -> Drawings:
    for step in range(6):
        canvas, width = _Canvas(48, 48), 8 + 28 * abs(cos(pi * step / 6))
        canvas.outlined(canvas.box(0, 0, width, 36, width / 2), _hue(0.13, 0.85))
        canvas.paint(canvas.box(0, -1, width / 7, 16, 1), _hue(0.13, 0.25))
        yield f"items/coin_{step}", canvas


def _sparks() -> Drawings:
    for step in range(6):
        canvas, radius = _Canvas(128, 128), 10 + 7 * step
        ring = abs(canvas.disc(0, 0, radius)) - (7 - step)
        canvas.paint(ring, _hue(0.12 - 0.025 * step, 0.8), softness=14)
        yield f"effects/burst_{step}", canvas


def _gems() -> Drawings:
    hues = {"ruby": 0.98, "topaz": 0.1, "emerald": 0.38, "sapphire": 0.6, "amethyst": 0.78}
    for sides, (name, hue) in enumerate(hues.items(), 4):
        for size, radius in (("small", 8), ("medium", 13), ("large", 21)):
            canvas = _Canvas(64, 64)
            canvas.outlined(canvas.polygon(sides, radius), _hue(hue))
            canvas.paint(canvas.polygon(sides, radius * 0.45), _hue(hue, 0.3))
            yield f"items/{name}_{size}", canvas


def _tiles() -> Drawings:
    hues = {"grass": 0.3, "sand": 0.12, "water": 0.55, "lava": 0.02, "clay": 0.06, "ice": 0.49}
    for name, hue in hues.items():
        canvas = _Canvas(32, 32)
        canvas.paint(canvas.box(0, 0, 64, 64, 0), _hue(hue))
        waves = np.sin(canvas.y * pi / 8 + np.sin(canvas.x * pi / 16 + 20 * hue))
        canvas.paint(3 * waves + 2, _hue(hue, 0.4))
        yield f"tiles/{name}", canvas


def _scenery() -> Drawings:
    for name, size in (("small", 16), ("medium", 24), ("large", 34)):
        canvas = _Canvas(5 * size, 3 * size)
        puffs = [canvas.disc(x * size, (1 - r) * size, r * size) for x, r in _PUFFS]
        canvas.paint(np.min(puffs, axis=0), _hue(0.58, 0.15), softness=4)
        yield f"scenery/cloud_{name}", canvas
        canvas = _Canvas(3 * size, 5 * size)
        canvas.outlined(canvas.box(0, size, size * 0.6, size * 2.5, 3), (0.6, 0.4, 0.25))
        canvas.outlined(canvas.box(0, -size * 0.7, size * 2.4, size * 3, size * 1.15), _hue(0.35))
        yield f"scenery/tree_{name}", canvas


def _interface() -> Drawings:
    parts = {
        "panel": (200, 132, 0.62),
        "button_ok": (112, 40, 0.36),
        "button_cancel": (112, 40, 0.0),
        "button_wide": (180, 44, 0.1),
        "health_bar": (220, 16, 0.96),
        "scroll_bar": (16, 150, 0.7),
    }
    for name, (width, height, hue) in parts.items():
        canvas = _Canvas(width + 8, height + 8)
        canvas.outlined(canvas.box(0, 0, width, height, 8), _hue(hue, 0.5))
        yield f"ui/{name}", canvas
