"""`dynatlas unpack`: an atlas becomes a folder of sprites."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..formats import unpack
from ..formats.table import stem_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "atlas", type=Path, metavar="ATLAS", help="a .json, .plist, .atlas or .xml descriptor"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="where the sprites go (NAME-unpacked, in the current folder)",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace files that unpack did not write, too"
    )


def run(options: Namespace) -> None:
    folder = options.output or Path(f"{stem_of(options.atlas)}-unpacked")
    paths = unpack(options.atlas, folder, overwrite=options.overwrite)
    for name, path in paths.items():
        if (file := path.relative_to(folder).as_posix()) not in (name, f"{name}.png"):
            print(f"{name!r} is written as {file}")
    print(f"{len(paths)} {'sprite' if len(paths) == 1 else 'sprites'} in {folder}")
