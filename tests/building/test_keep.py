import pytest

import dynatlas as da
from dynatlas.demo import sample_sprites
from sprites import assert_holds, noise


def moved(old, new):
    places = [{name: frame[:3] for name, frame in atlas.frames.items()} for atlas in (old, new)]
    return {name for name in places[0].keys() & places[1] if places[0][name] != places[1][name]}


@pytest.mark.parametrize("descriptor", ["old.json", "old.atlas"])
@pytest.mark.parametrize("options", [{}, {"rotate": True, "padding": 2}, {"mip_levels": 2}])
def test_unchanged_sprites_stay(tmp_path, descriptor, options):
    images = sample_sprites()
    old = da.build(images, page=(320, 320), **options)
    old.save(tmp_path / descriptor)
    del images["ui/panel.png"]
    images |= {
        "new.png": noise(70, 50),
        "tiles/ice.png": noise(32, 32),
        "tiles/lava.png": noise(9, 9),
    }
    new = da.build(images, page=(320, 320), keep=tmp_path / descriptor, **options)
    assert moved(old, new) == {"tiles/lava.png"}
    assert_holds(new, images)


def test_sprites_stay_where_the_old_atlas_spells_their_names_otherwise(tmp_path):
    images = {f"walk-{i:02}.png": noise(9 + i, 9, i) for i in range(4)} | {"sky.png": noise(7, 7)}
    old = da.build({name.replace("sky.png", "sky"): image for name, image in images.items()})
    old.save(tmp_path / "old.atlas", "libgdx")
    new = da.build({"new.png": noise(40, 40)} | images, keep=tmp_path / "old.atlas")
    assert [new.frames[name].rect for name in images] == [f.rect for f in old.frames.values()]


def test_nothing_changed_gives_the_same_pages():
    old = da.build(sample_sprites(), page=(320, 320))
    new = da.build(sample_sprites(), page=(320, 320), keep=old)
    assert new.frames == old.frames
    assert [page.tobytes() for page in new.pages] == [page.tobytes() for page in old.pages]


def test_of_two_that_shared_a_place_the_unchanged_one_stays():
    old = da.build({"a": noise(8, 8), "b": noise(8, 8)})
    images = {"a": noise(8, 8, 1), "b": noise(8, 8), "c": noise(8, 8)}
    new = da.build(images, keep=old)
    assert moved(old, new) == {"a"}
    assert new.frames["c"].rect == new.frames["b"].rect
    assert_holds(new, images)


def test_a_page_may_lose_all_its_sprites(tmp_path):
    images = {name: noise(30, 30, seed) for seed, name in enumerate("abc")}
    old = da.build(images, page=(32, 32))
    images = {name: image for name, image in images.items() if old.frames[name].page == 2}
    da.build(images, page=(32, 32), keep=old).save(tmp_path / "new.json")
    new = da.load(tmp_path / "new.json")
    assert not moved(old, new)
    assert_holds(new, images)


def test_wider_rings_cannot_keep_the_places():
    images = {name: noise(8, 8, seed) for seed, name in enumerate("ab")}
    with pytest.raises(ValueError, match=r"overlap.*keep needs the options"):
        da.build(images, keep=da.build(images, extrude=0, border=1))
