"""Images as (height, width, 4) uint8 arrays: finding, reading, changing and encoding them."""

from .arrays import MAX_TEXELS, Image, ImageLike, to_rgba
from .decoding import decode_image, read_file, read_image
from .encoding import encode_image
from .folders import IMAGE_SUFFIXES, find_sprites
from .pixels import bleed, extrude, premultiply, rescale, trim, unpremultiply
from .png_reading import png_decoder

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_TEXELS",
    "Image",
    "ImageLike",
    "bleed",
    "decode_image",
    "encode_image",
    "extrude",
    "find_sprites",
    "png_decoder",
    "premultiply",
    "read_file",
    "read_image",
    "rescale",
    "to_rgba",
    "trim",
    "unpremultiply",
]
