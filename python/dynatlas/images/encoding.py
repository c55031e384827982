"""Encodes images as PNG or lossless WebP."""

from io import BytesIO

from .arrays import ImageLike, to_rgba


def encode_image(image: ImageLike, format: str = "png") -> bytes:
    """Return the bytes of a "png" or lossless "webp" file. Colour under alpha 0 survives."""
    import PIL.Image

    if format not in ("png", "webp"):
        raise ValueError(f"the image format must be 'png' or 'webp', not {format!r}")
    file = BytesIO()
    PIL.Image.fromarray(to_rgba(image)).save(file, format, lossless=True, exact=True)
    return file.getvalue()
