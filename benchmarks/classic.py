"""The operations-research benchmarks, read from ../shared.

Usage: python benchmarks/classic.py [fast] [good] [best]
The 500 bin-packing instances take about six minutes with `best`.
"""

import json
import sys
from pathlib import Path
from statistics import mean
from time import perf_counter

import dynatlas as da
from timing import duration, print_table

FOLDER = Path(__file__).resolve().parents[2] / "shared/corpus/classic"


def solve(instance, page, **options):
    start = perf_counter()
    layout = da.pack(instance["sizes"], page, shrink=False, **options)
    seconds = perf_counter() - start
    da.validate(layout, instance["sizes"], rotate=options.get("rotate", False))
    return layout, seconds


def bins(effort, rotate):
    instances = json.loads((FOLDER / "bin-packing-500.json").read_text())
    runs = [solve(each, each["bin"], effort=effort, rotate=rotate) for each in instances]
    layouts, times = zip(*runs, strict=True)
    total = sum(len(layout.page_sizes) for layout in layouts)
    name = "500 instances, " + ("with rotation" if rotate else "upright")
    return name, effort, f"{total:,} bins", duration(mean(times)), duration(max(times))


def strips(effort):
    gaps, times = [], []
    for each in json.loads((FOLDER / "hopper-turton.json").read_text()):
        layout, seconds = solve(each, (each["width"], None), effort=effort)
        gaps.append(layout.page_sizes[0, 1] / each["optimal_height"] - 1)
        times.append(seconds)
    result = f"{mean(gaps):.2%} above the optimum"
    return "Hopper-Turton C, upright", effort, result, duration(mean(times)), duration(max(times))


def main():
    def rows():
        for effort in sys.argv[1:] or ["good", "best"]:
            yield bins(effort, rotate=False)
            yield bins(effort, rotate=True)
            yield strips(effort)

    print_table(["Benchmark", "Effort", "Result", "Mean time", "Longest"], rows())


if __name__ == "__main__":
    main()
