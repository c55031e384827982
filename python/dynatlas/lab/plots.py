"""Plots of a comparison. A strategy has the same colour in all of them."""

import io
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from ..checks import one_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .comparison import Row

COLORS = {
    "auto": "#1a9850",
    "auto/fast": "#8fd18a",
    "auto/good": "#1a9850",
    "auto/best": "#0b4f2a",
    "maxrects-bl": "#1f5fbf",
    "maxrects-bssf": "#6cb8f0",
    "maxrects-blsf": "#c3b1ea",
    "maxrects-baf": "#6a45b8",
    "maxrects-cp": "#16306b",
    "skyline": "#e8b820",
    "guillotine": "#8c6239",
    "shelf": "#8d949e",
    "cocos": "#d7301f",
}
AXES = {
    "pages": ("pages", 1.0),
    "area": ("page area (million texels)", 1e-6),
    "occupancy": ("occupancy (%)", 100.0),
    "gap": ("page area over the lower bound (%)", 100.0),
    "seconds": ("time (ms)", 1e3),
}


def color(strategy: str) -> str:
    """The colour of the strategy with this name. It depends on nothing else."""
    from colorsys import hls_to_rgb

    if strategy in COLORS:
        return COLORS[strategy]
    # Pinks, oranges and teals, which the built-ins leave free.
    first, second, third, _ = crc32(strategy.encode(errors="replace")).to_bytes(4)
    hue = (0.85, 0.92, 0.07, 0.48)[first % 4] + second / 255 * 0.04
    shade = hls_to_rgb(hue, 0.32 + third / 255 * 0.36, 0.8)
    return "#" + bytes(round(255 * part) for part in shade).hex()


def bars(rows: Sequence["Row"], measure: str, ax: "Axes | None") -> "Axes":
    """A bar for each strategy or, if there are several contests, a cluster for each of those."""
    title, scale = AXES[one_of(measure, "measure", AXES)]
    strategies = list(dict.fromkeys(row["strategy"] for row in rows))
    varying = [key for key in ("dataset", "order") if len({row[key] for row in rows}) > 1]
    labels = [", ".join(row[key] for key in varying or ["strategy"]) for row in rows]
    ticks = list(dict.fromkeys(labels))
    ax = ax or _new_axes(_bars_height(rows))
    thickness = 0.8 / len(strategies) if varying else 0.7
    marks = []
    for number, name in enumerate(strategies):
        own = [i for i, row in enumerate(rows) if row["strategy"] == name]
        shift = (number - (len(strategies) - 1) / 2) * thickness if varying else 0
        mark = ax.barh(
            [ticks.index(labels[i]) + shift for i in own],
            [rows[i][measure] * scale for i in own],
            thickness,
            xerr=[rows[i][f"{measure}_sd"] * scale or np.nan for i in own],
            error_kw={"elinewidth": 0.8},
            color=color(name),
        )
        marks.append(mark)
    ax.set_yticks(range(len(ticks)), ticks, parse_math=False)
    ax.set(xlabel=title, ylabel=" and ".join(varying or ["strategy"]))
    ax.set_ylim(len(ticks) - 0.5, -0.5)
    if measure == "gap" and _gaps_differ_widely(rows):
        ax.set_xscale("symlog", linthresh=1, linscale=0.5)
        ax.xaxis.set_major_formatter("{x:g}")
    ax.set_xlim(left=0)
    ax.set_axisbelow(True)
    ax.grid(axis="x", alpha=0.3)
    if varying:
        _legend(ax, marks, strategies)
    return ax


def tradeoff(rows: Sequence["Row"], ax: "Axes | None") -> "Axes":
    ax = ax or _new_axes(4)
    strategies = list(dict.fromkeys(row["strategy"] for row in rows))
    points = []
    for name in strategies:
        own = [row for row in rows if row["strategy"] == name]
        times, gaps = ([row[k] * AXES[k][1] for row in own] for k in ("seconds", "gap"))
        points.append(ax.scatter(times, gaps, 50, color(name), edgecolors="white", clip_on=False))
    ax.set(xscale="log", xlabel=AXES["seconds"][0], ylabel=AXES["gap"][0])
    if _gaps_differ_widely(rows):
        ax.set_yscale("symlog", linthresh=1, linscale=0.5)
        ax.yaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_ylim(0, 130 * max(row["gap"] for row in rows) or 1)
    ax.grid(alpha=0.3)
    _legend(ax, points, strategies)
    return ax


def save(rows: Sequence["Row"], path: Path) -> None:
    suffix = one_of(path.suffix.lower(), "plot extension", (".png", ".svg", ".pdf"))
    _need_matplotlib()
    from matplotlib.figure import Figure

    from ..output import write_files

    heights = [_bars_height(rows), 4]
    figure = Figure((8, sum(heights)), layout="constrained")
    upper, lower = figure.subplots(2, height_ratios=heights)
    bars(rows, "gap", upper)
    tradeoff(rows, lower)
    stream = io.BytesIO()
    figure.savefig(stream, format=suffix[1:])
    write_files({path: stream.getvalue()})


def _gaps_differ_widely(rows: Sequence["Row"]) -> bool:
    """If so, they get a scale that is logarithmic above 1%, and can still show no gap at all."""
    gaps = [max(row["gap"], 0.01) for row in rows]
    return max(gaps) > 15 * min(gaps)


def _bars_height(rows: Sequence["Row"]) -> float:
    return min(max(1 + 0.1 * len(rows), 3.2), 30)


def _need_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise ImportError("plots need matplotlib: pip install 'dynatlas[notebooks]'")


def _new_axes(height: float) -> "Axes":
    _need_matplotlib()
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(8, height), layout="constrained")[1]


def _legend(ax: "Axes", marks: Sequence[Any], names: list[str]) -> None:
    legend = ax.legend(marks, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
