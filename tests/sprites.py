"""Sprites for tests, and plain NumPy references for what building must do to them."""

import numpy as np
from hypothesis import strategies as st
from PIL import Image


def noise(width, height, seed=0):
    """Opaque, and unlike any other seed's."""
    image = np.random.default_rng(seed).integers(1, 256, (height, width, 4), np.uint8)
    image[..., 3] = 255
    return image


def framed(image, left, top, right, bottom):
    return np.pad(image, ((top, bottom), (left, right), (0, 0)))


@st.composite
def sprites(draw, longest=40):
    """Soft edges, holes and clear borders, with stray colour under alpha 0."""
    width, height = draw(st.integers(1, longest)), draw(st.integers(1, longest))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    image = random.integers(0, 256, (height, width, 4), np.uint8)
    image[..., 3] *= random.random((height, width)) < draw(st.sampled_from([1, 0.5, 0.02, 0]))
    left, top, right, bottom = (draw(st.sampled_from([0, 0, 1, 3, 19])) for _ in range(4))
    alpha = image[..., 3]
    alpha[:top] = alpha[:, :left] = alpha[::-1][:bottom] = alpha[:, ::-1][:, :right] = 0
    return image


def visible(image):
    return image * (image[..., 3:] > 0)


def write(folder, images):
    for name, image in images.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / name, "png")
    return folder


def with_ring(atlas, name, ring):
    """A frame's texels and its ring, upright."""
    frame = atlas.frames[name]
    x, y, width, height = frame.rect
    block = atlas.pages[frame.page][y - ring : y + height + ring, x - ring : x + width + ring]
    return np.rot90(block, frame.rotation // 90)


def clamped(image, frame, ring):
    """What clamp-to-edge sampling finds in the source, over the frame and its ring."""
    (left, top), (width, height) = frame.offset, frame.size
    padded = np.pad(image, ((ring, ring), (ring, ring), (0, 0)), "edge")
    return padded[top : top + height + 2 * ring, left : left + width + 2 * ring]


def assert_holds(atlas, images):
    assert list(atlas.frames) == list(images)
    for name, image in images.items():
        assert np.array_equal(visible(atlas.extract(name)), visible(image)), name
