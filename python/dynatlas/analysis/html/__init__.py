"""A report as one HTML page, with its style, script, data and pixels inside."""

import base64
import hashlib
import io
import json
import math
from dataclasses import replace
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from ...images import encode_image
from ..drawing import straight_pixels
from ..findings import KINDS
from ..repack import Repack
from ..subject import subject_of
from ..survey import Survey
from ..table import content, memory, summary
from ..usage import CLASSES, total_of

if TYPE_CHECKING:
    from ..report import Report

# Past these, pages are shown at a lower resolution: a browser holds about 9 bytes a texel.
MOST_TEXELS = 2**26
LONGEST_SIDE = 16384
SHADE = 32
"""A class map is grey, this much brighter for each class."""


def render(report: "Report") -> str:
    views = [_view("Before", report.surveys)]
    if report.repacks:
        # Of several atlases, those that would grow stay as they are, as in the report's saving.
        repacks = {r.file: r for r in report.repacks if r.saved > 0 or len(report.surveys) == 1}
        after = [_after(survey, repacks.get(survey.subject.file)) for survey in report.surveys]
        views.append(_view("After a repack", after))
    data = {
        "classes": [{"name": name, **each._asdict()} for name, each in CLASSES.items()],
        "shade": SHADE,
        "views": views,
        "saving": report.total.share(report.saving),
        "summary": list(summary(report)),
        "findings": [
            {**KINDS[kind]._asdict(), "items": [[f.file, f.frame, f.message] for f in found]}
            for kind, found in groupby(report.findings, lambda finding: finding.kind)
        ],
    }
    script = _asset("viewer.js") + _asset("panel.js")
    return Template(_asset("page.html")).substitute(
        title=escape(report.title).encode("ascii", "xmlcharrefreplace").decode(),
        style=_asset("page.css"),
        # Without "<", no name can close the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _after(survey: Survey, repack: Repack | None) -> Survey:
    if repack is None:
        return survey
    subject = replace(subject_of(repack.result), file=repack.file)
    if subject.names is None and survey.subject.names is not None:
        subject.names = [survey.subject.name(frame) for frame in survey.needed_frames]
    return Survey(subject)


def _view(label: str, surveys: list[Survey]) -> dict[str, object]:
    usages = [usage for survey in surveys for usage in survey.usages]
    total = total_of(usages, 0)
    step = max(math.ceil(math.sqrt(total.area / MOST_TEXELS)), 1)
    return {
        "label": label,
        "area": total.area,
        "counts": list(total.exclusive_counts().values()),
        "occupancy": total.occupancy,
        "fragmentation": total.fragmentation,
        "largestFree": total.largest_free[2:],
        "memory": memory(total.gpu_bytes),
        "content": content(total.frames, len(usages)),
        "pages": [_page(survey, index, step) for survey in surveys for index, _ in survey.pages()],
    }


def _page(survey: Survey, page: int, least_step: int) -> dict[str, object]:
    subject, usage = survey.subject, survey.usages[page]
    width, height = subject.page_sizes[page]
    step = max(least_step, math.ceil(max(width, height) / LONGEST_SIDE))
    frames = np.flatnonzero(subject.page == page)
    columns = [subject.rects[frames], subject.turns[frames], subject.source_sizes[frames]]
    pixels = straight_pixels(subject, page, step)
    classes = io.BytesIO()
    Image.fromarray(survey.class_map(page, step) * SHADE).save(classes, "PNG", compress_level=3)
    return {
        "file": subject.file,
        "label": survey.subject.page_label(page),
        "width": width,
        "height": height,
        "occupancy": usage.occupancy,
        "names": [subject.name(frame) for frame in frames.tolist()],
        "frames": np.column_stack(columns).ravel().tolist(),
        "step": step,
        "art": None if pixels is None else _png_url(encode_image(pixels)),
        "classes": _png_url(classes.getvalue()),
    }


def _png_url(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()
