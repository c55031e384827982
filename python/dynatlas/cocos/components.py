"""The renderers that ask for a place in the dynamic atlas, and those that never do."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

from ..checks import one_of
from .assets import SpriteFrame, Texture
from .refusal import Refusal

if TYPE_CHECKING:
    from .manager import DynamicAtlasManager

LINE_HEIGHT = 1.26
LONGEST_LABEL_SIDE = 2048


@dataclass(eq=False)
class Component:
    """A renderer. `DynamicAtlasManager.show` tells what becomes of it."""

    frame: SpriteFrame | None = field(default=None, init=False)
    refusal: Refusal | None = field(default=None, init=False)
    """Why it does not draw from the dynamic atlas."""

    @property
    def texture(self) -> Texture | None:
        """What it draws from now. Neighbours can share a draw call only if this is the same."""
        return self.frame.texture if self.frame else None

    @property
    def _skips_queue(self) -> bool:
        return False

    def _show(self, manager: "DynamicAtlasManager") -> Refusal | None:
        assert self.frame
        if not self.frame.packed:
            manager.insert(self.frame)
        return None if self.frame.packed else self.frame.refusal


class Sprite(Component):
    """A frame drawn as "simple", "sliced", "filled" or "tiled"."""

    def __init__(self, frame: SpriteFrame, type: str = "simple") -> None:
        if not isinstance(frame, SpriteFrame):
            raise TypeError(f"frame must be a cocos.SpriteFrame, not {frame!r}")
        self.frame = frame
        self.type = one_of(type, "type", ("simple", "sliced", "filled", "tiled"))

    def _show(self, manager: "DynamicAtlasManager") -> Refusal | None:
        return Refusal.TILED if self.type == "tiled" else super()._show(manager)


class Skeleton(Component):
    """A Spine or DragonBones animation, which always draws from its own texture."""

    def __init__(self, texture: Texture) -> None:
        self.frame = SpriteFrame(texture)

    def _show(self, manager: "DynamicAtlasManager") -> Refusal | None:
        return Refusal.SKELETON


def estimated_width(text: str, font_size: float) -> float:
    """A full em for a wide character, as in Chinese, and 0.55 em for any other."""
    return font_size * sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.55 for c in text)


@dataclass(eq=False)
class Label(Component):
    """Text in the cache mode "none", "bitmap" or "char", or in a BMFont, which overrides the mode.

    The engine measures text with the browser's fonts. Give `measure(text, font_size)` for true
    widths, or `size` for the texture of a label in mode "none" or "bitmap".
    """

    text: str
    mode: str = "none"
    _: KW_ONLY
    font: SpriteFrame | None = None
    """The sheet of a BMFont."""
    font_size: float = 40
    family: str = "Arial"
    color: Sequence[int] = (255, 255, 255)
    outline: float = 0
    outline_color: Sequence[int] = (0, 0, 0)
    font_scale: float = 1
    size: Sequence[int] | None = None
    measure: Callable[[str, float], float] = estimated_width
    dropped: str = field(default="", init=False)
    """The characters for which the letter atlas had no room. They are not drawn."""

    def __post_init__(self) -> None:
        self.mode = one_of(str(self.mode).lower(), "mode", ("none", "bitmap", "char"))
        for name in ("font_size", "font_scale", "outline"):
            if not 0 <= getattr(self, name) <= LONGEST_LABEL_SIDE:
                raise ValueError(f"{name} must be from 0 to {LONGEST_LABEL_SIDE}")
        self._drawn: tuple[object, ...] | None = None

    @property
    def _skips_queue(self) -> bool:
        return self.font is not None

    def _show(self, manager: "DynamicAtlasManager") -> Refusal | None:
        if self.font:
            self.frame = self.font
            return super()._show(manager)
        if self.mode == "char":
            self.frame = SpriteFrame(manager.letters)
            self.dropped = "".join(c for c in self.text if not self._add_letter(manager, c))
            return Refusal.CHAR_LABEL
        drawn = (self.text, self.mode, self._style(), self._canvas_size())
        if drawn != self._drawn:
            self._redraw(manager)
            self._drawn = drawn
        return super()._show(manager) if self.mode == "bitmap" else Refusal.UNCACHED_LABEL

    def _redraw(self, manager: "DynamicAtlasManager") -> None:
        if self.frame:
            manager.delete_frame(self.frame)
        self.frame = SpriteFrame(Texture(size=self._canvas_size(), name=self.text))
        self.frame.packable = True  # The engine checks the size while the canvas is still 1x1.

    def _style(self) -> tuple[object, ...]:
        outline = (self.outline, *self.outline_color) if self.outline else None
        return self.font_size, self.family, *self.color[:3], outline

    def _extent(self, lines: Sequence[str]) -> tuple[float, float]:
        width = max(self.measure(line, self.font_size) for line in lines)
        height = len(lines) * LINE_HEIGHT * self.font_size
        border = 2 * self.outline
        return width * self.font_scale + border, height * self.font_scale + border

    def _canvas_size(self) -> list[int]:
        size = self._extent(self.text.split("\n")) if self.size is None else self.size
        return [min(math.ceil(side), LONGEST_LABEL_SIDE) for side in size]

    def _add_letter(self, manager: "DynamicAtlasManager", character: str) -> bool:
        if character == "\n":
            return True
        width, height = (int(side + 2) for side in self._extent([character]))
        return manager.letters.insert((character, self._style()), width, height) is not None
