import zlib
from io import BytesIO

import numpy as np
import png
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from dynatlas.images import encode_image
from sprites import noise, sprites


@given(sprites(), st.sampled_from(["png", "webp"]), st.sampled_from([b"", b"a mark"]))
def test_every_byte_survives(image, format, mark):
    data = encode_image(image, format, mark)
    assert np.array_equal(Image.open(BytesIO(data)).convert("RGBA"), image)
    assert mark in data[-100:]


@pytest.mark.parametrize("size", [(1024, 700), (300_000, 2), (1, 300_000)])
def test_bands_join_into_one_sound_stream(size):
    image = noise(*size).cumsum(axis=0, dtype=np.uint8) // 16
    data = encode_image(image)
    chunks = list(png.Reader(bytes=data).chunks())  # This checks each CRC, and zlib the Adler-32.
    bands = [content for kind, content in chunks if kind == b"IDAT"]
    assert len(bands) > 2
    assert len(zlib.decompress(b"".join(bands))) == image.size + len(image)
    assert np.array_equal(Image.open(BytesIO(data)), image)
    assert encode_image(image) == data


def test_the_filter_suits_the_art():
    def filters(image):
        chunks = png.Reader(bytes=encode_image(image)).chunks()
        rows = zlib.decompress(b"".join(content for kind, content in chunks if kind == b"IDAT"))
        return set(rows[1 + image[0].size :: 1 + image[0].size])

    painted = (noise(200, 200) % 3).cumsum(axis=1, dtype=np.uint8)
    dithered = noise(16, 1)[0][noise(200, 200)[..., 0] % 16]
    assert (filters(painted), filters(dithered)) == ({4}, {0})


def test_webp_states_its_limit():
    with pytest.raises(ValueError, match="16383 texels a side, not 16384x1"):
        encode_image(noise(16384, 1), "webp")
