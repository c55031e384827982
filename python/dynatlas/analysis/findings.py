"""Faults and waste, by frame name."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .survey import Survey

LAST_MIP_LEVEL = 15
DARK_SHARE = 0.1
CORNERS = 4
"""A rim shows once that share of it is dark, and more than the corners that Cocos' ring lacks."""


class Kind(NamedTuple):
    severity: str
    title: str


KINDS = {
    "unreadable": Kind("error", "Atlases that cannot be read"),
    "page-size": Kind("error", "Pages that differ from their declared size"),
    "outside": Kind("error", "Frames outside their page"),
    "trim": Kind("error", "Frames outside their source size"),
    "repeated": Kind("error", "Names used twice"),
    "animation": Kind("error", "Animation frames that do not exist"),
    "overlap": Kind("error", "Frames that overlap"),
    "stretched": Kind("warning", "Pages stretched to their declared size"),
    "rounded": Kind("warning", "Frames one texel outside their source size"),
    "bleed": Kind("warning", "Neighbours that bleed under bilinear filtering"),
    "mip-bleed": Kind("warning", "Neighbours that bleed in mipmaps"),
    "dark-rim": Kind("warning", "Dark rims under straight alpha"),
    "duplicate": Kind("warning", "Duplicates"),
    "deleted": Kind("note", "Deleted textures that still take space"),
    "cocos-size": Kind("note", "Too large for Cocos' dynamic atlas"),
}


class Finding(NamedTuple):
    """Something about one frame, or about a whole file."""

    kind: str
    """A key of `KINDS`."""
    file: str
    frame: str | None
    message: str
    other: str | None = None
    """The second frame, where two are involved."""

    @property
    def severity(self) -> str:
        """One of "error", "warning" and "note"."""
        return KINDS[self.kind].severity

    def __str__(self) -> str:
        frame = None if self.frame is None else f"frame {self.frame!r}"
        return ": ".join(filter(None, [self.file, frame, self.message]))


def find_all(survey: Survey, mip_levels: int) -> Iterator[Finding]:
    subject = survey.subject
    for kind, frame, reason in subject.faults:
        yield Finding(kind, subject.file, frame, reason)
    yield from _outside(survey)
    yield from _overlaps(survey)
    yield from _duplicates(survey)
    yield from _too_large(survey)
    # With "Nearest" filters nothing mixes, and a layout does not say that it will be filtered.
    atlas = subject.atlas
    filtered = atlas is not None and atlas.filter != ("Nearest", "Nearest")
    if filtered or mip_levels:
        yield from _bleeding(survey, mip_levels)
    if atlas and filtered and not atlas.premultiplied:
        yield from _dark_rims(survey, atlas.pages)


def first_bleeding_level(survey: Survey) -> int | None:
    """The first mip level at which some frame takes a neighbour's colour; 0 is the page itself."""
    longest = max(map(max, survey.subject.page_sizes), default=1)
    levels = range(min(longest.bit_length(), LAST_MIP_LEVEL + 1))
    return next((level for level in levels if next(_bleeding_pairs(survey, level), None)), None)


def _about(survey: Survey, kind: str, place: int, message: str, other: int = -1) -> Finding:
    """A finding about the frame at a place. `message` has {other} for the other's name."""
    subject = survey.subject
    name = subject.name(survey.frame[place])
    partner = subject.name(survey.frame[other]) if other >= 0 else None
    return Finding(kind, subject.file, name, message.format(other=repr(partner)), partner)


def _pairs(
    survey: Survey, partners_on: Callable[[int, NDArray[np.int64]], NDArray[np.int32]]
) -> Iterator[tuple[int, int]]:
    """Each place that has a partner, with it. Polygons are left out: their rectangles may meet."""
    for page, rows in survey.pages():
        places = rows.start + np.flatnonzero(~survey.is_polygon[rows])
        partners = partners_on(page, survey.rects[places])
        found = partners >= 0
        yield from zip(places[found].tolist(), places[partners[found]].tolist(), strict=True)


def _bleeding_pairs(survey: Survey, level: int) -> Iterator[tuple[int, int]]:
    # Pixels show whether a ring is really there, so look as far as one could reach.
    ring = max(survey.ring, survey.gutter.after, 1) if survey.subject.atlas else survey.ring
    return _pairs(
        survey, lambda i, rects: _core.find_bleeding(survey.texels(i), rects, level, ring)
    )


def _outside(survey: Survey) -> Iterator[Finding]:
    subject = survey.subject
    for frame in np.flatnonzero((survey.clipped != subject.rects).any(axis=1)).tolist():
        x, y, width, height = subject.rects[frame].tolist()
        page = "{}x{}".format(*subject.page_sizes[subject.page[frame]])
        message = f"its {width}x{height} rectangle at {x}, {y} is not within the {page} page"
        yield Finding("outside", subject.file, subject.name(frame), message)


def _overlaps(survey: Survey) -> Iterator[Finding]:
    partners = dict(_pairs(survey, lambda i, rects: _core.find_overlaps(survey.texels(i), rects)))
    for place, other in partners.items():
        if partners[other] != place or place < other:
            yield _about(survey, "overlap", place, "overlaps {other}", other)


def _duplicates(survey: Survey) -> Iterator[Finding]:
    for place in np.flatnonzero(survey.is_duplicate).tolist():
        _, _, width, height = survey.rects[place].tolist()
        message = f"its {width}x{height} texels repeat {{other}}"
        yield _about(survey, "duplicate", place, message, survey.originals[place])


def _too_large(survey: Survey) -> Iterator[Finding]:
    subject = survey.subject
    limit = subject.max_frame_size
    for frame in np.flatnonzero((subject.source_sizes > limit).any(axis=1)).tolist():
        message = "its image is {}x{}; Cocos takes up to {} a side"
        message = message.format(*subject.source_sizes[frame].tolist(), limit)
        yield Finding("cocos-size", subject.file, subject.name(frame), message)


def _bleeding(survey: Survey, mip_levels: int) -> Iterator[Finding]:
    """Each frame once, at the first level that troubles it."""
    seen: set[int] = set()
    for level in range(mip_levels + 1):
        kind = "mip-bleed" if level else "bleed"
        message = "takes colour from {other}" + (f" at mip level {level}" if level else "")
        for place, other in _bleeding_pairs(survey, level):
            if place not in seen:
                seen.add(place)
                yield _about(survey, kind, place, message, other)


def _dark_rims(survey: Survey, pages: list[NDArray[np.uint8]]) -> Iterator[Finding]:
    for page, rows in survey.pages():
        length, dark = _core.measure_rims(pages[page], survey.rects[rows]).T
        for place in np.flatnonzero(dark > np.maximum(DARK_SHARE * length, CORNERS)).tolist():
            message = (
                f"{dark[place] / length[place]:.0%} of the clear texels on its outline are dark"
            )
            yield _about(survey, "dark-rim", rows.start + place, message)
