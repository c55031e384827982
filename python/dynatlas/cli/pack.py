"""`dynatlas pack`: sprites, folders or atlases in; pages and a descriptor out."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..atlas import Atlas
from ..building import build
from ..building.blocks import ALPHAS
from ..formats import FORMATS, atlas_files, format_for, is_descriptor
from ..formats.files import says_ours
from ..formats.table import extension_of
from ..output import pages_of
from ..packing import EFFORTS, ORDERS, STRATEGIES
from ..text import counted
from .options import page_size
from .progress import progress_bar

_LISTED = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # An option that is left out stays out, so that each default lives in the library alone.
    parser.argument_default = argparse.SUPPRESS
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="a folder, image or descriptor"
    )

    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="the descriptor to write, such as out/ui.json",
    )
    add("--format", choices=FORMATS, metavar="NAME", help=f"{', '.join(FORMATS)} (by extension)")
    add("--page-format", choices=("png", "webp"), help="lossless either way (png)")
    add("--keep", metavar="OLD", help="leave sprites where they are in this earlier atlas")
    add("-q", "--quiet", action="store_true", help="print no summary")

    add = parser.add_argument_group("sprites").add_argument
    switch = argparse.BooleanOptionalAction
    add("--trim", action=switch, help="leave out clear borders (on)")
    add("--extrude", type=int, metavar="PX", help="width of the ring round each sprite (1)")
    add("--alpha", choices=ALPHAS, help="what to do with colour under alpha (bleed)")
    add("--scale", type=float, metavar="X", help="resize every sprite, such as by 0.5 (1)")
    add("--mip-levels", type=int, metavar="N", help="keep sprites apart down to this level (0)")
    add("--animations", action=switch, help="take numbered files for animations (on)")

    add = parser.add_argument_group("pages").add_argument
    add(
        "--page",
        type=page_size,
        metavar="WxH",
        help="the largest page; W is square, Wx a strip (2048)",
    )
    add("--max-pages", type=int, metavar="N", help="fail if more are needed")
    add("--padding", type=int, metavar="PX", help="space between the rings (0)")
    add("--border", type=int, metavar="PX", help="space at the page's edge (0)")
    add("--align", type=int, metavar="PX", help="give each sprite its own blocks of this side (1)")
    add("--rotate", action=switch, help="let sprites turn, if the format can say so (off)")
    add("--shrink", action=switch, help="shrink pages to their content (on)")
    add("--power-of-two", action="store_true", help="sides are powers of two")
    add("--square", action="store_true", help="pages are square")
    add("--multiple-of", type=int, metavar="PX", help="sides are multiples of this (1)")

    add = parser.add_argument_group("search").add_argument
    add("--strategy", metavar="NAME", help=f"{', '.join(STRATEGIES)}, or FILE.py:NAME (auto)")
    add("--order", metavar="NAME", help=f"the sort for a named strategy: {', '.join(ORDERS)}")
    add("--effort", choices=EFFORTS, help="how long auto searches (good)")
    add("--time-limit", type=float, metavar="SECONDS", help="keep searching for this long")
    add("--threads", type=int, metavar="N", help="for loading and searching (all cores)")


def run(arguments: argparse.Namespace) -> None:
    options = vars(arguments).copy()
    del options["run"]
    sources, output, quiet = options.pop("sources"), options.pop("output"), options.pop("quiet", 0)
    saving = {name: options.pop(name) for name in ("format", "page_format") if name in options}
    format = format_for(output, saving.get("format"))
    if options.get("rotate") and not format.rotation:
        options["rotate"] = False
        if not quiet:
            print(f"{format.name} cannot hold rotated frames, so none is rotated")
    converts = any(extension_of(Path(source)) != format.extension for source in sources)
    if not format.premultiplied or (converts and not format.tells_alpha):
        options.setdefault("alpha", "bleed")  # Its engine would misread premultiplied sources.
    if options.get("strategy", "auto") not in STRATEGIES:
        from ..lab import load_strategy

        options["strategy"] = load_strategy(options["strategy"])
    with progress_bar("packing") as progress:
        atlas = build(sources, **options, exclude=_replaced(output, sources), progress=progress)
        files = atlas.save(output, **saving)
    if not quiet:
        print(summary(atlas, files))


def _replaced(output: str, sources: Sequence[str]) -> list[Path]:
    """The pages now at `output`, if they may be among the sources. An optimizer may have stripped
    their marks, or another tool have written them."""
    folder, paths = Path(output).parent.resolve(), [Path(each).resolve() for each in sources]
    if not any(folder.is_relative_to(path) or path.parent == folder for path in paths):
        return []
    files = set()
    with suppress(ValueError, OSError):
        files = {file.resolve() for file in atlas_files(output)}
    ours = pages_of(Path(output))
    named = files.intersection(paths)
    # Another tool's page may be the only copy of a sprite sheet.
    if named and not (ours or any(map(is_descriptor, named)) or says_ours(Path(output))):
        raise ValueError(f"{min(named)} is a source, but saving {output} would replace it")
    return [*files, *ours]


def summary(atlas: Atlas, files: Sequence[Path]) -> str:
    frames = atlas.frames
    distinct = len({(frame.page, frame.rect) for frame in frames.values()})
    sizes = _some([f"{page.shape[1]}x{page.shape[0]}" for page in atlas.pages])
    lines = [
        counted(len(frames), "sprite")
        + (f" ({distinct:,} distinct)" if distinct < len(frames) else "")
        + f" on {counted(len(atlas.pages), 'page')} ({sizes}), {atlas.occupancy:.1%} occupancy"
        + ", premultiplied" * atlas.premultiplied
    ]
    split = [
        title
        for title, names in atlas.animations.items()
        if len({frames[name].page for name in names}) > 1
    ]
    if split:
        lines.append(f"animations that span pages (PixiJS cannot play them): {_some(split)}")
    return "\n".join([*lines, f"wrote {_some(list(map(str, files)))}"])


def _some(items: Sequence[str]) -> str:
    more = len(items) - _LISTED
    return ", ".join(items[:_LISTED]) + (f" and {more:,} more" if more > 0 else "")
