"""Rectangle packing: sizes in, a `Layout` out."""

from .layout import Layout, PackError
from .pack import EFFORTS, ORDERS, STRATEGIES, pack
from .validation import validate

__all__ = ["EFFORTS", "ORDERS", "STRATEGIES", "Layout", "PackError", "pack", "validate"]
