"""Pages that change while a game runs: places alone, or pixels."""

from .._core import Slot
from .allocator import Allocator, Slots
from .atlas import AtlasFullError, DynamicAtlas, Move
from .handle import Handle, StaleHandleError

__all__ = [
    "Allocator",
    "AtlasFullError",
    "DynamicAtlas",
    "Handle",
    "Move",
    "Slot",
    "Slots",
    "StaleHandleError",
]
