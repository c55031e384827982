"""The validator judges every other test, so it is checked against painting on a bitmap."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da


def layout_of(rects, page=None, rotated=None, padding=0, border=0):
    count = len(rects)
    page = np.zeros(count, np.int32) if page is None else np.array(page, np.int32)
    rotated = np.zeros(count, bool) if rotated is None else np.array(rotated)
    pages = np.full((2, 2), 20, np.int32)
    return da.Layout(np.array(rects, np.int32), page, rotated, pages, 1, 0, padding, border)


corner, side = st.integers(0, 14), st.integers(1, 6)


@given(
    st.lists(st.tuples(corner, corner, side, side, st.integers(0, 1)), min_size=1, max_size=7),
    st.integers(0, 2),
)
def test_overlaps_are_those_of_a_bitmap(rows, padding):
    painted = np.zeros((2, 24, 24), int)
    for x, y, w, h, page in rows:
        painted[page, y : y + h + padding, x : x + w + padding] += 1
    layout = layout_of([row[:4] for row in rows], [row[4] for row in rows], padding=padding)
    if painted.max() > 1:
        with pytest.raises(da.PackError, match=r"overlap|apart"):
            da.validate(layout)
    else:
        da.validate(layout)


@pytest.mark.parametrize(
    ("layout", "options", "message"),
    [
        (layout_of([[15, 0, 6, 2]]), {}, "rectangle 0 .* leaves its page"),
        (layout_of([[0, -1, 6, 2]]), {}, "leaves its page"),
        (layout_of([[1, 1, 19, 2]], border=1), {}, "border"),
        (layout_of([[0, 0, 6, 2]], page=[2]), {}, "is on no page"),
        (layout_of([[0, 0, 0, 2]]), {}, "is empty"),
        (layout_of([[0, 0, 6, 2]]), {"sizes": [(2, 6)]}, "does not have the size"),
        (layout_of([[0, 0, 6, 2]]), {"sizes": [(6, 2)] * 2}, "has 1 rectangles, not 2"),
        (layout_of([[0, 0, 6, 2]], rotated=[True]), {"rotate": False}, "may not be"),
        (layout_of([[0, 0, 2, 2], [9, 9, 1, 1], [1, 1, 2, 2]]), {}, "0 at .* and 2 at .* overlap"),
    ],
)
def test_each_fault_is_named(layout, options, message):
    with pytest.raises(da.PackError, match=message):
        da.validate(layout, **options)
