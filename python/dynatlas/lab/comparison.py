"""The result of `compare`: a ranked table of means and spreads."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any, TypeAlias

from . import plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row: TypeAlias = dict[str, Any]
MEASURES = ("pages", "area", "occupancy", "gap", "seconds")


class Comparison(Sequence[Row]):
    """One row for each data set, order and strategy, the best strategy first.

    A row is a dict of `dataset`, `order`, `strategy`, `rank`, `runs`, and the mean and standard
    deviation (`..._sd`) over the seeds of `pages`, `area`, `occupancy`, `gap` and `seconds`. `gap`
    is the share by which the page area exceeds its lower bound. `pandas.DataFrame` takes the table,
    and also its `runs`.
    """

    def __init__(self, runs: list[Row]) -> None:
        self.runs = runs
        """Each single run, with its `seed`."""
        contests: dict[tuple[str, str], dict[str, list[Row]]] = {}
        for run in runs:
            contest = contests.setdefault((run["dataset"], run["order"]), {})
            contest.setdefault(run["strategy"], []).append(run)
        self._rows = [row for contest in contests.values() for row in _ranked(contest)]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __getitem__(self, key: Any) -> Any:
        """A row by its number, or a column by its name."""
        return [row[key] for row in self._rows] if isinstance(key, str) else self._rows[key]

    def row(self, strategy: str, dataset: str | None = None, order: str | None = None) -> Row:
        """The one row with these names."""
        rows = [
            row
            for row in self._rows
            if row["strategy"] == strategy
            and dataset in (None, row["dataset"])
            and order in (None, row["order"])
        ]
        if len(rows) != 1:
            raise ValueError(f"{len(rows)} rows match {strategy=}, {dataset=} and {order=}")
        return rows[0]

    def overall(self) -> "Comparison":
        """All the data sets as one, so the spread is also from set to set."""
        return Comparison([run | {"dataset": "all"} for run in self.runs])

    def plot(self, measure: str = "gap", ax: "Axes | None" = None) -> "Axes":
        """Bars of one measure, with its spread. Needs matplotlib."""
        return plots.bars(self._rows, measure, ax)

    def plot_tradeoff(self, ax: "Axes | None" = None) -> "Axes":
        """The gap against the time, with one point for each row. Needs matplotlib."""
        return plots.tradeoff(self._rows, ax)

    def save_plots(self, path: str | PathLike[str]) -> None:
        """Write both plots to one .png, .svg or .pdf file. Needs matplotlib."""
        plots.save(self._rows, Path(path))

    def __repr__(self) -> str:
        lines, labels = self._cells()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(
                cell.ljust(width) if column < labels else cell.rjust(width)
                for column, (cell, width) in enumerate(zip(line, widths, strict=True))
            )
            for line in lines
        )

    def _repr_html_(self) -> str:
        from html import escape

        lines, labels = self._cells()

        def markup(tag: str, line: list[str]) -> str:
            sides = ["left"] * labels + ["right"] * (len(line) - labels)
            pairs = zip(sides, map(escape, line), strict=True)
            return "".join(f'<{tag} style="text-align:{s}">{cell}</{tag}>' for s, cell in pairs)

        body = "".join(f"<tr>{markup('td', line)}</tr>" for line in lines[1:])
        return (
            f"<table><thead><tr>{markup('th', lines[0])}</tr></thead><tbody>{body}</tbody></table>"
        )

    def _cells(self) -> tuple[list[list[str]], int]:
        """The header and the rows as text, and how many columns are labels."""
        labels = [key for key in ("dataset", "order") if len(set(self[key])) > 1]
        labels += ["rank", "strategy"]
        lines = [[*labels, "pages", "occupancy", "over bound", "time"]]
        for row in self._rows:
            unit, per_second = _time_unit(row["seconds"])
            figures = [
                _figure(row, "pages", 1, ".4g", ""),
                _figure(row, "occupancy", 100, ".2f", "%"),
                _figure(row, "gap", 100, ".2f", "%"),
                _figure(row, "seconds", per_second, ".3g", unit),
            ]
            lines.append([str(row[key]) for key in labels] + figures)
        return lines, len(labels)


def _ranked(contest: dict[str, list[Row]]) -> list[Row]:
    """Fewer pages win, and then a smaller gap. Equals share a rank."""
    rows = []
    for runs in contest.values():
        row = {key: runs[0][key] for key in ("dataset", "order", "strategy")}
        row |= {"rank": 0, "runs": len(runs)}
        for measure in MEASURES:
            values = [run[measure] for run in runs]
            row[measure] = fmean(values)
            row[f"{measure}_sd"] = stdev(values) if len(values) > 1 else 0.0
        rows.append(row)
    rows.sort(key=lambda row: (row["pages"], row["gap"]))
    ranks: dict[tuple[float, float], int] = {}
    for place, row in enumerate(rows, 1):
        row["rank"] = ranks.setdefault((row["pages"], row["gap"]), place)
    return rows


def _time_unit(seconds: float) -> tuple[str, float]:
    return (" s", 1) if seconds >= 0.9995 else (" ms", 1e3)


def _figure(row: Row, measure: str, scale: float, style: str, unit: str) -> str:
    spread = row[f"{measure}_sd"] * scale
    spread_style = ".2g" if style.endswith("g") and spread < 99 else style
    tail = f" ± {spread:{spread_style}}" if spread else ""
    return f"{row[measure] * scale:{style}}{tail}{unit}"
