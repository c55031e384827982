"""Data to try packers on: the sprite sizes of real games, and seeded generators."""

from .games import play, screens
from .generators import cut, cut_layout, lognormal, sample, uniform
from .real import credit, load, names

__all__ = [
    "credit",
    "cut",
    "cut_layout",
    "load",
    "lognormal",
    "names",
    "play",
    "sample",
    "screens",
    "uniform",
]
