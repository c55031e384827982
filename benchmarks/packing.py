"""Waste and time of `pack` on the strip task, beside other packers.

Usage: python benchmarks/packing.py [efforts] [peers]
`peers` also redraws docs/images/waste-time.png.
"""

import sys
from pathlib import Path
from statistics import geometric_mean

import strips
from timing import duration, print_table

OURS = {
    "maxrects-bl": {"strategy": "maxrects-bl"},
    **{effort: {"effort": effort} for effort in ("fast", "good", "best")},
}
CHART = Path(__file__).parents[1] / "docs/images/waste-time.png"
CHART_SETS = ["supertux-150", "supertux-objects", "supertux-creatures"]


def cell(result):
    if isinstance(result, str):
        return result
    return f"{result.waste:.2f}% in {duration(result.seconds)}"


def efforts():
    results = {}

    def rows():
        for name, recorded in sorted(strips.RECORDED.items(), key=lambda item: item[1]["count"]):
            sizes = strips.task(name)
            row = results[name] = {"stb": strips.stb(sizes)}
            row |= {label: strips.ours(sizes, **options) for label, options in OURS.items()}
            yield (
                name,
                len(sizes),
                f"{recorded['waste']['best_peer']:.2f}%",
                *map(cell, row.values()),
            )

    print_table(["Set", "Sizes", "Best peer", "stb_rect_pack", *OURS], rows())

    def summary(label):
        large = [name for name in results if strips.RECORDED[name]["count"] >= 400]
        gains = {
            name: strips.RECORDED[name]["waste"]["best_peer"] / row[label].waste
            for name, row in results.items()
        }
        times = [results[name][label].seconds / results[name]["stb"].seconds for name in large]
        means = [geometric_mean(gains.values()), geometric_mean(gains[name] for name in large)]
        figures = [*means, min(gains.values()), geometric_mean(times)]
        return label, *(
            f"{figure:.3g}x" if figure < 999 else f"{figure:,.0f}x" for figure in figures
        )

    header = ["", "Less waste than the best peer", "On sets of 400 or more", "On its worst set"]
    print_table([*header, "Time, stb_rect_pack = 1"], map(summary, OURS))


def peers():
    results = {}
    for name in CHART_SETS:
        sizes = strips.task(name)
        results[name] = {label: strips.ours(sizes, **options) for label, options in OURS.items()}
        results[name]["stb_rect_pack"] = strips.stb(sizes)
        results[name] |= {label: strips.peer(label, sizes) for label in strips.COMMANDS}
    labels = results[CHART_SETS[0]]
    rows = ([label, *(cell(row[label]) for row in results.values())] for label in labels)
    print_table(["", *CHART_SETS], rows)
    draw_chart(results)


def draw_chart(results):
    from matplotlib.figure import Figure

    figure = Figure((11, 4.2), layout="constrained")
    panels = figure.subplots(1, len(results), sharex=True, sharey=True)
    for axes, (name, row) in zip(panels, results.items(), strict=True):
        auto = [row[effort] for effort in ("fast", "good", "best")]
        axes.plot([each.seconds for each in auto], [each.waste for each in auto], color="C0")
        for label in OURS:
            waste, seconds = row[label]
            axes.plot(seconds, waste, "o", color="C0")
            offset, side = ((7, -3), "left") if label == "maxrects-bl" else ((-5, -11), "center")
            style = {"textcoords": "offset points", "ha": side, "size": 9, "color": "C0"}
            axes.annotate(label, (seconds, waste), offset, **style)
        others = [label for label in row if label not in OURS]
        for number, (label, marker) in enumerate(zip(others, "s^vDPX", strict=True), 1):
            if not isinstance(row[label], str):
                waste, seconds = row[label]
                axes.plot(seconds, waste, marker, color=f"C{number}", label=label, markersize=7)
        axes.set(xscale="log", yscale="log", xlabel="time (s)", xlim=(5e-6, 40), ylim=(0.1, 15))
        axes.set_title(f"{name}: {strips.RECORDED[name]['count']:,} sprites", size=10)
        axes.yaxis.set_major_formatter("{x:g}%")
        axes.grid(alpha=0.25)
    panels[0].set_ylabel("wasted area")
    handles, _ = panels[0].get_legend_handles_labels()
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), frameon=False)
    figure.suptitle("dynatlas (blue) and other packers: lower and further left is better", size=11)
    figure.savefig(CHART, dpi=110, metadata={"Software": None})


def main():
    for part in sys.argv[1:] or ["efforts", "peers"]:
        {"efforts": efforts, "peers": peers}[part]()


if __name__ == "__main__":
    main()
