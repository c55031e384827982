import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynatlas as da

FIELDS = {"glow": 1, "shift": 2, "tint": 4, "speed": 1, "matrix": 6, "normal": 3}


def test_the_example_of_the_design():
    props = da.PropertyAtlas({"tint": 4, "glow": 1})
    i = props.add(tint=(1, 0, 0, 1), glow=0.5)
    assert props.colors([i]).tolist() == [[0, 0, 0, 255]]
    assert props.texture.dtype == np.float32
    assert props.texture[0, :2].tolist() == [[1, 0, 0, 1], [0.5, 0, 0, 0]]
    assert props.get(i, "glow") == 0.5 and props.get(i)["tint"].tolist() == [1, 0, 0, 1]


@given(st.integers(0, 2**32), st.sampled_from(["grid", "published"]))
def test_random_operations_against_a_dict_and_a_mirror(seed, layout):
    """The mirror gets the dirty regions alone."""
    rng = np.random.default_rng(seed)
    props, model, mirror = da.PropertyAtlas(FIELDS, layout=layout), {}, None
    for _ in range(10):
        action = rng.choice(["add", "set", "remove"])
        count = int(rng.integers(12 if layout == "published" else 300))
        ids = rng.permutation(np.array(list(model), int))[:count]
        count = count if action == "add" else len(ids)
        names = rng.permutation(list(FIELDS))[: rng.integers(4)]
        values = {name: rng.random((count, FIELDS[name]), np.float32) for name in names}
        if action == "add":
            ids = props.add_many(count, **values)
            assert len(set(ids) - set(model)) == count
            model |= {i: {} for i in ids}
        if action == "set":
            props.set(ids, **values)
        for row, i in enumerate(ids):
            model[i] |= {name: rows[row] for name, rows in values.items()}
        if action == "remove":
            props.remove(ids)
            model = {i: model[i] for i in model.keys() - set(ids)}
        if mirror is None or mirror.shape != props.texture.shape:
            mirror = np.full_like(props.texture, np.nan)
        x, y, w, h = props.take_dirty() or (0, 0, 0, 0)
        mirror[y : y + h, x : x + w] = props.texture[y : y + h, x : x + w]
        assert np.array_equal(mirror, props.texture)
    assert props.ids.tolist() == sorted(model) and len(props) == len(model)
    fresh = da.PropertyAtlas(FIELDS, layout=layout)
    for name, blank in fresh.get(fresh.add()).items():
        expected = [np.ravel(model[i].get(name, blank)) for i in props.ids]
        assert np.array_equal(props.get(props.ids, name).ravel(), np.ravel(expected))


def test_a_million_instances_have_their_own_colour_and_values():
    props, count = da.PropertyAtlas({"tint": 4, "serial": 1}), 1_100_000
    ids = props.add_many(count, serial=np.arange(count))
    colors = props.colors(ids, alpha=7)
    assert (colors[:, 3] == 7).all() and max(props.size) <= 2048
    assert np.array_equal(props.get(props.decode(colors), "serial"), np.arange(count))


def test_the_widest_instances_still_number_a_million():
    assert da.PropertyAtlas({"wide": 256}).max_instances >= 10**6


def test_keys_keep_their_ids():
    props = da.PropertyAtlas({"a": 1, "self": 1})
    hero = props.add("hero", a=1, self=2)
    assert props.add(key="hero", a=3) == hero == props.id_of("hero")
    assert props.get(hero) == {"a": 3, "self": 2}
    ids = props.add_many(["x", None, "hero", "x", None]).tolist()
    assert ids[0] == ids[3] and ids[2] == hero and len(set(ids)) == len(props) == 4
    props = pickle.loads(pickle.dumps(props))
    props.remove(hero)
    assert props.id_of("hero") is None
    assert props.add("villain") == hero and props.get(hero) == {"a": 0, "self": 0}
    assert props.add("hero") != hero


def test_the_dirty_region_is_tight():
    props = da.PropertyAtlas({"tint": 4, "glow": 1})
    props.add_many(3000)
    assert props.take_dirty() == (0, 0, *props.size) and not props.dirty
    props.set([], glow=1)
    assert props.dirty_region is None
    props.set(1030, glow=1)
    assert props.dirty and props.dirty_region == (12, 1, 2, 1)


def test_the_published_layout():
    props = da.PropertyAtlas({"a": 4, "b": 4, "c": 2}, layout="published")
    assert props.texture.shape == (3, 128, 4) and (props.texture == (1, 0, 1, 1)).all()
    props.add_many(128)
    props.set(5, b=(2, 3, 4, 5))
    assert props.texture.ravel()[4 * (1 * 128 + 5) :][:4].tolist() == [2, 3, 4, 5]
    assert props.colors([5, 127]).tolist() == [[5, 3, 128, 255], [127, 3, 128, 255]]
    assert props.decode(props.colors([5, 127])).tolist() == [5, 127]
    with pytest.raises(ValueError, match="full"):
        props.add()
    props.remove(9)
    assert props.add() == 9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p.add_many(2), "full: it holds 2 instances of at most 3"),
        (lambda p: p.add_many(["x", "y"]), "full"),
        (lambda p: p.add_many("xy"), "a count or several keys"),
        (lambda p: p.add("x", glow=1, tint=(1, 2)), "tint must have shape"),
        (lambda p: p.add(glow=None), "glow must hold numbers"),
        (lambda p: p.set(0, glow=1, tnit=1), "unknown field 'tnit'"),
        (lambda p: p.set([0, 2], glow=1), "id 2 is not in use"),
        (lambda p: p.set([0, -1], glow=1), "id -1 is not in use"),
        (lambda p: p.set([0, 1], glow=[1, 2, 3]), "glow must have shape"),
        (lambda p: p.set([True, False], glow=1), "ids must be integers"),
        (lambda p: p.get(10**12), "not in use"),
        (lambda p: p.remove([1, 0, 1]), "id 1 is given twice"),
        (lambda p: p.remove([0, 2]), "id 2 is not in use"),
        (lambda p: p.colors([0], alpha=0.5), "alpha must hold integers"),
        (lambda p: p.colors([0], alpha=256), "alpha is 256"),
        (lambda p: p.shader(dialect="hlsl"), "unknown dialect"),
        (lambda p: p.effect("}%"), "ends a program"),
        (lambda p: p.additive("glow"), "needs a field of 4 floats"),
    ],
)
def test_a_failed_call_names_the_cause_and_changes_nothing(call, message):
    props = da.PropertyAtlas({"tint": 4, "glow": 1}, max_instances=3)
    props.add_many(["a", "b"], glow=[5, 6])
    props.take_dirty()
    before = pickle.dumps(props)
    with pytest.raises((ValueError, TypeError), match=message):
        call(props)
    assert pickle.dumps(props) == before


@pytest.mark.parametrize("name", ["", "2x", "a b", "a\n", "a;}", "größe", "a__b", "_a", "key", 3])
def test_a_field_name_must_be_an_identifier(name):
    with pytest.raises(ValueError, match="field"):
        da.PropertyAtlas({name: 1})


@pytest.mark.parametrize("fields", [{}, ["a"], {"a": 0}, {"a": 1.5}, {"a": 256, "b": 1}])
def test_bad_fields(fields):
    with pytest.raises((ValueError, TypeError), match="field"):
        da.PropertyAtlas(fields)
