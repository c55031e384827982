"""Steps as pictures, and pictures as an animation."""

import io
from base64 import b64encode
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from ..analysis.pictures import CHOSEN, PAPER, Picture, draw_page, side_by_side
from ..checks import one_of, whole_number
from ..output import write_files

if TYPE_CHECKING:
    from .stepping import Step

LAST_FRAME_MS = 2000
RING_RADIUS = 9


def draw_step(step: "Step", size: int) -> Picture:
    fitting = step.fitting
    shown = fitting[(fitting[:, :2] < step.page_size).all(axis=1)]  # The page may have shrunk.
    scale = whole_number(size, "size", 16, 4096) / max(step.page_size)
    page = draw_page(step.page_size, step.placed, free=shown, chosen=step.rect, scale=scale)
    x, y, width, height = step.rect
    if max(width, height) * scale < RING_RADIUS:  # It would be hard to find.
        centre = np.array([x + width / 2, y + height / 2]) * scale
        box = [*(centre - RING_RADIUS), *(centre + RING_RADIUS)]
        ImageDraw.Draw(page.image).ellipse(box, outline=CHOSEN, width=2)
    label = (
        f"step {step.number}, page {step.page}: {width}x{height}{' turned' * step.rotated}\n"
        f"fits {len(fitting)} of {len(step.free)} free rectangles"
    )
    return side_by_side({label: page})


class Animation:
    """Pictures that play in a loop. Jupyter shows it."""

    def __init__(self, frames: Sequence[Picture], fps: float = 5) -> None:
        if not frames:
            raise ValueError("there is nothing to animate")
        if not 0.1 <= fps <= 50:
            raise ValueError(f"fps must be from 0.1 to 50, not {fps!r}")
        self.frames, self.fps = frames, fps

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .gif, .png or .webp animation."""
        suffix = one_of(Path(path).suffix.lower(), "animation extension", (".gif", ".png", ".webp"))
        write_files({Path(path): self._encode(suffix[1:])})

    def _repr_html_(self) -> str:
        data = b64encode(self._encode("gif")).decode()
        return f'<img alt="A packing, step by step" src="data:image/gif;base64,{data}">'

    def _repr_png_(self) -> bytes:
        """For viewers that show no HTML."""
        return self.frames[-1]._repr_png_()

    def __repr__(self) -> str:
        return f"<Animation: {len(self.frames)} frames>"

    def _encode(self, extension: str) -> bytes:
        width, height = np.max([frame.image.size for frame in self.frames], axis=0).tolist()
        images = []
        for frame in self.frames:
            canvas = Image.new("RGB", (width, height), PAPER)
            canvas.paste(frame.image)
            images.append(canvas)
        durations = [round(1000 / self.fps)] * (len(images) - 1) + [LAST_FRAME_MS]
        stream = io.BytesIO()
        images[0].save(
            stream,
            extension,
            save_all=True,
            append_images=images[1:],
            duration=durations if images[1:] else LAST_FRAME_MS,
            loop=0,
            lossless=True,
        )
        return stream.getvalue()
