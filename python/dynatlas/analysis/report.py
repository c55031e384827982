"""`analyze`, and the report that it returns."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..checks import whole_number
from ..drawable import Drawable
from ..output import write_files
from . import repack as repacking
from .findings import KINDS, LAST_MIP_LEVEL, Finding, find_all, first_bleeding_level
from .repack import Repack
from .subject import Subject, read_subject, subject_of
from .survey import Survey
from .table import format_report
from .usage import total_of

if TYPE_CHECKING:
    from .pictures import Picture


class Report(Drawable):
    """Where the texels go. It prints as a table, and Jupyter also draws it."""

    def __init__(self, surveys: Sequence[Survey], title: str) -> None:
        self.title = title
        self.surveys = list(surveys)
        """One for each atlas."""
        self.pages = [usage for survey in surveys for usage in survey.usages]
        """The `Usage` of each page."""
        self.total = total_of(self.pages, sum(survey.lower_bound for survey in surveys))
        self.findings: list[Finding] = []
        """Errors first, then warnings, then notes."""
        self.first_bleeding_level: int | None = None
        """The first mip level at which neighbours mix, if the pixels are known and any do."""
        self.repacks: list[Repack] = []
        """One for each atlas that was repacked."""
        self.not_repacked: dict[str, str] = {}
        """By file, why a repack failed."""

    @property
    def occupancy(self) -> float:
        """The share of all pages that frames cover."""
        return self.total.occupancy

    @property
    def saving(self) -> int:
        """The texels saved by taking each repack that is smaller."""
        return sum(max(repack.saved, 0) for repack in self.repacks)

    def class_map(self, page: int = 0) -> NDArray[np.uint8]:
        """The class of each texel, from 0 to 6: visible, clear, trimmable, duplicate, gutter,
        hole, open."""
        pages = [(survey, index) for survey in self.surveys for index, _ in survey.pages()]
        survey, index = pages[whole_number(page, "page", 0, len(pages) - 1)]
        return survey.class_map(index)

    def to_dict(self) -> dict[str, object]:
        """Everything but the pixels, ready for `json.dumps`."""
        return {
            "occupancy": self.occupancy,
            "total": self.total.to_dict(),
            "pages": [page.to_dict() for page in self.pages],
            "findings": [f._asdict() | {"severity": f.severity} for f in self.findings],
            "first_bleeding_level": self.first_bleeding_level,
            "saving": self.saving,
            "repacks": [repack.to_dict() for repack in self.repacks],
            "not_repacked": self.not_repacked,
        }

    def to_html(self) -> str:
        """One page that needs no other file."""
        from .html import render

        return render(self)

    def save_html(self, path: str | PathLike[str]) -> Path:
        return write_files({self._spare_sources(path): self.to_html().encode()})[0]

    def save_picture(self, path: str | PathLike[str], width: int = 1600) -> None:
        self.picture(width).save(self._spare_sources(path))

    def picture(self, width: int = 800) -> "Picture":
        """Draw the pages with their waste in colour, about `width` pixels across."""
        from .drawing import draw_classes

        return draw_classes(self.surveys, self.total, width)

    def _spare_sources(self, path: str | PathLike[str]) -> Path:
        from ..formats.files import spare

        for survey in self.surveys:
            if survey.subject.path:
                spare(survey.subject.path, path)
        return Path(path)

    def __repr__(self) -> str:
        return format_report(self)


def analyze(source: object, *, mip_levels: int = 0, repack: bool = True) -> Report:
    """Account for every texel of `source`, find its faults, and pack it again.

    `source` is a Layout, an Atlas, an Allocator, a DynamicAtlas, a Cocos manager, the path of a
    descriptor, or a folder with descriptors anywhere below it. Neighbours that bleed are listed
    down to `mip_levels`, and the repack keeps sprites apart that far.

    Raises ValueError or OSError for a descriptor that cannot be read; among
    several in a folder, that is a finding.
    """
    mip_levels = whole_number(mip_levels, "mip_levels", 0, LAST_MIP_LEVEL)
    if isinstance(source, str | PathLike):
        title = Path(source).resolve().name
        subjects, findings = _read(Path(source))
    else:
        title = type(source).__name__
        subjects, findings = [subject_of(source)], []
    report = Report([Survey(subject) for subject in subjects], title)
    for survey in report.surveys:
        findings += find_all(survey, mip_levels)
        if repack and len(survey.frame):
            try:
                report.repacks.append(repacking.repack(survey, mip_levels))
            except ValueError as error:
                report.not_repacked[survey.subject.file] = str(error)
    ranks = {kind: rank for rank, kind in enumerate(KINDS)}
    report.findings = sorted(findings, key=lambda finding: ranks[finding.kind])
    levels = (first_bleeding_level(survey) for survey in report.surveys if survey.subject.atlas)
    report.first_bleeding_level = min((n for n in levels if n is not None), default=None)
    return report


def _read(path: Path) -> tuple[list[Subject], list[Finding]]:
    from ..formats import find_atlases

    if not path.is_dir():
        return [read_subject(path, path.name)], []
    files = find_atlases(path.rglob("*"))
    if not files:
        raise ValueError(f"{path}: it holds no atlas descriptor; pack sprites before analyzing")
    subjects: list[Subject] = []
    findings: list[Finding] = []
    for file in files:
        label = file.relative_to(path).as_posix()
        try:
            subjects.append(read_subject(file, label))
        except (ValueError, OSError) as error:
            if len(findings) + 1 == len(files):
                raise
            findings.append(
                Finding("unreadable", label, None, str(error).removeprefix(f"{file}: "))
            )
    return subjects, findings
