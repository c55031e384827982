"""Arrays and Pillow images in the one form that the core reads."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    import PIL.Image
    from numpy.typing import ArrayLike

Image: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.uint8]]
ImageLike: TypeAlias = "ArrayLike | PIL.Image.Image"

MAX_TEXELS = 16384 * 16384
_BYTE = np.dtype(np.uint8)


def check_size(width: int, height: int) -> None:
    """Refuse an image before any memory is spent on it."""
    if width * height > MAX_TEXELS:
        raise ValueError(f"{width}x{height} is past the limit of {MAX_TEXELS:,} texels")


def to_rgba(image: ImageLike, name: str = "image") -> Image:
    """Return grey, grey-alpha, RGB or RGBA texels as RGBA with contiguous rows.

    The result may be the caller's own array, so do not write to it. `name` is for errors.
    """
    if (
        type(image) is np.ndarray
        and image.dtype is _BYTE
        and image.strides[1:] == (4, 1)
        and image.shape[2] == 4
        and image.size
    ):
        return image  # The checks below would cost as much as copying a small sprite.
    array = _from_pillow(image) if hasattr(image, "getbands") else np.asarray(image)  # type: ignore[arg-type]
    if array.dtype != np.uint8:
        raise TypeError(f"{name} must hold uint8 texels, not {array.dtype}")
    if array.ndim not in (2, 3) or not array.size or (array.ndim == 3 and array.shape[2] > 4):
        raise ValueError(
            f"{name} must have shape (height, width) or (height, width, 1 to 4) "
            f"and at least one texel, not {array.shape}"
        )
    height, width, channels = (*array.shape, 1)[:3]
    if channels == 4:
        return array if array.strides[1:] == (4, 1) else np.array(array, order="C")
    array = array.reshape(height, width, channels)
    rgba = np.empty((height, width, 4), np.uint8)
    rgba[..., :3] = array if channels == 3 else array[..., :1]
    rgba[..., 3] = array[..., 1] if channels == 2 else 255
    return rgba


def _from_pillow(image: "PIL.Image.Image") -> Image:
    if image.mode == "F":
        return np.asarray(image)  # Floats have no agreed range, so the caller refuses them.
    if image.mode == "La":
        image = image.convert("LA")
    if _is_16_bit(image):  # Pillow would clip it instead of scaling it.
        grey = np.asarray(image)
        alpha = np.where(grey == image.info.get("transparency", -1), 0, 255)
        return np.dstack([grey.clip(0, 65535) >> 8, alpha]).astype(np.uint8)
    return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


def _is_16_bit(image: "PIL.Image.Image") -> bool:
    """Mode "I" runs to 255, as `convert` makes it, unless it was read from a 16-bit file."""
    if image.mode != "I":
        return image.mode.startswith("I;16")
    return image.format in ("PNG", "PPM") or bool(np.asarray(image).max(initial=0) > 255)
