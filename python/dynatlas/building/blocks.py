"""A block is what a sprite takes on a page: its trimmed texels inside their ring."""

from typing import NamedTuple

from isal.isal_zlib import crc32

from .. import _core
from ..images import Image, rescale, unpremultiply
from .sources import Sprite

ALPHAS = ("keep", "bleed", "premultiply")


class Block:
    """Equal to another if every byte is, the ring's included, so a dict stores it once."""

    __slots__ = ("_hash", "texels")

    def __init__(self, texels: Image) -> None:
        self.texels = texels
        self._hash = crc32(texels)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Block)
            and self.texels.shape == other.texels.shape
            and self.texels.tobytes() == other.texels.tobytes()
        )

    @property
    def size(self) -> tuple[int, int]:
        height, width, _ = self.texels.shape
        return width, height


class Cut(NamedTuple):
    """A sprite's block, and all that its frame says apart from its place."""

    block: Block
    offset: tuple[int, int]
    source_size: tuple[int, int]
    pivot: tuple[float, float] | None
    borders: tuple[int, int, int, int] | None


class Cutter(NamedTuple):
    """The options that decide a block's texels."""

    trim: bool
    ring: int
    alpha: str
    bleed_radius: int
    scale: float

    def cut(self, sprite: Sprite) -> Cut | None:
        if (image := sprite.read()) is None:
            return None
        alpha, borders = self.alpha, sprite.borders
        if sprite.premultiplied and alpha == "premultiply" and self.scale == 1:
            alpha = "keep"
        elif sprite.premultiplied:
            image = unpremultiply(image)
        try:
            if self.scale != 1:
                image = rescale(image, self.scale)
                borders = borders and self._scaled(borders, image)
            texels, offset = _core.cut(
                image,
                self.trim and sprite.may_trim,
                self.ring,
                ALPHAS.index(alpha),
                self.bleed_radius,
            )
        except ValueError as error:
            raise ValueError(f"{sprite.origin}: {error}") from None
        return Cut(Block(texels), offset, (image.shape[1], image.shape[0]), sprite.pivot, borders)

    def _scaled(self, borders: tuple[int, ...], image: Image) -> tuple[int, int, int, int]:
        """Rounding must not make opposite borders cross."""
        left, top, right, bottom = (int(inset * self.scale + 0.5) for inset in borders)
        return left, top, min(right, image.shape[1] - left), min(bottom, image.shape[0] - top)
