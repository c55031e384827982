"""How sprites look when a GPU filters them out of an atlas, and how far that is from right."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .. import uv
from ..atlas import Atlas
from ..checks import whole_number
from ..uv.sampling import sample_quad

if TYPE_CHECKING:
    from ..analysis.pictures import Picture
    from ..images import Image, ImageLike

Colors = NDArray[np.float32]
"""(height, width, 4) from 0 to 1, premultiplied."""


def seam_errors(
    atlas: Atlas, sources: Mapping[str, "ImageLike"], level: int = 0
) -> dict[str, float]:
    """Each sprite's worst error, from 0 to 255, under bilinear filtering at a mipmap `level`.

    It is measured against the source alone, premultiplied and clamped to its edge, so both a
    neighbour's colour and a dark rim count.
    """
    from ..images import premultiply

    errors = {}
    for name, drawn in zip(sources, _filtered(atlas, list(sources), 2, level), strict=True):
        frame = atlas.frames[name]
        quad = uv.quads([(*frame.offset, *frame.size)], frame.source_size)[0]
        alone = _magnified(_levels(premultiply(sources[name]), level), quad, frame.size, 2, level)
        alone -= drawn
        errors[name] = 255 * float(max(alone.max(), -alone.min()))
    return errors


def draw_filtered(
    atlas: Atlas,
    names: Sequence[str],
    zoom: int = 4,
    level: int = 0,
    background: tuple[int, int, int] = (255, 255, 255),
) -> "Picture":
    """Sprites in a row, edge to edge, magnified with bilinear filtering of a mipmap `level`."""
    from PIL import Image

    from ..analysis.pictures import Picture

    sprites = list(_filtered(atlas, names, whole_number(zoom, "zoom", 1, 64), level))
    size = sum(each.shape[1] for each in sprites), max(map(len, sprites))
    row, left = Image.new("RGB", size, tuple(background)), 0
    for each in sprites:
        clear = 1 - each[..., 3]
        blended = np.dstack([255 * each[..., k] + clear * background[k] for k in range(3)])
        row.paste(Image.fromarray(np.rint(blended).clip(0, 255).astype(np.uint8)), (left, 0))
        left += each.shape[1]
    return Picture(row)


def _filtered(atlas: Atlas, names: Sequence[str], zoom: int, level: int) -> Iterator[Colors]:
    pages = [_levels(page, level) for page in atlas.pages]
    for name in names:
        if name not in atlas.frames:
            raise ValueError(f"the atlas has no frame {name!r}")
        frame = atlas.frames[name]
        colors = _magnified(pages[frame.page], frame.uv, frame.size, zoom, level)
        if not atlas.premultiplied:
            for channel in range(3):  # NumPy is slow to broadcast over so short an axis.
                colors[..., channel] *= colors[..., 3]
        yield colors


def _levels(image: "Image", level: int) -> list["Image"]:
    return uv.mipmaps(image) if level else [image]


def _magnified(
    levels: list["Image"], quad: NDArray[np.float32], size: tuple[int, int], zoom: int, level: int
) -> Colors:
    return sample_quad(levels, quad, (size[0] * zoom, size[1] * zoom), level=level)
