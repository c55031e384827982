"""Plays the same loads and releases on Cocos Creator's dynamic atlas and on DynamicAtlas."""

from .play import Simulation
from .sides import Outcome
from .sources import simulate

__all__ = ["Outcome", "Simulation", "simulate"]
