"""Round avatars that share one draw call: the published technique, and an exact one."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import whole_number
from ..uv import Frames, columns, quads
from ..uv.frames import AnyFrames
from ..uv.sampling import Image, texture
from . import shaders
from .properties import PropertyAtlas

UNPACKED = (0, 0, 0, 1)
"""The published colour of a picture that draws from its own texture."""


def encode_published(
    frames: AnyFrames, *, packed: ArrayLike = True, truncate: bool = False
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Return the (n, 4) colours and (n,) node z of the published technique, defects included.

    A colour is 255 * (left, right, top, bottom) in UVs; z is the source's width over its height.
    Cocos Creator 3.8.5 rounds a colour half to even, and 3.8.2 does `truncate`.
    """
    frames = Frames.of(frames)
    corners = quads(frames.rects, (1, 1), frames.rotation).reshape(-1, 8).astype(float)
    # The script reads these four UVs, which are the bounds only if the frame is upright.
    bounds = corners[:, [0, 2, 5, 3]] / frames.page_sizes.repeat(2, axis=1) * 255
    colors = (np.floor if truncate else np.rint)(bounds).clip(0, 255).astype(np.uint8)
    aspects = frames.trims[:, 2] / frames.trims[:, 3]
    in_atlas = columns.flags(packed, "packed", len(frames))
    return np.where(in_atlas, colors, np.array(UNPACKED, np.uint8)), aspects


def decode_published(
    colors: ArrayLike, page_size: ArrayLike, *, opacity: float = 1.0
) -> NDArray[np.float64]:
    """Return the (n, 4) left, top, right and bottom, in texels, that `colors` stand for.

    `opacity` is that of the ancestors, by which the engine multiplies alpha.
    """
    table = columns.color_bytes(colors, "colors", 4, None)
    bounds = table[:, [0, 2, 1, 3]] / 255 * (1, 1, 1, columns.amount(opacity, "opacity", 1))
    bounds[table[:, 1] == 0] = 0, 0, 1, 1
    return bounds * np.tile(columns.sizes(page_size, "page_size", len(table)), 2)


class Avatars(ABC):
    """What both techniques offer. Each avatar is a square node with its frame's usual UVs."""

    frames: Frames
    colors: NDArray[np.uint8]
    """(n, 4): the vertex colour of each avatar."""
    z: NDArray[np.float32]
    """(n,): the z of each node."""

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def uvs(self) -> NDArray[np.float32]:
        """(n, 4, 2): the UVs of each node's corners: BL, BR, TL, TR."""
        return _corners(self.frames)

    @abstractmethod
    def bounds(self, opacity: float = 1.0) -> NDArray[np.float64]:
        """Return the (n, 4) left, top, right and bottom, in texels, that the shader decodes."""

    def errors(self, opacity: float = 1.0) -> NDArray[np.float64]:
        """Return, for each avatar, how many texels its worst decoded bound is off."""
        worst: NDArray[np.float64] = abs(self.bounds(opacity) - _edges(self.frames.rects)).max(1)
        return worst

    def render(
        self, index: int, page: Image, size: int | tuple[int, int], opacity: float = 1.0
    ) -> Image:
        """Return what the shader draws for one avatar from its `page`, with straight alpha."""
        index = whole_number(index, "index", 0, len(self) - 1)
        page = texture(page, "page")
        width, height = self.frames.page_sizes[index]
        if page.shape[:2] != (height, width):
            raise ValueError(
                f"page is {page.shape[1]}x{page.shape[0]}, but avatar {index} lies on a page of "
                f"{width:g}x{height:g}"
            )
        opacity = columns.amount(opacity, "opacity", 1)
        return self._draw(index, page, columns.picture_size(size), opacity)

    def shader(self, dialect: str = "330") -> shaders.Shader:
        """Return the technique in GLSL "330" or "300 es"."""
        return shaders.shader(self._program(), dialect)

    def effect(self) -> str:
        """Return the technique as the text of a Cocos Creator 3.8 `.effect` file."""
        return shaders.effect(self._program())

    @abstractmethod
    def _draw(self, index: int, page: Image, size: tuple[int, int], opacity: float) -> Image: ...

    @abstractmethod
    def _program(self) -> shaders.Program: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)}>"


class RoundAvatars(Avatars):
    """The exact technique: each frame's place and trim lie in a property atlas.

    An avatar is the largest centred circle of its untrimmed image, and fades out over the outer
    `feather` of its radius. Alpha and z stay free.
    """

    def __init__(self, frames: AnyFrames, *, feather: float = 0.1) -> None:
        self.feather = columns.amount(feather, "feather", 1)
        self.properties = PropertyAtlas({"rect": 4, "source": 4, "page": 2})
        """Bind its texture as `propertyTexture`."""
        self.update(frames)

    def update(self, frames: AnyFrames) -> None:
        """Take new frames, as after a repack. The avatar at each index keeps its colour."""
        frames, properties = Frames.of(frames), self.properties
        count = len(frames)
        properties.add_many(max(count - len(properties), 0))
        ids = np.arange(count)
        properties.set(ids, rect=frames.rects, source=frames.sources, page=frames.page_sizes)
        self.frames, self.colors = frames, properties.colors(ids)
        self.z = np.zeros(count, np.float32)

    def bounds(self, opacity: float = 1.0) -> NDArray[np.float64]:
        colors = self.colors * (1, 1, 1, columns.amount(opacity, "opacity", 1))
        return _edges(self.properties.get(self.properties.decode(colors.astype(int)), "rect"))

    def _draw(self, index: int, page: Image, size: tuple[int, int], opacity: float) -> Image:
        color = self.colors[index]
        own = self.properties.get(self.properties.decode(color)[0])
        quad, alpha = _corners(self.frames[index]), opacity * int(color[3]) / 255
        return _core.exact_avatar(page, quad, own["rect"], own["source"], self.feather, alpha, size)

    def _program(self) -> shaders.Program:
        return shaders.Program(
            shaders.template("exact.vert.glsl"),
            shaders.template("exact.frag.glsl", feather=f"{max(self.feather, 1e-6):.6f}"),
            self.properties._layout,
            "vertex",
        )


class PublishedAvatars(Avatars):
    """The published technique, defects included: 8-bit bounds in the colour, the aspect in z.

    The arguments are those of `encode_published`.
    """

    def __init__(
        self, frames: AnyFrames, *, packed: ArrayLike = True, truncate: bool = False
    ) -> None:
        self.frames = Frames.of(frames)
        self.colors, self.z = encode_published(self.frames, packed=packed, truncate=truncate)

    def bounds(self, opacity: float = 1.0) -> NDArray[np.float64]:
        return decode_published(self.colors, self.frames.page_sizes, opacity=opacity)

    def _draw(self, index: int, page: Image, size: tuple[int, int], opacity: float) -> Image:
        color = (self.colors[index] / 255 * (1, 1, 1, opacity)).astype(np.float32)
        if color[3] == 0:  # The engine skips a node whose opacity is 0.
            return np.zeros((size[1], size[0], 4), np.uint8)
        quad = _corners(self.frames[index])
        return _core.published_avatar(page, quad, color, self.z[index], size)

    def _program(self) -> shaders.Program:
        return shaders.Program(
            shaders.template("published.vert.glsl"), shaders.template("published.frag.glsl")
        )


def _corners(frames: Frames) -> NDArray[np.float32]:
    return quads(frames.rects, frames.page_sizes, frames.rotation)


def _edges(rects: NDArray[np.float32]) -> NDArray[np.float64]:
    return np.hstack([rects[:, :2], rects[:, :2] + rects[:, 2:]]).astype(np.float64)
