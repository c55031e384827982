"""A block is what a sprite takes on a page: its trimmed texels inside their ring."""

from typing import Any, NamedTuple

from isal.isal_zlib import crc32

from .. import _core
from ..atlas import Frame, stays_whole
from ..images import Image, rescale, unpremultiply
from .sources import Sprite

ALPHAS = ("keep", "bleed", "premultiply")
# A mesh is in the old page's coordinates, and has been applied to the texels.
_EXTRAS = [field for field in Frame._field_defaults if field != "mesh"]


class Block:
    """Equal to another if every byte is, the ring's included, so a dict stores it once."""

    __slots__ = ("_hash", "texels")

    def __init__(self, texels: Image) -> None:
        self.texels = texels
        self._hash: int | None = None

    def __hash__(self) -> int:
        # Not in the loading threads: crc32 hands over the GIL, which costs more than it does.
        if self._hash is None:
            self._hash = crc32(self.texels)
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
    extras: dict[str, Any]
    """The optional fields of `Frame`, such as the pivot."""


class Cutter(NamedTuple):
    """The options that decide a block's texels."""

    trim: bool
    ring: int
    alpha: str
    bleed_radius: int
    scale: float

    def cut(self, named: tuple[str, Sprite]) -> Cut | None:
        name, sprite = named
        if (image := sprite.read()) is None:
            return None
        alpha, frame = self.alpha, sprite.frame
        extras = {key: getattr(frame, key) for key in _EXTRAS} if frame else {}
        try:
            if sprite.premultiplied and alpha == "premultiply" and self.scale == 1:
                alpha = "keep"
            elif sprite.premultiplied:
                image = unpremultiply(image)
            if self.scale != 1:
                image = rescale(image, self.scale)
                insets = [key for key in ("borders", "content") if extras.get(key)]
                extras |= {key: self._scaled(extras[key], image) for key in insets}
            trim = self.trim and not stays_whole(name, frame)
            texels, offset = _core.cut(
                image, trim, self.ring, ALPHAS.index(alpha), self.bleed_radius
            )
        except ValueError as error:
            raise ValueError(f"{sprite.origin}: {error}") from None
        return Cut(Block(texels), offset, (image.shape[1], image.shape[0]), extras)

    def _scaled(self, insets: tuple[int, ...], image: Image) -> tuple[int, int, int, int]:
        """Rounding must not make opposite insets cross."""
        left, top, right, bottom = (int(inset * self.scale + 0.5) for inset in insets)
        return left, top, min(right, image.shape[1] - left), min(bottom, image.shape[0] - top)
