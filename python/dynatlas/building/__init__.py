"""Sprites to an atlas: sources -> blocks -> rows, pins and placement -> pages."""

from .builder import build
from .sources import Source

__all__ = ["Source", "build"]
