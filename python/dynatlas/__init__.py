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
    "formats": ["load", "unpack"],
    "dynamic": ["Allocator", "DynamicAtlas"],
    "simulation": ["simulate"],
    "batching": ["PropertyAtlas", "draw_calls"],
    "analysis": ["Report", "analyze"],
    "lab": ["compare"],
}
_MODULES = [
    "analysis",
    "batching",
    "cocos",
    "datasets",
    "dynamic",
    "formats",
    "lab",
    "packing",
    "simulation",
    "uv",
]
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

if TYPE_CHECKING:
    from . import analysis as analysis
    from . import batching as batching
    from . import cocos as cocos
    from . import datasets as datasets
    from . import dynamic as dynamic
    from . import formats as formats
    from . import lab as lab
    from . import packing as packing
    from . import simulation as simulation
    from . import uv as uv
    from ._core import set_vectors as set_vectors
    from ._core import vectors as vectors
    from .analysis import Report as Report
    from .analysis import analyze as analyze
    from .atlas import Atlas as Atlas
    from .atlas import Frame as Frame
    from .batching import PropertyAtlas as PropertyAtlas
    from .batching import draw_calls as draw_calls
    from .building import build as build
    from .dynamic import Allocator as Allocator
    from .dynamic import DynamicAtlas as DynamicAtlas
    from .formats import load as load
    from .formats import unpack as unpack
    from .images import bleed as bleed
    from .images import extrude as extrude
    from .images import premultiply as premultiply
    from .images import read_image as read_image
    from .images import trim as trim
    from .lab import compare as compare
    from .packing import Layout as Layout
    from .packing import PackError as PackError
    from .packing import StrategyError as StrategyError
    from .packing import pack as pack
    from .packing import validate as validate
    from .simulation import simulate as simulate
else:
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
