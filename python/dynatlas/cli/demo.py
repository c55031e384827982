"""`dynatlas demo`: the main job, on sprites that it draws itself."""

import argparse
from pathlib import Path

from ..analysis import analyze
from ..building import build
from ..demo import write_sprites
from .pack import summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("demo"),
        metavar="FOLDER",
        help="where it all goes (demo)",
    )


def run(options: argparse.Namespace) -> None:
    sprites = write_sprites(options.output / "sprites")
    print(f"drew {len(sprites)} sprites in {options.output / 'sprites'}")
    atlas = build(sprites)
    print(summary(atlas, atlas.save(options.output / "atlas.json")))
    report = options.output / "report.html"
    analyze(atlas).save_html(report)
    print(f"open {report} to see where the atlas' space goes")
