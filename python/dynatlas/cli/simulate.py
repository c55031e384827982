"""`dynatlas simulate`: show Cocos Creator's dynamic atlas beside DynamicAtlas."""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace

from ..formats.files import spare
from ..simulation import simulate


def add_arguments(parser: ArgumentParser) -> None:
    # An option that is left out stays out, so that each default lives in the library alone.
    parser.argument_default = SUPPRESS
    add = parser.add_argument
    add(
        "source",
        metavar="SOURCE",
        help="a folder of images, an atlas, a list of sizes, a trace, or a data set's name",
    )
    add("--picture", metavar="FILE", help="write a picture of both atlases' pages")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--texture-size", type=int, metavar="PX", help="the side of both atlases' pages (2048)")
    add("--max-atlas-count", type=int, metavar="N", help="the most pages of each (5)")
    add("--max-frame-size", type=int, metavar="PX", help="the longest side that either takes (512)")
    add("--legacy", action="store_true", help="model the manager of Cocos 3.8.3 and earlier")
    add("--compact", type=int, metavar="TEXELS", help="DynamicAtlas' budget for each frame (0)")


def run(arguments: Namespace) -> None:
    options = vars(arguments).copy()
    del options["run"]
    picture, as_json = options.pop("picture", None), options.pop("json", False)
    if picture:
        spare(options["source"], picture)
    simulation = simulate(**options)
    if picture:
        simulation.picture(1600).save(picture)
    print(json.dumps(simulation.to_dict(), indent=2) if as_json else simulation)
