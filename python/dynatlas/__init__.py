"""Texture atlases on a C core: rectangle packing, UV math and edge bleeding."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Names load on first use, so a program pays only for the parts that it touches.
_NAMES = {
    "_core": ["set_vectors", "vectors"],
    "packing": ["Layout", "PackError", "StrategyError", "pack", "validate"],
    "images": ["bleed", "extrude", "premultiply", "read_image", "trim"],
    "atlas": ["Atlas", "Frame"],
    "building": ["build"],
    "formats": ["load"],
    "dynamic": ["Allocator", "DynamicAtlas"],
    "simulation": ["simulate"],
    "batching": ["PropertyAtlas", "draw_calls"],
    "analysis": ["Report", "analyze"],
    "lab": ["compare"],
}
_MODULES = ["analysis", "batching", "cocos", "datasets", "formats", "lab", "packing", "uv"]
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted([*_HOMES, *_MODULES])

    def __getattr__(name):
        if name in _MODULES:
            return import_module(f"{__name__}.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return __all__
