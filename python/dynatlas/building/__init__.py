"""Sprites to an atlas: sources -> blocks -> placement -> pages."""

from .build import build
from .sources import Source

__all__ = ["Source", "build"]
