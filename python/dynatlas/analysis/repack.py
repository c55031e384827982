"""Packs a subject again, under the rules that it appears to follow."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import MAX_SIDE
from ..atlas import Atlas
from ..building import build
from ..building.builder import MAX_MIP_LEVELS
from ..packing import Layout, pack
from .subject import subject_of
from .survey import Survey

USUAL_PAGE_SIDE = 2048


@dataclass(frozen=True)
class Repack:
    """One atlas or layout, packed again."""

    file: str
    options: dict[str, Any]
    """What `build` or `pack` was given."""
    result: Atlas | Layout
    page_sizes: list[tuple[int, int]]
    before: int
    """The texels of the pages as they were."""
    power_of_two_sizes: list[tuple[int, int]] | None
    """The pages under `power_of_two=True`, if the old ones all had such sides."""

    @property
    def area(self) -> int:
        return area_of(self.page_sizes)

    @property
    def saved(self) -> int:
        """In texels. Negative if the old pages were smaller."""
        return self.before - self.area

    def to_dict(self) -> dict[str, object]:
        names = ("file", "options", "page_sizes", "power_of_two_sizes", "before", "area", "saved")
        return {name: getattr(self, name) for name in names}


def area_of(page_sizes: list[tuple[int, int]]) -> int:
    return sum(width * height for width, height in page_sizes)


def repack(survey: Survey, mip_levels: int) -> Repack:
    """Raises ValueError if the frames cannot be cut out or packed."""
    subject, options = survey.subject, _options(survey)
    if subject.atlas and mip_levels:
        options["mip_levels"] = min(mip_levels, MAX_MIP_LEVELS)
    result = _pack(survey, options)
    power_of_two_sizes = None
    if all(side.bit_count() == 1 for size in subject.page_sizes for side in size):
        power_of_two_sizes = _page_sizes(_pack(survey, options | {"power_of_two": True}))
    sizes = _page_sizes(result)
    return Repack(subject.file, options, result, sizes, subject.area, power_of_two_sizes)


def _page_sizes(result: Atlas | Layout) -> list[tuple[int, int]]:
    return subject_of(result).page_sizes


def _pack(survey: Survey, options: dict[str, Any]) -> Atlas | Layout:
    subject = survey.subject
    if subject.atlas:
        return build(subject.atlas, **options)
    return pack(subject.source_sizes[survey.needed_frames], **options)


def _options(survey: Survey) -> dict[str, Any]:
    subject, gutter = survey.subject, survey.gutter
    width, height = np.max(subject.page_sizes, axis=0).tolist()
    page: tuple[int, int | None] = (width, height)
    if len(subject.page_sizes) == 1:  # Nothing forced a second page, so the limit is unknown.
        side = max(width, height, USUAL_PAGE_SIDE)
        page = (side, side) if side + gutter.spacing <= MAX_SIDE else (width, None)
    options = {"page": page, "rotate": bool((subject.turns % 2).any())}
    if not subject.atlas:
        return options | {"padding": gutter.spacing, "border": gutter.border}
    # A frame that spans its page has no room for a ring.
    fits = (survey.kept[:, 2:] + 2 * survey.ring <= (page[0], page[1] or MAX_SIDE)).all()
    ring = survey.ring if fits else 0
    options |= {"extrude": ring, "padding": gutter.spacing - 2 * ring}
    return options
