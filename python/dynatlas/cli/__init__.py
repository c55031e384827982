"""The `dynatlas` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__

COMMANDS = {
    "pack": "pack sprites, folders or existing atlases into an atlas",
    "unpack": "write the sprites of an atlas back out",
    "analyze": "show where an atlas' space goes",
    "compare": "rank packing strategies on your sprites",
    "simulate": "show Cocos Creator's dynamic atlas beside DynamicAtlas",
    "demo": "draw sample sprites, pack them and report on the result",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Bad input is one line and code 2."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(prog="dynatlas", description="Texture atlas tools.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments[:1]:  # Importing the other commands would slow this one's start.
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    try:
        return options.run(options) or 0
    except (ValueError, TypeError, OSError) as error:
        print(f"dynatlas: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
