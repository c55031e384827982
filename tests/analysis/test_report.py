import json
import pickle

import numpy as np
import pytest

import dynatlas as da
import texel_reference as reference
from dynatlas.formats import find_atlases
from made_atlases import atlas_of, solid, wasteful


def sizes(count, longest=40):
    return np.random.default_rng(count).integers(1, longest, (count, 2))


def test_each_class_of_a_page_worked_out_by_hand():
    total = da.analyze(wasteful()).total
    assert (total.visible, total.clear, total.trimmable, total.duplicate) == (116, 84, 84, 100)
    assert (total.gutter, total.hole, total.open) == (3 * 44, 0, 4096 - 3 * 144)
    assert total.largest_free == (12, 12, 52, 52)
    assert total.fragmentation == pytest.approx(1 - 52 * 52 / total.open)
    assert (total.area, total.gpu_bytes, total.lower_bound) == (4096, 16384, 12 * 12 + 6 * 6)
    assert total.occupancy == 300 / 4096


def test_space_walled_in_by_frames_is_a_hole():
    rects = np.array([(0, 0, 7, 3), (7, 0, 3, 7), (3, 7, 7, 3), (0, 3, 3, 7)], np.int32)
    layout = da.Layout(rects, np.zeros(4, np.int32), np.zeros(4, bool), np.array([[12, 10]]), 1, 84)
    report = da.analyze(layout)
    assert (report.total.hole, report.total.open, report.findings) == (16, 20, [])
    assert report.class_map()[5, [1, 5, 11]].tolist() == [0, 5, 6]


@pytest.mark.parametrize("padding", [0, 1, 4])
def test_a_layout_of_several_pages(padding):
    layout = da.pack(sizes(150), (128, 128), "cocos", padding=padding, border=2)
    report = da.analyze(layout)
    assert [list(page.size) for page in report.pages] == layout.page_sizes.tolist()
    assert report.total.area == layout.area
    assert report.occupancy == pytest.approx(layout.occupancy)
    assert (report.total.frames, report.total.clear, report.findings) == (150, 0, [])
    (repack,) = report.repacks
    da.validate(repack.result, sizes(150))
    assert (repack.result.padding, repack.result.border) == (padding, 2)
    assert report.saving == layout.area - repack.result.area > 0
    assert report.total.lower_bound <= repack.area


def test_a_strip_taller_than_any_page():
    report = da.analyze(da.pack([(10, 30000)] * 3, (10, None)))
    assert (report.pages[0].size, report.occupancy, report.saving) == ((10, 90000), 1, 0)


def test_the_repack_is_a_real_atlas_with_the_same_sprites():
    atlas = wasteful()
    (repack,) = da.analyze(atlas).repacks
    assert repack.page_sizes == [page.shape[1::-1] for page in repack.result.pages]
    assert repack.area <= 12 * 18
    assert repack.power_of_two_sizes in ([(32, 16)], [(16, 32)])
    for name in atlas.frames:
        old, new = atlas.extract(name), repack.result.extract(name)
        assert np.array_equal(old, new * (new[..., 3:] > 0))


def test_a_frame_as_large_as_its_page_is_repacked_without_a_ring():
    report = da.analyze(atlas_of((2048, 4), {"bar": (0, 0, solid(2048, 4))}))
    assert (report.repacks[0].page_sizes, report.total.lower_bound) == ([(2048, 4)], 8192)


@pytest.mark.parametrize(("extrude", "padding"), [(0, 0), (0, 1), (1, 0), (1, 3), (4, 0)])
def test_the_gutter_of_a_saved_atlas_is_measured(tmp_path, extrude, padding):
    sprites = {f"s{i}_": solid(w, h, (i, 0, 0)) for i, (w, h) in enumerate(sizes(30))}
    da.build(sprites, extrude=extrude, padding=padding).save(tmp_path / "a.json")
    options = da.analyze(tmp_path / "a.json").repacks[0].options
    assert 2 * options["extrude"] + options["padding"] == 2 * extrude + padding


def test_frames_that_share_a_rectangle_count_once():
    atlas = atlas_of((8, 8), {"a": (1, 1, solid(4, 4)), "b": (1, 1, solid(4, 4))}, extrude=1)
    total = da.analyze(atlas).total
    assert (total.frames, total.visible, total.duplicate) == (2, 16, 0)


def test_the_border_of_a_nine_slice_frame_is_not_trimmable():
    atlas = wasteful()
    atlas.frames["loose"] = atlas.frames["loose"]._replace(borders=(4, 4, 4, 4))
    report = da.analyze(atlas)
    assert (report.total.clear, report.total.trimmable) == (84, 0)
    assert report.total.lower_bound <= report.repacks[0].area


def test_a_cocos_manager_with_pixels():
    manager = da.cocos.DynamicAtlasManager(64)
    images = {"a": solid(10, 10), "reloaded": solid(10, 10), "gone": solid(5, 20)}
    textures = [da.cocos.Texture(image, name=name) for name, image in images.items()]
    for texture in textures:
        manager.insert(da.cocos.SpriteFrame(texture))
    manager.delete_texture(textures[2])
    report = da.analyze(manager)
    assert [(f.kind, f.frame) for f in report.findings] == [
        ("duplicate", "reloaded"),
        ("deleted", "gone"),
    ]
    assert report.occupancy == manager.occupancy
    assert report.repacks[0].page_sizes == [(12, 12)]


def test_a_cocos_manager_with_sizes_knows_a_sheet_that_it_copied_twice():
    manager = da.cocos.DynamicAtlasManager(64)
    sheet, large = da.cocos.Texture(size=(20, 20), name="sheet"), da.cocos.Texture(size=(50, 30))
    for texture in (sheet, da.cocos.Texture(size=(30, 40)), large, sheet):
        manager.insert(da.cocos.SpriteFrame(texture))
    report = da.analyze(manager)
    assert (len(report.pages), report.total.duplicate) == (2, 400)
    assert [(f.kind, f.other) for f in report.findings] == [("duplicate", "sheet")]
    assert len(report.repacks[0].result) == 3


def test_a_dynamic_atlas_and_an_allocator():
    live, allocator = da.DynamicAtlas((64, 64)), da.Allocator((64, 64))
    for key in range(3):
        live.add(key, solid(10, 8, (key, 0, 0)))
        allocator.allocate(10, 8)
    for source in (live, allocator):
        report = da.analyze(source)
        assert (report.total.visible, report.total.area, report.findings) == (240, 4096, [])


@pytest.mark.parametrize(
    "make", [lambda: da.pack([]), lambda: da.Atlas([], {}), lambda: atlas_of((4, 4), {})]
)
def test_nothing_to_analyze(make):
    report = da.analyze(make())
    assert (report.occupancy, report.saving, report.findings) == (0, 0, [])
    assert "0 frames" in str(report)
    assert "0 frames" in report.to_html()
    assert report._repr_png_().startswith(b"\x89PNG")


def test_a_report_survives_pickling_and_json():
    report = da.analyze(wasteful())
    copy = pickle.loads(pickle.dumps(report))
    assert json.dumps(copy.to_dict()) == json.dumps(report.to_dict())
    assert copy.to_html() == report.to_html()


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(TypeError, match="not list"):
        da.analyze([(1, 2)])
    with pytest.raises(ValueError, match="mip_levels"):
        da.analyze(wasteful(), mip_levels=-1)
    with pytest.raises(ValueError, match="no atlas descriptor"):
        da.analyze(tmp_path)
    atlas = wasteful()
    atlas.frames["red"] = atlas.frames["red"]._replace(page=3)
    with pytest.raises(ValueError, match="'red' is on page 3"):
        da.analyze(atlas)


def test_every_sample_agrees_with_the_reference(shared):
    files = find_atlases((shared / "formats" / "samples").rglob("*"))
    assert len(files) == 17
    for file in files:
        report = da.analyze(file)
        (survey,) = report.surveys
        atlas, seen = survey.subject.atlas, {}
        for index, pixels in enumerate(atlas.pages):
            places = {f.rect: f.rotation // 90 for f in atlas.frames.values() if f.page == index}
            originals, duplicates = [], []
            for rect in sorted(places, key=lambda rect: rect[1::-1]):
                first = seen.setdefault(reference.look(pixels, rect, places[rect]), rect)
                (originals if first == rect else duplicates).append(rect)
            expected = reference.classes(pixels, originals, duplicates, survey.gutter)
            found = report.class_map(index)
            if any(frame.borders for frame in atlas.frames.values()):
                for classes in (expected, found):
                    classes[classes == reference.TRIMMABLE] = reference.CLEAR
            assert np.array_equal(found, expected), file
        assert not [finding for finding in report.findings if finding.kind == "outside"]
        assert report.total.lower_bound <= report.repacks[0].area, file
