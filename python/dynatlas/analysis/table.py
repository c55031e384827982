"""A report as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ..text import counted
from .findings import KINDS
from .repack import area_of
from .usage import Usage

if TYPE_CHECKING:
    from .report import Report

MOST_PAGES = 40
MOST_LISTED = 5
"""Findings of one kind, or atlases that a repack shrinks."""
COLUMNS = ("visible", "clear", "duplicate", "gutter", "hole", "open")


def format_report(report: "Report") -> str:
    total = report.total
    heading = (
        f"{report.title}: {content(total.frames, len(report.pages))}, "
        f"{total.occupancy:.1%} occupied, {memory(total.gpu_bytes)} on the GPU"
    )
    notes = [*summary(report), *_gains(report)]
    parts = [[heading], _pages(report), _aligned(notes, 2), _findings(report)]
    return "\n\n".join("\n".join(lines) for lines in parts)


def content(frames: int, pages: int) -> str:
    return f"{counted(frames, 'frame')} on {counted(pages, 'page')}"


def memory(size: int) -> str:
    power = min(max((size.bit_length() - 1) // 10, 1), 3)
    return f"{size / 1024**power:,.1f} {'KMG'[power - 1]}iB"


def _outcome(before: int, sizes: list[tuple[int, int]]) -> str:
    change = _change(before, area_of(sizes))
    return f"{change} on {_sizes(sizes)}" if area_of(sizes) < before else change


def _sizes(sizes: Sequence[tuple[int, int]]) -> str:
    if len(sizes) > 3:
        return counted(len(sizes), "page")
    return " + ".join(f"{width}x{height}" for width, height in sizes)


def _change(before: int, after: int) -> str:
    if after >= before:
        return "saves nothing"
    return f"saves {1 - after / before:.1%} ({memory(4 * (before - after))})"


def _pages(report: "Report") -> list[str]:
    rows = [["page", "size", "frames", *COLUMNS, "largest free", "fragmented"]]
    for survey in report.surveys:
        label = survey.subject.page_label if len(report.surveys) > 1 else str
        rows += [_row(label(index), usage) for index, usage in enumerate(survey.usages)]
    if (hidden := len(report.pages) - MOST_PAGES) > 0:
        rows[1 + MOST_PAGES :] = [[f"{hidden:,} more"]]
    if len(report.pages) != 1:
        rows.append(_row("total", report.total))
    return _aligned(rows, 1)


def _row(label: str, usage: Usage) -> list[str]:
    return [
        label,
        _sizes([usage.size]) if usage.size else "",
        f"{usage.frames:,}",
        *(f"{usage.share(getattr(usage, name)):.1%}" for name in COLUMNS),
        _sizes([usage.largest_free[2:]]) if usage.free else "none",
        f"{usage.fragmentation:.0%}",
    ]


def summary(report: "Report") -> Iterator[list[str]]:
    total = report.total
    if total.trimmable:
        yield ["Trimming", f"would save {total.share(total.trimmable):.1%} of the pages"]
    bound = f"{memory(4 * total.lower_bound)}, {total.share(total.lower_bound):.1%} of the pages"
    yield ["Lower bound", bound]
    if level := report.first_bleeding_level:
        yield ["Mipmaps", f"neighbours mix from level {level} on"]
    for file, reason in report.not_repacked.items():
        yield ["No repack", f"{file}: {reason}" if len(report.surveys) > 1 else reason]
    if len(report.surveys) > 1 and report.repacks:
        yield ["Repack", _change(total.area, total.area - report.saving)]
    elif report.repacks:
        (repack,) = report.repacks
        yield ["Repack", _outcome(repack.before, repack.page_sizes)]
        if repack.saved > 0 and repack.power_of_two_sizes:
            yield ["Power of two", _outcome(repack.before, repack.power_of_two_sizes)]


def _gains(report: "Report") -> Iterator[list[str]]:
    """Among several atlases, those that a repack shrinks most."""
    gains = sorted(report.repacks, key=lambda repack: -repack.saved)[:MOST_LISTED]
    for repack in gains:
        if repack.saved > 0 and len(report.surveys) > 1:
            yield ["", f"{repack.file}: {_outcome(repack.before, repack.page_sizes)}"]


def _findings(report: "Report") -> list[str]:
    lines = []
    for kind, group in groupby(report.findings, lambda finding: finding.kind):
        found = list(group)
        lines.append(f"{KINDS[kind].severity}: {KINDS[kind].title} ({len(found):,})")
        lines += [f"  {finding}" for finding in found[:MOST_LISTED]]
        if len(found) > MOST_LISTED:
            lines.append(f"  and {len(found) - MOST_LISTED:,} more")
    return lines or ["No findings."]


def _aligned(rows: list[list[str]], left_columns: int) -> list[str]:
    widths = [max(len(row[i]) for row in rows if i < len(row)) for i in range(len(rows[0]))]
    return [
        "  ".join(
            cell.ljust(widths[i]) if i < left_columns else cell.rjust(widths[i])
            for i, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]
