"""The dynamic atlas against pages drawn by NumPy."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import dynatlas as da
from dynatlas.dynamic import AtlasFullError, StaleHandleError


def noise(seed, width=8, height=8):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)


def tiles(count, **options):
    """One page that is exactly full, with `count` 8x8 images in a row."""
    live = da.DynamicAtlas((10 * count, 10), 1, **options)
    for key in range(count):
        live.add(key, noise(key))
    live.next_frame()
    return live


def places(live):
    return {key: handle.place for key, handle in live.handles().items()}


def assert_pages(live, images, padding=0):
    """The pages hold exactly these images, each in its ring and apart from the others."""
    assert set(live) == set(images)
    ring, (width, height) = live.extrude, live.page_size
    pages = np.zeros((len(live.pages), height, width, 4), np.uint8)
    claims = np.zeros((len(pages), height + padding, width + padding), int)
    seen = set()
    for key, (page, (x, y, w, h)) in places(live).items():
        block = np.pad(images[key], ((ring, ring), (ring, ring), (0, 0)), "edge")
        pages[page, y - ring : y + h + ring, x - ring : x + w + ring] = block
        assert np.array_equal(live.pages[page][y : y + h, x : x + w], images[key])
        if (page, x, y) not in seen:
            claims[page, y - ring : y + h + ring + padding, x - ring : x + w + ring + padding] += 1
        seen.add((page, x, y))
    assert claims.max(initial=0) <= 1
    assert all(map(np.array_equal, live.pages, pages))
    if not padding:  # No free space has been lost.
        for claimed, rects in zip(claims, live.free_rects, strict=True):
            free = np.zeros_like(claimed)
            for x, y, w, h in rects:
                free[y : y + h, x : x + w] = 1
            assert (claimed + free == 1).all()
        assert live.fill == pytest.approx(claims.mean() if claims.size else 0)
    assert live.occupancy == live.snapshot().occupancy


@pytest.mark.parametrize(
    ("extrude", "padding", "max_pages", "evict"),
    [(1, 0, 1, True), (1, 0, 3, True), (0, 0, 2, True), (2, 3, 3, True), (1, 0, 2, False)],
)
def test_a_long_random_sequence_matches_the_model(extrude, padding, max_pages, evict):
    rng = np.random.default_rng(max_pages)
    pool = [noise(i, *(int(30 ** rng.random()) for _ in range(2))) for i in range(150)]
    live = da.DynamicAtlas((48, 40), max_pages, extrude=extrude, padding=padding, evict=evict)
    contents, pinned, in_use = {}, set(), set()  # A content is an image's number and its sampler.
    gpu = np.zeros((max_pages, 40, 48, 4), np.uint8)
    seen = dict.fromkeys(["refusals", "evictions", "moves"], 0)
    for step in range(2000):
        key, action, before = int(rng.integers(200)), rng.random(), places(live)
        if action < 0.55:
            content = (int(rng.integers(len(pool))), "linear" if rng.random() < 0.9 else "nearest")
            try:
                handle = live.add(key, pool[content[0]], sampler=content[1])
            except AtlasFullError:
                seen["refusals"] += 1
                assert places(live) == before
                continue
            for gone in handle.evicted:
                seen["evictions"] += 1
                assert gone not in pinned and contents.pop(gone) not in in_use
            contents[key] = content
            in_use.add(content)
            after = places(live)
            assert all(after[each] == before[each] for each in contents if each != key)
            assert len(set(after.values())) == len(set(contents.values()))
        elif action < 0.62:
            live.next_frame()
            in_use.clear()
        elif action < 0.65:
            budget = [0, 100, 1000, None][rng.integers(4)]
            moves, after = live.compact(budget), places(live)
            seen["moves"] += len(moves)
            moved = {key: (move[1:3], move[3:]) for move in moves for key in move.keys}
            assert moved == {k: (before[k], after[k]) for k in after if before[k] != after[k]}
            assert not pinned & set(moved)
            area = sum((m.rect[2] + 2 * extrude) * (m.rect[3] + 2 * extrude) for m in moves)
            assert budget is None or area <= budget
        elif action < 0.651:
            live.clear()
            contents, pinned = {}, set()
        elif contents:
            key = list(contents)[key % len(contents)]
            if action < 0.78:
                live.remove(key)
                del contents[key]
                pinned.discard(key)
            elif action < 0.8:
                live.pin(key)
                pinned.add(key)
            elif action < 0.88:
                live.unpin(key)
                pinned.discard(key)
            else:
                assert live.samplers[live[key].page] == contents[key][1]
                in_use.add(contents[key])
        in_use &= set(contents.values())
        if step % 25 == 0 or 0.62 <= action < 0.65:
            assert_pages(live, {key: pool[i] for key, (i, _) in contents.items()}, padding)
            for copy, page, rects in zip(gpu, live.pages, live.take_dirty(), strict=False):
                for x, y, w, h in rects:
                    copy[y : y + h, x : x + w] = page[y : y + h, x : x + w]
                assert np.array_equal(copy, page)
    assert seen["refusals"] and seen["moves"] and bool(seen["evictions"]) == evict


def test_the_survivor_of_a_shared_image_keeps_its_pixels():
    live = da.DynamicAtlas((32, 32))
    live.add("other", noise(0, 30, 12))
    first, second = live.add("first", noise(1)), live.add("second", noise(1))
    assert first.place == second.place
    live.remove("first")
    live.remove("other")
    assert [move.keys for move in live.compact()] == [("second",)]
    assert not first.alive
    assert_pages(live, {"second": noise(1)})


def test_images_that_differ_only_in_shape_or_sampler_are_not_shared():
    live, ones = da.DynamicAtlas((32, 32)), np.ones((4, 6, 4), np.uint8)
    live.add("wide", ones)
    live.add("tall", ones.reshape(6, 4, 4))
    live.add("art", ones, sampler="nearest")
    assert len(set(places(live).values())) == 3
    assert (live["art"].page, live.samplers) == (1, ["linear", "nearest"])


def test_a_handle_tells_of_a_move_an_eviction_and_a_clear():
    live = tiles(3)
    handles = live.handles()
    left, middle, right = sorted(handles.values(), key=lambda handle: handle.x)
    live.remove(middle.key)
    live.compact()
    assert (left.moved, right.moved, right.x, live[right.key].moved) == (False, True, 11, False)
    assert np.array_equal(right.extract(), noise(right.key))
    live.next_frame()
    assert set(live.add("wide", noise(9, 28)).evicted) == {left.key, right.key}
    wide = live["wide"]
    live.clear()
    live.add("wide", noise(8, 28))
    for handle in (left, middle, right, wide):
        assert handle.moved and not handle.alive
        with pytest.raises(StaleHandleError, match=repr(handle.key)):
            _ = handle.uv


def test_the_least_recently_used_goes_first():
    live = tiles(4)
    live.get(0)
    live.pin(1)
    live.next_frame()
    assert [live.add(key, noise(key)).evicted for key in (4, 5, 6)] == [(2,), (3,), (0,)]
    with pytest.raises(AtlasFullError, match=r"no room for 7.*next_frame"):
        live.add(7, noise(7))
    live.unpin(1)
    assert live.add(7, noise(7)).evicted == (1,)


def test_only_what_is_in_the_way_is_evicted():
    live = tiles(4)
    a, b, c, d = sorted(live, key=lambda key: live[key].x)
    for key in (a, c, d, b):
        live.get(key)
    live.next_frame()
    assert set(live.add("wide", noise(9, 18)).evicted) == {c, d}
    live.get(a)
    assert live.add("small", noise(10)).evicted == (b,)


def test_eviction_keeps_a_page_of_real_sizes_full():
    live, fills = da.DynamicAtlas((1024, 1024), 1), []
    canvas = np.zeros((512, 512), np.uint32)
    for key, (width, height) in enumerate(da.datasets.sample(4000, "supertux-creatures")):
        canvas[0, 0] = key
        live.next_frame()
        live.add(key, canvas.view(np.uint8).reshape(512, 512, 4)[:height, :width])
        fills.append(live.fill)
    assert np.mean(fills[2000:]) > 0.8


def test_a_failed_add_changes_nothing_not_even_the_order_of_eviction():
    live = tiles(5)
    middle = sorted(live.handles().values(), key=lambda handle: handle.x)[2].key
    live.pin(middle)
    live.take_dirty()
    for key in ("new", (middle + 1) % 5):
        with pytest.raises(AtlasFullError):
            live.add(key, noise(9, 28))
    assert_pages(live, {key: noise(key) for key in range(5)})
    assert len(live.take_dirty()[0]) == 0
    evicted = [live.add(key, noise(key)).evicted[0] for key in range(5, 9)]
    assert evicted == [key for key in range(5) if key != middle]


@pytest.mark.parametrize("evict", [True, False])
def test_a_pinned_image_can_be_replaced_on_a_full_page(evict):
    live = tiles(1, evict=evict)
    old = live.add(0, noise(0), pin=True)
    assert live.add(0, noise(5)).evicted == ()
    assert not old.alive
    live.next_frame()
    with pytest.raises(AtlasFullError):
        live.add(1, noise(1))
    assert_pages(live, {0: noise(5)})


def test_earlier_pages_are_searched_and_compaction_gives_pages_back():
    live = da.DynamicAtlas((20, 20))
    assert [live.add(key, noise(key)).page for key in range(9)] == [0] * 4 + [1] * 4 + [2]
    live.remove(1)
    assert live.add(1, noise(1)).page == 0
    for key in (0, 2, 3, 5, 6):
        live.remove(key)
    pages = live.pages
    assert len(live.compact(100)) == 1 and len(live.pages) == 2
    live.compact()
    assert len(live.pages) == 1 and not pages[2].any()
    assert live.compact() == []


def test_a_frame_of_a_sheet_takes_no_texel_of_its_neighbours():
    live, sheet = da.DynamicAtlas((16, 16)), noise(0, 100, 100)
    live.add("frame", sheet, (10, 20, 5, 6))
    assert_pages(live, {"frame": sheet[20:26, 10:15]})


def test_any_form_of_an_image_is_taken():
    live, image = da.DynamicAtlas((64, 64)), noise(0, 5, 7)
    forms = [image, Image.fromarray(image), np.asfortranarray(image), image[::-1].copy()[::-1]]
    assert len({live.add(key, form).rect for key, form in enumerate(forms)}) == 1
    assert (live.add("rgb", image[..., :3]).extract()[..., 3] == 255).all()


def test_a_view_of_a_page_survives_the_eviction_of_its_source():
    live = tiles(1)
    live.add("part", live.pages[0], (2, 2, 6, 6))
    assert_pages(live, {"part": noise(0)[1:7, 1:7]})


def test_pages_are_read_only_views_and_snapshots_are_copies():
    live = tiles(2)
    page, snapshot = live.pages[0], live.snapshot()
    with pytest.raises(ValueError, match="read-only"):
        page[0] = 0
    live.remove(0)
    live.remove(1)
    assert not page.any()
    assert np.array_equal(snapshot.extract("1"), noise(1))


def test_dirty_rectangles_stay_few_if_nobody_takes_them():
    live = da.DynamicAtlas((512, 512))
    for key, size in enumerate(np.random.default_rng(0).integers(1, 9, (3000, 2))):
        live.add(key, noise(key, *size))
    page, [rects] = live.pages[0].copy(), live.take_dirty()
    for x, y, w, h in rects:
        page[y : y + h, x : x + w] = 0
    assert len(rects) <= 1024 and not page.any()


def test_pickling_keeps_places_pins_and_the_order_of_use():
    live = tiles(4)
    live.get(0)
    live.pin(1)
    live.next_frame()
    live.add("twin", noise(2))
    copy = pickle.loads(pickle.dumps(live))
    assert places(copy) == places(live)
    assert [copy.add(key, noise(key)).evicted for key in (4, 5)] == [(3,), (0,)]
    with pytest.raises(AtlasFullError):
        copy.add(6, noise(6))
    assert_pages(copy, {"twin": noise(2)} | {key: noise(key) for key in (1, 2, 4, 5)})


def test_threads_share_one_atlas():
    live = da.DynamicAtlas((512, 512), 2)
    pool = [noise(i, 5 + 6 * i, 180 - 5 * i) for i in range(30)]

    def work(thread):
        for step, i in enumerate(np.random.default_rng(thread).integers(30, size=300).tolist()):
            live.next_frame()
            handle = live.add((thread, i), pool[i], pin=True)
            assert np.array_equal(handle.extract(), pool[i])
            (live.remove if step % 3 else live.unpin)(handle.key)
            if step % 20 == 0:
                live.compact()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
    assert_pages(live, {key: pool[key[1]] for key in live})


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda a: a.add("big", noise(0, 19)), ValueError, "'big' is 19x8.*20x10 page"),
        (lambda a: a.add(0, np.zeros((2, 2, 4))), TypeError, "uint8"),
        (lambda a: a.add(0, noise(0, 0)), ValueError, "at least one texel"),
        (lambda a: a.add(0, noise(0), (4, 4, 5, 1)), ValueError, "outside"),
        (lambda a: a.add([], noise(7)), TypeError, "unhashable"),
        (lambda a: a.remove("absent"), KeyError, "absent"),
        (lambda a: a.pin("absent"), KeyError, "absent"),
        (lambda a: a.compact(-1), ValueError, "budget"),
        (lambda a: da.DynamicAtlas(max_pages=0), ValueError, "max_pages"),
        (lambda a: da.DynamicAtlas(page=2048), TypeError, "page"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, error, words):
    live = tiles(2)
    with pytest.raises(error, match=words):
        call(live)
    assert_pages(live, {0: noise(0), 1: noise(1)})


def test_a_handle_has_the_uvs_of_its_rectangle():
    live = da.DynamicAtlas((301, 77))
    for key in range(1, 20):
        handle = live.add(key, np.full((key, 2 * key + 1, 4), key, np.uint8))
        assert handle.uv.dtype == np.float32
        assert np.array_equal(handle.uv, da.uv.quads([handle.rect], (301, 77))[0])
