import numpy as np
import pytest

import dynatlas as da
from dynatlas.lab import draw_filtered, seam_errors

TILES = {
    "red": np.full((5, 5, 4), (200, 0, 0, 255), np.uint8),
    "blue": np.full((5, 5, 4), (0, 0, 100, 255), np.uint8),
}
ROW = {"page": (64, 64), "strategy": "cocos"}


def test_a_neighbour_has_a_quarter_of_the_weight_a_quarter_of_a_texel_from_the_edge():
    atlas = da.build(TILES, extrude=0, **ROW)
    assert seam_errors(atlas, TILES) == pytest.approx({"red": 50, "blue": 50}, abs=0.01)
    picture = np.asarray(draw_filtered(atlas, ["red", "red"], zoom=2).image)
    assert picture.shape == (10, 20, 3)
    assert picture[5, 8:11].tolist() == [[200, 0, 0], [150, 0, 25], [200, 0, 0]]


def test_a_ring_holds_down_to_its_own_mipmap_level():
    def worst(level, **options):
        return max(seam_errors(da.build(TILES, **ROW, **options), TILES, level).values())

    assert worst(0) < 0.01
    assert worst(2) > 20
    assert worst(2, mip_levels=2) < 0.01


@pytest.mark.parametrize(("alpha", "error"), [("keep", 63), ("bleed", 0), ("premultiply", 0)])
def test_a_dark_rim_counts_on_a_trimmed_and_turned_frame(alpha, error):
    bar = {"bar": np.pad(np.full((2, 9, 4), 255, np.uint8), [(1, 3), (2, 1), (0, 0)])}
    atlas = da.build(bar, alpha=alpha, page=(6, 16), rotate=True)
    assert atlas.frames["bar"].rotated
    assert seam_errors(atlas, bar)["bar"] == pytest.approx(error, abs=0.5)
