"""Rectangle packing: sizes in, a `Layout` out."""

from .layout import Layout, PackError, StrategyError
from .packer import pack
from .strategy import EFFORTS, ORDERS, STRATEGIES, AnyStrategy
from .validation import validate

__all__ = [
    "EFFORTS",
    "ORDERS",
    "STRATEGIES",
    "AnyStrategy",
    "Layout",
    "PackError",
    "StrategyError",
    "pack",
    "validate",
]
