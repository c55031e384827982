"""A game's loads and releases, frame by frame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._core import MAX_SIDE
from ..batching import draw_calls
from ..checks import whole_number
from ..cocos import DynamicAtlasManager
from ..drawable import Drawable
from ..dynamic.atlas import MOST_PAGES, DynamicAtlas
from ..images import ImageLike
from .assets import Asset
from .sides import CocosSide, LiveSide, Outcome, Side

if TYPE_CHECKING:
    from ..analysis.pictures import Picture

COCOS, LIVE = "Cocos", "DynamicAtlas"


class Simulation(Drawable):
    """Cocos' manager and a DynamicAtlas with the same limits, given the same images.

    Images are drawn in the order in which a frame adds or uses them. `compact` is the DynamicAtlas'
    budget of moved texels for each frame. `str()` is a table, and Jupyter shows the pages.
    """

    def __init__(
        self,
        texture_size: int = 2048,
        max_frame_size: int = 512,
        max_atlas_count: int = 5,
        *,
        legacy: bool = False,
        compact: int = 0,
    ) -> None:
        texture_size = whole_number(texture_size, "texture_size", 3, MAX_SIDE)
        max_atlas_count = whole_number(max_atlas_count, "max_atlas_count", 1, MOST_PAGES)
        self.cocos = DynamicAtlasManager(
            texture_size, max_frame_size, max_atlas_count, legacy=legacy
        )
        self.live = DynamicAtlas((texture_size, texture_size), max_atlas_count)
        self.frames = 0
        """How many frames have ended."""
        self._budget = whole_number(compact, "compact", 0)
        self._cocos_side = CocosSide(self.cocos)
        self._live_side = LiveSide(self.live, max_frame_size)
        self._sides: dict[str, Side] = {COCOS: self._cocos_side, LIVE: self._live_side}
        self._loaded: dict[str, Asset] = {}
        self._drawn: list[str] = []
        self._history: list[tuple[int, dict[str, Outcome]]] = []

    def add(self, name: str, image: "ImageLike | Sequence[int]") -> None:
        """Load an image, or only its (width, height), and draw it. If it is loaded, draw it."""
        self._load(Asset.of(name, image, is_label=False))

    def label(self, name: str, image: "ImageLike | Sequence[int]") -> None:
        """Like `add`, for a label in BITMAP mode."""
        self._load(Asset.of(name, image, is_label=True))

    def _load(self, asset: Asset) -> None:
        old = self._loaded.get(asset.name)
        if old and old.content != asset.content:
            self._cocos_side.release(old, redrawn=True)
            self._live_side.release(old)
        self._loaded[asset.name] = asset
        self.use(asset.name)

    def use(self, name: str) -> None:
        """Draw a loaded image. The DynamicAtlas takes it again if it was evicted."""
        asset = self._asset(name)
        self._drawn.append(name)
        for side in self._sides.values():
            side.draw(asset)

    def remove(self, name: str) -> None:
        """Release an image, or destroy a label."""
        asset = self._asset(name)
        del self._loaded[name]
        for side in self._sides.values():
            side.release(asset)

    def _asset(self, name: str) -> Asset:
        if name not in self._loaded:
            raise ValueError(f"{name!r} is not loaded")
        return self._loaded[name]

    def change_scene(self) -> None:
        """Release everything, and reset both atlases."""
        self._loaded.clear()
        for side in self._sides.values():
            side.change_scene()

    def next_frame(self) -> None:
        """End a frame, and add it to the history."""
        self._history.append(self._measure())
        self._drawn.clear()
        self._live_side.next_frame(self._budget)
        self.frames += 1

    def _measure(self) -> tuple[int, dict[str, Outcome]]:
        """This frame's draw calls without an atlas, and each atlas' outcome."""
        drawn = [name for name in self._drawn if name in self._loaded]
        return draw_calls(drawn).count, {
            title: side.outcome(draw_calls([side.texture_of(name) for name in drawn]).count)
            for title, side in self._sides.items()
        }

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """The present state of "Cocos" and of "DynamicAtlas"."""
        return self._measure()[1]

    @property
    def refusals(self) -> dict[str, dict[str, str]]:
        """For each atlas, every image that it ever refused, and why it first did."""
        return {title: dict(side.refusals) for title, side in self._sides.items()}

    @property
    def history(self) -> list[dict[str, Any]]:
        """A row for each atlas and each frame that has ended, which pandas accepts."""
        return [
            {"frame": frame, "atlas": title, **outcome._asdict(), "draw_calls_before": before}
            for frame, (before, outcomes) in enumerate(self._history)
            for title, outcome in outcomes.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        """The present state as plain data. Draw calls are the mean of the frames that drew."""
        now = self._measure()
        frames = [frame for frame in (*self._history, now) if frame[0]] or [now]
        return {
            "images": len(self._loaded),
            "frames": self.frames + bool(self._drawn),
            "draw_calls_before": sum(before for before, _ in frames) / len(frames),
            "atlases": {
                title: now[1][title]._asdict()
                | {
                    "draw_calls": sum(each[title].draw_calls for _, each in frames) / len(frames),
                    "refusals": refusals,
                }
                for title, refusals in self.refusals.items()
            },
        }

    def picture(self, width: int = 800) -> "Picture":
        """Draw both atlases' pages at one scale, about `width` pixels across."""
        from .showing import draw_simulation

        has_art = any(asset.pixels is not None for asset in self._loaded.values())
        return draw_simulation(self.to_dict(), self.cocos, self.live, has_art, width)

    def __str__(self) -> str:
        from .showing import format_simulation

        return format_simulation(self.to_dict())

    def __repr__(self) -> str:
        return f"<Simulation: {len(self._loaded):,} images loaded in frame {self.frames:,}>"
