"""The `dynatlas` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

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
    if arguments is None:
        arguments = sys.argv[1:]
        _prepare_process()
    try:
        options = _parser(arguments).parse_args(arguments)
        return options.run(options) or 0
    except BrokenPipeError:  # As after `| head`. Without this, the flush at exit would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, TypeError, OSError, MemoryError) as error:
        print(f"dynatlas: {_one_line(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _prepare_process() -> None:
    """Settings that only the owner of the process may change."""
    # No command multiplies matrices, and OpenBLAS' idle threads would spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting after every few hundred objects slows the imports and the exit, for nothing.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Having freed one large block, glibc reuses memory instead of mapping each image anew.
    bytes(1 << 24)
    # Unwinding removes the temporary files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    warnings.formatwarning = lambda message, *_: f"dynatlas: warning: {message}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dynatlas: {' '.join(message.splitlines())} (see {self.prog} --help)\n")


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="dynatlas", description="Texture atlas tools.")
    # Importing what the other commands need would slow this one's start.
    version = _version() if "--version" in arguments else __version__
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments[:1]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _version() -> str:
    from .._core import vectors
    from ..images import png_decoder

    return f"dynatlas {__version__} (vectors: {vectors()}, PNG decoder: {png_decoder()})"


def _one_line(error: Exception) -> str:
    text = str(error)
    if isinstance(error, OSError) and error.filename is not None:
        text = f"{error.filename}: {error.strerror}"
    elif isinstance(error, MemoryError):
        text = "out of memory"
    return " ".join(text.splitlines())
