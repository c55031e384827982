"""`dynatlas analyze`: show where an atlas' space goes."""

import json
import math
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..analysis import Repack, analyze
from ..formats.files import read_descriptor


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="ATLAS", help="a descriptor, or a folder that holds some")
    add("--json", action="store_true", help="print JSON, with every finding, instead of a table")
    add("--html", metavar="FILE", help="write a self-contained page to explore the atlas in")
    add("--picture", metavar="FILE", help="write a picture of the pages and their waste")
    add(
        "--min-occupancy",
        type=_share,
        default=0.0,
        metavar="SHARE",
        help="exit with 1 if frames cover less of the pages than this, such as 0.8 or 80%%",
    )
    add("--mip-levels", type=int, default=0, metavar="N", help="list bleeding down to this level")
    add("--no-repack", action="store_true", help="do not pack again to see what that would save")


def run(options: Namespace) -> int:
    report = analyze(options.source, mip_levels=options.mip_levels, repack=not options.no_repack)
    if options.picture:
        report.save_picture(options.picture)
    if options.html:
        report.save_html(options.html)
    print(json.dumps(report.to_dict(), indent=2) if options.json else report)
    if report.saving and not options.json and Path(options.source).is_file():
        print(f"\nTo repack it: {_pack_command(options.source, report.repacks[0])}")
    for finding in report.findings:
        if finding.kind == "unreadable":  # The totals leave it out, so they must not pass a gate.
            raise ValueError(str(finding))
    if report.occupancy < options.min_occupancy:
        message = f"occupancy is {report.occupancy:.2%}, below {options.min_occupancy:.2%}"
        print(f"dynatlas: {options.source}: {message}", file=sys.stderr)
        return 1
    return 0


def _pack_command(source: str, repack: Repack) -> str:
    words = ["dynatlas", "pack", source, "-o", f"repacked/{repack.file}"]
    if format := read_descriptor(Path(source)).format:
        words += ["--format", format]
    for name, value in repack.options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            words += [flag] * value
        else:
            words += [flag, "{}x{}".format(*value) if name == "page" else str(value)]
    return shlex.join(words)


def _share(text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 100:
        raise ArgumentTypeError(f"expected a share such as 0.8 or 80%, not {text!r}")
    return number / 100 if text.endswith("%") or number > 1 else number
