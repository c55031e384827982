"""`dynatlas compare`: ranks strategies on the user's sprites or sizes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..lab import compare, load_strategy
from ..lab.comparing import ARRIVALS
from ..lab.sources import load_rectangles
from ..packing import EFFORTS, STRATEGIES
from .options import page_size


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a folder of sprites, an atlas, a text or CSV file of sizes, or a data set's name",
    )
    add(
        "-s",
        "--strategy",
        action="append",
        default=[],
        help="one more to rank, such as file.py:name, skyline/area or auto/best; may be repeated",
    )
    add("--only", action="store_true", help="leave out the built-ins that --strategy does not name")
    add(
        "--order",
        action="append",
        choices=ARRIVALS,
        metavar="ORDER",
        help=f"how the sizes arrive: {', '.join(ARRIVALS)}; may be repeated",
    )
    add("--seeds", type=int, metavar="N", help="shuffle and run N times, to show the spread")
    add(
        "--page",
        type=page_size,
        default=(2048, 2048),
        metavar="WxH",
        help="the largest page; W is square, Wx a strip (2048)",
    )
    add("--padding", type=int, default=0, metavar="PX", help="the gap between rectangles (0)")
    add("--extrude", type=int, default=1, metavar="PX", help="the ring round each sprite (1)")
    add("--no-trim", dest="trim", action="store_false", help="keep sprites' clear borders")
    add("--rotate", action="store_true", help="let rectangles be turned")
    add("--power-of-two", action="store_true", help="page sides are powers of two")
    add("--effort", choices=EFFORTS, default="good", help="how long auto searches (good)")
    add("--json", action="store_true", help="print the table's rows as JSON")
    add("--plot", type=Path, metavar="FILE", help="write plots to a .png, .svg or .pdf file")


def run(options: Namespace) -> None:
    if options.only and not options.strategy:
        raise ValueError("--only needs a --strategy")
    names = dict.fromkeys([*(() if options.only else STRATEGIES), *options.strategy])
    strategies = [load_strategy(name) for name in names]
    labels = [Path(source).name or source for source in options.sources]
    if len(set(labels)) < len(labels):
        labels = options.sources
    sizes = {
        label: load_rectangles(source, options.trim, options.extrude)
        for label, source in zip(labels, options.sources, strict=True)
    }
    table = compare(
        sizes,
        strategies,
        orders=options.order or "default",
        seeds=options.seeds,
        page=options.page,
        padding=options.padding,
        rotate=options.rotate,
        power_of_two=options.power_of_two,
        effort=options.effort,
    )
    if options.json:
        import json

        print(json.dumps(list(table), indent=1))
    else:
        print(
            *(f"{name}: {len(each.sizes):,} rectangles" for name, each in sizes.items()), sep="\n"
        )
        print(f"\n{table}")
    if options.plot:
        try:
            table.save_plots(options.plot)
        except ImportError as error:
            raise ValueError(f"--plot: {error}") from None
