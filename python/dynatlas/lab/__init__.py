"""The strategy lab: plug in a packer of your own, watch it work, and rank it.

Wherever a strategy's name is taken, so is any of these:

    def score(free, w, h): ...         one number for each (k, 4) free rectangle; lowest wins
    def order(widths, heights): ...    one number for each rectangle; lowest goes first
    class Packer: ...                  Packer(width, height).place(w, h) -> (x, y) or None
    numba.cfunc(SCORE_SIGNATURE)       a compiled score, of one free rectangle at a time
    Strategy(rule, order, effort)      a rule with its own order or effort, and a name
"""

from ..packing.strategy import SCORE_SIGNATURE, CompiledScore, Packer, Strategy
from .comparing import compare
from .comparison import Comparison
from .plots import color
from .seams import draw_filtered, seam_errors
from .sources import load_sizes, load_strategy
from .stepping import Step, Steps, steps

__all__ = [
    "SCORE_SIGNATURE",
    "Comparison",
    "CompiledScore",
    "Packer",
    "Step",
    "Steps",
    "Strategy",
    "color",
    "compare",
    "draw_filtered",
    "load_sizes",
    "load_strategy",
    "seam_errors",
    "steps",
]
