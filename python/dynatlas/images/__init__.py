"""Images as (height, width, 4) uint8 arrays: finding, reading, changing and encoding them."""

from .arrays import Image, ImageLike, to_rgba
from .decoding import MAX_TEXELS, png_decoder, read_image
from .encoding import encode_image
from .folders import IMAGE_SUFFIXES, find_sprites
from .pixels import bleed, extrude, premultiply, trim, unpremultiply

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_TEXELS",
    "Image",
    "ImageLike",
    "bleed",
    "encode_image",
    "extrude",
    "find_sprites",
    "png_decoder",
    "premultiply",
    "read_image",
    "to_rgba",
    "trim",
    "unpremultiply",
]
