"""Images as (height, width, 4) uint8 arrays: finding, reading, changing and encoding them."""

from .arrays import MAX_TEXELS, Image, ImageLike, to_rgba
from .decoding import TAIL, png_decoder, read_image, read_with_tail
from .encoding import encode_image
from .folders import IMAGE_SUFFIXES, find_sprites
from .pixels import MAX_RING, bleed, extrude, premultiply, rescale, trim, unpremultiply

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_RING",
    "MAX_TEXELS",
    "TAIL",
    "Image",
    "ImageLike",
    "bleed",
    "encode_image",
    "extrude",
    "find_sprites",
    "png_decoder",
    "premultiply",
    "read_image",
    "read_with_tail",
    "rescale",
    "to_rgba",
    "trim",
    "unpremultiply",
]
