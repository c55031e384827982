"""Sets of rectangle sizes to try packers on: real ones, and seeded generators."""

from .generators import cut, cut_layout, lognormal, sample, uniform
from .real import credit, load, names

__all__ = ["credit", "cut", "cut_layout", "load", "lognormal", "names", "sample", "uniform"]
