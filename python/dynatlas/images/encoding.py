"""Encodes images as PNG or lossless WebP."""

from io import BytesIO

from ..checks import one_of
from .arrays import ImageLike, to_rgba
from .png_writing import encode_png

_LONGEST_WEBP_SIDE = 16383


def encode_image(image: ImageLike, format: str = "png", mark: bytes = b"") -> bytes:
    """Return the bytes of a "png" or lossless "webp" file. Colour under alpha 0 survives.

    `mark` is a few plain ASCII words, which end up in metadata near the file's end.
    """
    texels = to_rgba(image)
    if one_of(format, "image format", ("png", "webp")) == "png":
        return encode_png(texels, mark)
    import PIL.Image

    height, width = texels.shape[:2]
    if max(width, height) > _LONGEST_WEBP_SIDE:
        raise ValueError(f"WebP holds {_LONGEST_WEBP_SIDE} texels a side, not {width}x{height}")
    xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="%b"/>' % mark if mark else b""
    file = BytesIO()
    PIL.Image.fromarray(texels).save(
        file, "webp", lossless=True, exact=True, method=0, quality=25, xmp=xmp
    )
    return file.getvalue()
