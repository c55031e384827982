"""Every public function and command at three sizes, beside its fastest peer or a floor.

It fails if a public name or a command has no row in rows.py.
"""

import argparse
import sys
from functools import partial
from inspect import ismodule
from tempfile import TemporaryDirectory
from time import perf_counter

import dynatlas as da
from dynatlas.cli import COMMANDS
from rows import PARTS, RECORDS, YARDSTICKS, Seconds
from timing import best_time, duration, print_table
from workload import Workload, sample_files

ART = "/usr/share/games/wesnoth/1.16/data/core/images"
SIZES = {"Tiny": (10, 10), "Usual": (200, 10_000), "Tenfold": (2000, 100_000)}
"""Sprites, and items."""


def names_without_a_row():
    public = {name: getattr(da, name) for name in da.__all__}
    for prefix, module in list(public.items()):
        if ismodule(module):
            own = (name for name in module.__all__ if name not in da.__all__)
            public |= {f"{prefix}.{name}": getattr(module, name) for name in own}
    needed = {name for name, value in public.items() if callable(value)} - RECORDS
    needed |= {f"dynatlas {command}" for command in COMMANDS}
    labels = [label for rows in PARTS.values() for label, _, _ in rows]
    return sorted(name for name in needed if not any(f"`{name}`" in label for label in labels))


def seconds(work, load):
    """The best time. A run that had to make its input or to import a module does not count."""
    before, start = (len(vars(load)), len(sys.modules)), perf_counter()
    result = work(load)
    first = perf_counter() - start
    if isinstance(result, Seconds):
        return result
    if first > 0.1 and before == (len(vars(load)), len(sys.modules)):
        return first
    return best_time(partial(work, load), 0.02)


def measure(rows, loads):
    known = {}
    for label, work, yardstick in rows:
        if yardstick not in known:
            known[yardstick] = [seconds(YARDSTICKS[yardstick], load) for load in loads]
        ours = [seconds(work, load) for load in loads]
        cells = [
            f"{duration(time)}, {float(f'{time / other:.2g}'):,g}x"
            for time, other in zip(ours, known[yardstick], strict=True)
        ]
        yield label, yardstick.partition(":")[0], *cells, f"{ours[2] / ours[1]:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--art", default=ART, help="default: that of Debian's wesnoth-1.16-data")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if missing := names_without_a_row():
        raise SystemExit(f"rows.py has no row for {', '.join(missing)}")
    files = sample_files(options.art, SIZES["Tenfold"][0])
    with TemporaryDirectory() as scratch:
        loads = [Workload(files[:count], items, scratch) for count, items in SIZES.values()]
        for part in options.parts or PARTS:
            header = [f"{part}: time, and ratio", "Beside", *SIZES, "Growth"]
            print_table(header, measure(PARTS[part], loads))


if __name__ == "__main__":
    main()
