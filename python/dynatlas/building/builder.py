"""`build`: from sources to an atlas."""

from collections.abc import Iterable, Mapping
from math import inf, lcm
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from ..atlas import Atlas
from ..checks import one_of, whole_number
from ..images import MAX_RING
from ..packing import PackError, pack
from ..parallel import CORES, parallel_map
from ..progress import Progress, stage
from .blocks import ALPHAS, Block, Cutter
from .names import choose_animations, known_names, turning_sprites
from .pages import make_frames, paint_pages, round_up
from .pins import block_place, distinct_blocks, fixed_places, kept_places
from .rows import place_in_rows
from .sources import AnyPath, Source, Sources, as_atlas

MAX_MIP_LEVELS = 8


def build(
    source: Source,
    trim: bool = True,
    extrude: int = 1,
    alpha: str | None = None,
    *,
    scale: float = 1.0,
    mip_levels: int = 0,
    animations: bool | Mapping[str, Iterable[str]] = True,
    keep: Atlas | AnyPath | None = None,
    exclude: Iterable[AnyPath] = (),
    rotate: bool | Iterable[str] | Mapping[str, bool] = False,
    groups: Mapping[Any, Iterable[str]] | Iterable[Iterable[str]] | None = None,
    fixed: Mapping[str, tuple[int, int, int, bool]] | None = None,
    draw_orders: Iterable[Iterable[str]] | None = None,
    progress: Progress | None = None,
    threads: int | None = None,
    **options: Any,
) -> Atlas:
    """Pack sprites into an atlas. Equal sprites are stored once, and no visible texel changes.

    source: a folder, an image file, an atlas or its descriptor, `{name: image}`, or a list of
        those. A file's name is its path below the folder, with "/" and its extension.
    trim: leave out clear borders.
    extrude: the width of the ring that keeps filtering from reaching a neighbour.
    alpha: "bleed" colour into clear texels, "premultiply", or "keep" every byte. The default is
        "bleed", but premultiplied atlases stay so.
    scale: resize every sprite first.
    mip_levels: widen and align the rings, so that sprites stay apart down to this mipmap level.
    animations: whether numbered names are animations, or `{animation: names}`. Each stays on one
        page unless that would cost a page.
    keep: an earlier atlas or its descriptor. Sprites whose size is unchanged stay where they were.
    exclude: image files to leave out. Pages that dynatlas saved always are.
    rotate, groups, fixed, draw_orders: as for `pack`, with sprites' names in place of indices.
    options: the other options of `pack`, such as `page`, `padding` and `effort`.

    Raises ValueError, TypeError or OSError that names the file, sprite or argument.
    """
    threads = CORES if threads is None else whole_number(threads, "threads", 1)
    cell = 2 ** whole_number(mip_levels, "mip_levels", 0, MAX_MIP_LEVELS)
    ring = whole_number(extrude, "extrude", 0, MAX_RING)
    options = _pack_options(options, cell) | {"threads": threads}
    if not isinstance(scale, Real) or not 0 < scale < inf:
        raise ValueError(f"scale must be a number above 0, not {scale!r}")
    if mip_levels:
        ring = round_up(max(ring, cell), cell)
    if alpha is not None:
        one_of(alpha, "alpha", ALPHAS)
    sources = Sources(source, [exclude] if isinstance(exclude, str | PathLike) else exclude)
    if alpha in (None, "keep") and all(sprite.premultiplied for sprite in sources.sprites.values()):
        alpha = "premultiply"

    loaded = 0.05 if options.get("time_limit") else 0.6  # The bar's share for loading.
    # A filter reads two texels across, and each of those stands for `cell` of the page's.
    cutter = Cutter(trim, ring, alpha or "bleed", 2 * cell - 1, float(scale))
    sprites = list(sources.sprites.items())
    found = parallel_map(cutter.cut, sprites, threads, stage(progress, 0, loaded))
    cuts = {name: cut for name, cut in zip(sources.sprites, found, strict=True) if cut}
    sources.account_for([name for name in sources.sprites if name not in cuts])

    turning = turning_sprites(rotate, cuts)
    pins = (
        {}
        if keep is None
        else kept_places(as_atlas(keep, "keep"), cuts, ring, turning.__contains__)
    )
    pins |= fixed_places({} if fixed is None else fixed, cuts)
    blocks, index = distinct_blocks(cuts, pins)
    played = choose_animations(animations, sources.animations, cuts)

    def indices(names: Iterable[str], what: str) -> list[int]:
        return [index[name] for name in known_names(names, cuts, what)]

    groups = {} if groups is None else groups
    named_groups = groups if isinstance(groups, Mapping) else dict(enumerate(groups))
    drawn = [] if draw_orders is None else list(draw_orders)
    may_turn = np.ones(len(blocks), bool)
    may_turn[[index[name] for name in cuts.keys() - turning]] = False
    options |= {
        "rotate": may_turn,
        "groups": {key: indices(names, f"groups[{key!r}]") for key, names in named_groups.items()},
        "fixed": {index[name]: block_place(name, pin, ring) for name, pin in pins.items()},
        "draw_orders": [indices(each, f"draw_orders[{i}]") for i, each in enumerate(drawn)] or None,
        "names": list(blocks),
        "progress": stage(progress, loaded, 0.98),
    }
    sizes = np.array([block.size for block in blocks.values()], np.int32)
    wishes = [sorted({index[name] for name in names}) for names in played.values()]
    try:
        layout = place_in_rows(sizes, wishes, options)
    except PackError as error:
        error.args = (_explain(str(error), blocks, ring, keep is not None),)
        raise

    atlas = Atlas(
        paint_pages(layout, list(blocks.values()), options["align"] if ring else 1, threads),
        make_frames(layout, cuts, index, ring),
        played,
        scale=(sources.scale or 1.0) * float(scale),
        premultiplied=alpha == "premultiply",
        extrude=ring,
        filter=sources.filter,
    )
    if progress is not None:
        progress(1.0)
    return atlas


def _pack_options(options: dict[str, Any], cell: int) -> dict[str, Any]:
    """With the defaults that building reads, and checked before any file is."""
    defaults: dict[str, Any] = {"page": (2048, 2048), "padding": 0, "border": 0, "align": 1}
    options = defaults | options
    if "names" in options:
        raise TypeError("build() takes no names; give the sprites as {name: image}")
    checked = {name: value for name, value in options.items() if name != "time_limit"}
    if not isinstance(options.get("strategy", ""), str):  # The user's own code is not run idly.
        del checked["strategy"]
        checked.pop("order", None)
    try:
        pack([], **checked)
    except TypeError as error:
        raise TypeError(str(error).replace("pack()", "build()")) from None
    multiple_of = lcm(options.get("multiple_of", 1), cell)
    return options | {"align": lcm(options["align"], cell), "multiple_of": multiple_of}


def _explain(message: str, blocks: Mapping[str, Block], ring: int, keeping: bool) -> str:
    """The packer speaks of blocks, and the user thinks of sprites."""
    for name, block in blocks.items():
        if ring and message.startswith(repr(name)):
            width, height = (side - 2 * ring for side in block.size)
            message += f"; that is {width}x{height} texels inside a {ring} px ring"
    return f"{message}; keep needs the options that made the old atlas" if keeping else message
