import inspect
import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import dynatlas as da
from dynatlas.analysis.findings import KINDS
from dynatlas.formats import Fault
from made_atlases import atlas_of, solid, wasteful

RED, BLUE = (255, 0, 0), (0, 0, 255)


def found(source, kind, **options):
    findings = da.analyze(source, repack=False, **options).findings
    return [(finding.frame, finding.other) for finding in findings if finding.kind == kind]


def pair(gap, colors=(RED, BLUE), **fields):
    sprites = {"a": (0, 0, solid(8, 8, colors[0])), "b": (8 + gap, 0, solid(9, 8, colors[1]))}
    return atlas_of((32, 8), sprites, **fields)


def test_an_overlap_is_reported_once():
    assert found(pair(-1), "overlap") == [("a", "b")]
    assert found(pair(-1), "bleed") == found(pair(0), "overlap") == []


def test_the_rectangles_of_polygons_may_overlap():
    atlas = pair(-1)
    atlas.frames["a"] = atlas.frames["a"]._replace(mesh=(((0, 0), (7, 0), (0, 8)),))
    assert found(atlas, "overlap") == []


def test_equal_rectangles_of_a_layout_overlap():
    layout = da.pack([(4, 4), (4, 4)])
    layout.rects[1] = layout.rects[0]
    assert found(layout, "overlap") == [("#0", "#1")]


@pytest.mark.parametrize("rect", [(60, 0, 10, 10), (-1, 40, 10, 10), (2**29, 2**29, 10, 10)])
def test_a_frame_outside_its_page(rect):
    atlas = wasteful()
    atlas.frames["copy"] = atlas.frames["copy"]._replace(rect=rect)
    report = da.analyze(atlas)
    assert report.findings[0][:3] == ("outside", "", "copy")
    assert (report.total.area, report.repacks) == (4096, [])
    assert "'copy'" in report.not_repacked[""]


def test_neighbours_bleed_only_if_a_filter_would_show_it():
    assert found(pair(0), "bleed") == [("a", "b"), ("b", "a")]
    assert found(pair(1), "bleed") == []
    assert found(pair(0, (RED, RED)), "bleed") == []
    assert found(pair(0, filter=("Nearest", "Nearest")), "bleed") == []


def test_a_ring_in_a_shared_gap_bleeds_into_the_neighbour():
    atlas = pair(1)
    atlas.pages[0][:, 8] = (*RED, 255)
    assert found(atlas, "bleed") == [("b", "a")]


def test_mipmap_bleeding_is_listed_when_asked_for():
    assert found(pair(3), "mip-bleed") == found(pair(3), "mip-bleed", mip_levels=1) == []
    assert found(pair(3), "mip-bleed", mip_levels=2) == [("a", "b")]
    assert da.analyze(pair(3)).first_bleeding_level == 2


def test_dark_rims():
    def rims(image, **fields):
        return found(atlas_of((16, 16), {"a": (2, 2, image)}, **fields), "dark-rim")

    assert rims(solid(6, 6, margin=2)) == [("a", None)]
    assert rims(da.bleed(solid(6, 6, margin=2))) == []
    assert rims(solid(6, 6, (9, 9, 9), margin=2)) == []
    assert rims(solid(6, 6, margin=2), premultiplied=True) == []


def test_a_duplicate_is_found_under_another_margin_and_turn():
    image = np.random.default_rng(0).integers(1, 256, (4, 6, 4), np.uint8)
    turned = np.pad(np.rot90(image, -1), [(2, 0), (0, 1), (0, 0)])
    sprites = {"a": (1, 1, image), "b": (12, 1, turned), "mirrored": (22, 1, image[:, ::-1])}
    atlas = atlas_of((32, 16), sprites)
    assert found(atlas, "duplicate") == []
    atlas.frames["b"] = atlas.frames["b"]._replace(rotation=90, source_size=(8, 5))
    assert found(atlas, "duplicate") == [("b", "a")]


def test_cocos_judges_the_untrimmed_image():
    atlas = da.build({"fits": solid(512, 2), "wide": solid(1, 1, RED, margin=256)})
    assert found(atlas, "cocos-size") == [("wide", None)]


def noisy_sprites(seed):
    """Speckled, soft, empty and repeated images, with and without clear margins."""
    random, sprites = np.random.default_rng(seed), {}
    for i in range(12):
        image = random.integers(0, 256, (*random.integers(1, 20, 2), 4), np.uint8)
        image[random.random(image.shape[:2]) < random.choice([0, 0.5, 0.9, 1])] = 0
        sprites[f"sprite_{i}"] = image
        sprites[f"again_{i}"] = np.pad(image, [*random.integers(0, 3, (2, 2)), (0, 0)])
    return sprites


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.booleans(), st.integers(0, 3))
def test_a_build_has_no_findings_of_its_own_making(tmp_path_factory, seed, rotate, levels):
    options = {"page": (96, 96), "effort": "fast", "rotate": rotate, "mip_levels": levels}
    atlas = da.build(noisy_sprites(seed), **options)
    saved = atlas.save(tmp_path_factory.mktemp("built") / "a.json")[0]
    for source in (atlas, saved):
        report = da.analyze(source, mip_levels=levels, repack=False)
        assert (report.findings, report.total.trimmable) == ([], 0)


def test_a_page_of_the_wrong_size_names_the_file_and_the_frames_it_loses(tmp_path):
    descriptor, page = wasteful().save(tmp_path / "ui.json")
    Image.open(page).crop((0, 0, 64, 20)).save(page)
    errors = [str(f) for f in da.analyze(descriptor).findings if f.severity == "error"]
    assert errors == [
        "ui.json: its page ui.png is 64x20, but is declared as 64x64",
        "ui.json: frame 'loose': its 10x10 rectangle at 1, 13 is not within the 64x20 page",
    ]


@pytest.mark.parametrize(("width", "kind"), [(5, "trim"), (9, "rounded")])
def test_a_trimmed_part_outside_its_source_size(tmp_path, width, kind):
    descriptor = wasteful().save(tmp_path / "ui.json")[0]
    data = json.loads(descriptor.read_text())
    data["frames"]["red"] |= {"trimmed": True, "sourceSize": {"w": width, "h": 10}}
    descriptor.write_text(json.dumps(data))
    assert found(descriptor, kind) == [("red", None)]


def test_every_kind_of_fault_in_a_descriptor_has_a_title():
    kinds = re.findall(r'- "([\w-]+)":', inspect.getsource(Fault))
    assert "page-size" in kinds
    assert set(kinds) <= KINDS.keys()
