"""How sprites look when a GPU filters them out of an atlas, and how far that is from right."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .. import uv
from ..atlas import Atlas
from ..checks import whole_number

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
        alone = _magnified(uv.mipmaps(premultiply(sources[name])), quad, frame.size, 2, level)
        errors[name] = 255 * float(abs(drawn - alone).max())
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
    height = max(map(len, sprites))
    row = np.hstack([np.pad(each, [(0, height - len(each)), (0, 0), (0, 0)]) for each in sprites])
    blended = 255 * row[..., :3] + (1 - row[..., 3:]) * background
    return Picture(Image.fromarray(np.rint(blended).clip(0, 255).astype(np.uint8)))


def _filtered(atlas: Atlas, names: Sequence[str], zoom: int, level: int) -> Iterator[Colors]:
    pages = [uv.mipmaps(page) if level else [page] for page in atlas.pages]
    for name in names:
        if name not in atlas.frames:
            raise ValueError(f"the atlas has no frame {name!r}")
        frame = atlas.frames[name]
        colors = _magnified(pages[frame.page], frame.uv, frame.size, zoom, level)
        if not atlas.premultiplied:
            colors[..., :3] *= colors[..., 3:]
        yield colors


def _magnified(
    levels: list["Image"], quad: NDArray[np.float32], size: tuple[int, int], zoom: int, level: int
) -> Colors:
    bottom_left, _, top_left, top_right = quad
    across, down = ((np.arange(side * zoom) + 0.5)[:, None] / (side * zoom) for side in size)
    uvs = top_left + across * (top_right - top_left) + down[:, None] * (bottom_left - top_left)
    return uv.sample(levels, uvs, level=level)
