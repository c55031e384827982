"""What lets different sprites share a draw call, and the count of the calls that remain."""

from .avatars import PublishedAvatars, RoundAvatars, decode_published, encode_published
from .calls import CAUSES, Break, DrawCalls, draw_calls
from .properties import PropertyAtlas
from .shaders import Shader

__all__ = [
    "CAUSES",
    "Break",
    "DrawCalls",
    "PropertyAtlas",
    "PublishedAvatars",
    "RoundAvatars",
    "Shader",
    "decode_published",
    "draw_calls",
    "encode_published",
]
