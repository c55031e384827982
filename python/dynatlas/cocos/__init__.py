"""An exact model of Cocos Creator's dynamic atlas, quirks included."""

from .assets import SpriteFrame, Texture
from .components import Label, Skeleton, Sprite
from .letters import LetterAtlas
from .manager import DynamicAtlasManager, Placement
from .page import Page
from .refusal import Refusal

__all__ = [
    "DynamicAtlasManager",
    "Label",
    "LetterAtlas",
    "Page",
    "Placement",
    "Refusal",
    "Skeleton",
    "Sprite",
    "SpriteFrame",
    "Texture",
]
