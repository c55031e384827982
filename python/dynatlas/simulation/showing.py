"""A simulation's result as text and as a picture."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..cocos import DynamicAtlasManager
from ..dynamic import DynamicAtlas
from ..text import counted, number

if TYPE_CHECKING:
    from ..analysis.pictures import Picture
    from ..packing import Layout


def format_simulation(result: dict[str, Any]) -> str:
    atlases = result["atlases"]
    columns = [_column(title, outcome) for title, outcome in atlases.items()]
    over_time = result["frames"] > 1
    names = [name for name in columns[0] if over_time or name not in ("Evictions", "Texels moved")]
    lines = [f"{name:<18}" + "".join(f"{column[name]:>14}" for column in columns) for name in names]
    heading = counted(result["images"], "image")
    calls = counted(result["draw_calls_before"], "draw call")
    if over_time:
        heading += f" loaded after {result['frames']:,} frames"
        calls += " in the mean frame"
    parts = [f"{heading}; {calls} without an atlas", "\n".join(lines)]
    return "\n\n".join([*parts, *_refusals(atlases)])


def _refusals(atlases: dict[str, Any]) -> Iterator[str]:
    """A paragraph for each reason and each of Cocos, DynamicAtlas and both."""
    refusers: dict[tuple[str, str], str] = {}
    for title, outcome in atlases.items():
        for refusal in outcome["refusals"].items():
            refusers[refusal] = "Both" if refusal in refusers else title
    groups: dict[tuple[str, str], list[str]] = {}
    for (name, reason), who in refusers.items():
        groups.setdefault((who, reason), []).append(name if name.isprintable() else repr(name))
    for (who, reason), names in groups.items():
        yield "\n  ".join([f"{who} refused {counted(len(names), 'image')}: {reason}", *names])


def _column(title: str, outcome: dict[str, Any]) -> dict[str, str]:
    return {
        "": title,
        "Pages": f"{outcome['pages']:,}",
        "Memory": f"{outcome['memory'] / 2**20:,.1f} MiB",
        "Occupancy": f"{outcome['occupancy']:.1%}",
        "Fragmentation": f"{outcome['fragmentation']:.1%}",
        "Images held": f"{outcome['held']:,}",
        "Images refused": f"{outcome['refused']:,}",
        "Duplicate copies": f"{outcome['duplicates']:,}",
        "Dead copies": f"{outcome['dead']:,}",
        "Evictions": f"{outcome['evicted']:,}",
        "Texels moved": f"{outcome['moved']:,}",
        "Draw calls": number(outcome["draw_calls"]),
    }


def draw_simulation(
    result: dict[str, Any], cocos: DynamicAtlasManager, live: DynamicAtlas, art: bool, width: int
) -> "Picture":
    from ..analysis.drawing import draw_together

    labels = [
        f"{title}: {counted(outcome['pages'], 'page')}, {outcome['occupancy']:.0%} occupied\n"
        f"{counted(outcome['held'], 'image')} held, {outcome['refused']:,} refused, "
        f"{counted(outcome['draw_calls'], 'draw call')}"
        for title, outcome in result["atlases"].items()
    ]
    sources = (cocos, live if art else _places(live))
    return draw_together(dict(zip(labels, sources, strict=True)), width)


def _places(live: DynamicAtlas) -> "Layout":
    """The rectangles alone, since the pixels only stand in for sizes."""
    from ..packing import Layout

    places = [(handle.page, *handle.rect) for handle in live.handles().values()]
    table = np.array(places, np.int32).reshape(-1, 5)
    page_sizes = np.array([live.page_size] * len(live.pages), np.int32).reshape(-1, 2)
    return Layout(table[:, 1:], table[:, 0], np.zeros(len(table), bool), page_sizes, 0, 0)
