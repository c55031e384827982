"""What the recordings do not show: reasons, components, snapshots and bad input."""

import pickle

import numpy as np
import pytest

from dynatlas.cocos import (
    DynamicAtlasManager,
    Label,
    Refusal,
    Skeleton,
    Sprite,
    SpriteFrame,
    Texture,
)


def frame_of(width, height, **options):
    return SpriteFrame(Texture(size=(width, height), **options))


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (frame_of(513, 1), Refusal.TOO_LARGE),
        (frame_of(0, 4), Refusal.EMPTY),
        (frame_of(4, 4, compressed=True), Refusal.COMPRESSED),
        (frame_of(4, 4, plain=False), Refusal.NOT_PLAIN),
        (frame_of(4, 4, filters=("nearest", "nearest", "none")), Refusal.SAMPLER),
        (SpriteFrame(Texture(size=(4, 4)), packable=False), Refusal.NOT_PACKABLE),
        (SpriteFrame(Texture(size=(600, 4)), (0, 0, 4, 4)), Refusal.TOO_LARGE),
    ],
)
def test_an_ineligible_frame_opens_no_page(frame, reason):
    manager = DynamicAtlasManager()
    assert manager.insert(frame) is None
    assert (frame.refusal, manager.pages, manager.index) == (reason, [], -1)


def test_reasons_for_want_of_room():
    manager = DynamicAtlasManager(64, 64, 3)
    frames = [frame_of(4, 61), frame_of(60, 60), frame_of(60, 60), frame_of(1, 1)]
    for frame in frames:
        manager.insert(frame)
    reasons = [Refusal.TALLER_THAN_PAGE, None, Refusal.NO_PAGE, Refusal.FULL]
    assert [frame.refusal for frame in frames] == reasons


def test_disabling_restores_frames():
    manager, texture = DynamicAtlasManager(), Texture(size=(20, 20))
    frame = SpriteFrame(texture, (3, 4, 5, 6))
    assert manager.insert(frame) == (0, 5, 6)
    assert (frame.texture, frame.rect) == (manager.pages[0], (5, 6, 5, 6))
    assert frame.original == (texture, (3, 4, 5, 6))
    manager.enabled = True
    assert manager.insert(frame) is None
    assert frame.refusal == Refusal.PACKED_ALREADY
    manager.enabled = False
    assert (frame.texture, frame.rect, frame.original) == (texture, (3, 4, 5, 6), None)
    assert manager.insert(frame) is None
    assert frame.refusal == Refusal.DISABLED


def test_components_are_packed_or_left_out():
    manager = DynamicAtlasManager()
    components = [
        Sprite(frame_of(10, 10), "sliced"),
        Sprite(frame_of(10, 10), "tiled"),
        Skeleton(Texture(size=(10, 10))),
        Label("a"),
        Label("a", "CHAR"),
        Label("a", "bitmap", size=(3000, 20)),
        Label("a", "char", font=frame_of(30, 30)),
    ]
    manager.show(*components)
    left_out = [Refusal.TILED, Refusal.SKELETON, Refusal.UNCACHED_LABEL, Refusal.CHAR_LABEL]
    assert [each.refusal for each in components] == [None, *left_out, None, None]
    assert [each.texture is manager.pages[0] for each in components] == [1, 0, 0, 0, 0, 1, 1]
    assert components[4].texture is manager.letters
    # The BMFont jumps the queue, and a BITMAP label passes max_frame_size but not 2048.
    rects = [copy.rect for copy in manager.pages[0].copies]
    assert rects == [(2, 2, 30, 30), (34, 2, 10, 10), (2, 34, 2048, 20)]


def test_bitmap_labels_take_new_space_when_reopened_or_redrawn():
    manager = DynamicAtlasManager()
    first, reopened = (Label("OK", "bitmap", size=(50, 20)) for _ in range(2))
    manager.show(first, reopened)
    manager.show(reopened)
    page = manager.pages[0]
    assert (len(page.copies), len(page.textures), reopened.frame.rect[0]) == (2, 2, 54)
    reopened.text = "Cancel"
    manager.show(reopened)
    assert (len(page.copies), len(page.textures), reopened.frame.rect[0]) == (3, 2, 106)


def test_letters_are_shared_by_style_until_the_scene_changes():
    manager = DynamicAtlasManager()
    style = {"font_size": 100, "measure": lambda text, size: 50}
    manager.show(Label("aba", "char", **style), Label("b", "char", **style))
    manager.show(Label("a", "char", outline=3, **style))
    cells = [(0, 0, 52, 128), (52, 0, 52, 128), (104, 0, 58, 134)]
    assert list(manager.letters.letters.values()) == cells
    manager.launch_scene()
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 85)))
    label = Label(text, "char", font_size=100)
    manager.show(label)
    assert label.dropped == text[80:]  # 10 cells of 102 across, 8 of 128 down


def test_a_snapshot_shows_each_frame_and_survives_pickling():
    sheet = np.random.default_rng(0).integers(0, 256, (20, 30, 4), np.uint8)
    texture, manager = Texture(sheet, name="sheet"), DynamicAtlasManager(64)
    manager.insert(SpriteFrame(texture, (1, 2, 3, 4)))
    manager.insert(SpriteFrame(texture, (10, 2, 3, 4), rotated=True))
    atlas = pickle.loads(pickle.dumps(manager)).snapshot()
    assert np.array_equal(atlas.extract("sheet"), sheet[2:6, 1:4])
    assert np.array_equal(atlas.extract("sheet#1"), np.rot90(sheet[2:5, 10:14]))
    assert manager.occupancy == 600 / 64**2


def test_a_wide_image_is_cut_off_at_the_edge_of_the_page():
    manager = DynamicAtlasManager(16)
    manager.insert(SpriteFrame(Texture(np.full((4, 20, 4), 9, np.uint8), name="wide")))
    assert manager.snapshot().extract("wide").tolist() == np.full((4, 14, 4), 9).tolist()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Texture(), TypeError, "pixels or size"),
        (lambda: Texture(size=(-1, 2)), ValueError, r"size\[0\]"),
        (lambda: Texture(size=(1.5, 2)), TypeError, r"size\[0\]"),
        (lambda: Texture(size=(1, 2), filters="linear"), ValueError, "filters"),
        (lambda: SpriteFrame(Texture(size=(4, 4)), (2, 2, 3, 1)), ValueError, "outside"),
        (lambda: DynamicAtlasManager(0), ValueError, "texture_size"),
        (lambda: DynamicAtlasManager().insert(Texture(size=(1, 1))), TypeError, "SpriteFrame"),
        (lambda: Label("a", "cached"), ValueError, "mode"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
