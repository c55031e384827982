import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da
from dynatlas import cocos

STATES = ("texture", "material", "layer", "stencil", "buffer")


@given(
    st.lists(st.tuples(*[st.integers(0, 1)] * 4, st.integers(0, 12), st.booleans()), max_size=40)
)
def test_equals_a_plain_batcher(items):
    room, drawn, breaks = [], [], []
    for position, (*state, vertices, alone) in enumerate(items):
        buffer = next((i for i, left in enumerate(room) if left >= vertices), len(room))
        room += [16] * (buffer == len(room))
        room[buffer] -= vertices
        drawn.append((*state, buffer))
        if position:
            causes = [c for c, a, b in zip(STATES, *drawn[-2:], strict=True) if a != b]
            causes += ["alone"] * (alone or items[position - 1][-1])
            breaks += [(position, tuple(causes))] * bool(causes)
    textures, materials, layers, stencils, vertices, alone = np.reshape(items, (-1, 6)).T
    rules = {"layers": layers, "stencils": stencils, "vertices": vertices, "alone": alone}
    calls = da.draw_calls(textures, materials, buffer_size=16, **rules)
    assert calls.breaks == breaks
    assert calls.count == calls.before == len(breaks) + bool(items)


def test_ids_may_be_anything():
    calls = da.draw_calls(iter([1, "1", "1", (0, 1), (0, 1), None]), ["m", "m", "n", "n", "n", "n"])
    assert calls.starts.tolist() == [0, 1, 2, 3, 5]
    assert str(pickle.loads(pickle.dumps(calls))) == "5 draw calls; breaks: texture 3, material 1"


def test_a_vertex_buffer_holds_1024_simple_sprites():
    assert da.draw_calls([7] * 1024).count == 1
    assert da.draw_calls([7] * 1025).breaks == [(1024, ("buffer",))]
    assert da.draw_calls([7] * 257, vertices=16).count == 2
    assert da.draw_calls([7] * 5000, buffer_size=None).count == 1
    assert da.draw_calls([7] * 3, buffers=[0, 1, 0]).count == 3


def test_with_an_atlas_and_a_layout():
    frame = da.Frame(0, (0, 0, 1, 1), 0, (0, 0), (1, 1), (2, 2))
    atlas = da.Atlas([], {"a": frame, "b": frame, "c": frame._replace(page=1)})
    calls = da.draw_calls(["a", "b", "a", "c", "x", "x", "y"], atlas=atlas)
    assert (calls.before, calls.count, list(calls.refused)) == (6, 4, ["x", "y"])
    layout = da.pack([(8, 8), (4, 4), (4, 4)], (8, 8))
    calls = da.draw_calls([1, 2, 1, 0], atlas=layout)
    assert (calls.before, calls.count) == (4, 2)


def test_with_a_dynamic_atlas():
    live = da.DynamicAtlas((16, 16))
    for shade, (key, side) in enumerate({"a": 4, "b": 4, "full": 14}.items()):
        live.add(key, np.full((side, side, 4), shade + 1, np.uint8))
    calls = da.draw_calls(["a", "b", "full", "gone"], atlas=live)
    assert (calls.before, calls.count, list(calls.refused)) == (4, 3, ["gone"])


def test_with_a_cocos_manager():
    manager = cocos.DynamicAtlasManager()
    a, b, big = (cocos.SpriteFrame(cocos.Texture(size=(side, 8))) for side in (8, 8, 600))
    manager.insert(a)
    for _ in range(2):
        calls = da.draw_calls([a, b, a, big, b], atlas=manager)
        assert (calls.before, calls.count) == (5, 3)
        assert calls.refused == {big: cocos.Refusal.TOO_LARGE}


def test_counting_leaves_the_manager_and_its_frames_alone():
    manager = cocos.DynamicAtlasManager()
    a, b = (cocos.SpriteFrame(cocos.Texture(np.full((8, 8, 4), 9, np.uint8))) for _ in "ab")
    label = cocos.Label("OK", "bitmap")
    manager.insert(a)
    (page,) = manager.pages
    cursor, pixels = page.cursor, page.pixels.copy()
    calls = da.draw_calls([a, b, label, cocos.Label("1", "char")], atlas=manager)
    assert (calls.before, calls.count) == (4, 2)
    assert (page.cursor, b.packed, label.frame, manager.letters.letters) == (
        cursor,
        False,
        None,
        {},
    )
    assert np.array_equal(page.pixels, pixels)


def test_a_refused_frame_is_not_offered_again():
    manager = cocos.DynamicAtlasManager(texture_size=64)
    tall = cocos.SpriteFrame(cocos.Texture(size=(8, 63)))
    manager.insert(tall)
    spoiled = len(manager.pages)
    assert da.draw_calls([tall, tall], atlas=manager).count == 1
    assert len(manager.pages) == spoiled


def test_with_cocos_components():
    def count(*components):
        return da.draw_calls(components, atlas=cocos.DynamicAtlasManager()).count

    def icon(type="simple"):
        return cocos.Sprite(cocos.SpriteFrame(cocos.Texture(size=(8, 8))), type)

    bones = cocos.Texture(size=(8, 8))
    assert count(icon(), cocos.Label("a", "bitmap"), icon()) == 1
    assert count(icon(), cocos.Label("a"), cocos.Label("a"), icon()) == 4
    assert count(cocos.Label("a", "char"), cocos.Label("b", "char"), icon("tiled")) == 2
    assert count(cocos.Skeleton(bones), cocos.Skeleton(bones)) == 2
    assert count(*[icon("sliced")] * 257) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"materials": [0]}, "materials has 1 ids, but textures has 2"),
        ({"layers": 3}, "layers must be ids in draw order"),
        ({"textures": "ab"}, "textures must be ids in draw order"),
        ({"textures": np.zeros((2, 2))}, "textures must have shape"),
        ({"textures": [np.zeros(2), np.zeros(2)]}, "not arrays"),
        ({"vertices": [4, 5000]}, r"vertices\[1\] is 5000"),
        ({"vertices": 1.5}, "vertices is 1.5"),
        ({"buffer_size": 0}, "buffer_size must be"),
        ({"atlas": "ui.json"}, "atlas must be"),
        ({"atlas": cocos.DynamicAtlasManager()}, r"textures\[0\] must be a cocos frame"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        da.draw_calls(**{"textures": [0, 1]} | arguments)
