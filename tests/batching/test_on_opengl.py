"""Proofs on a real driver. Every picture comes from one draw call."""

import re

import numpy as np
import pytest
import yaml

import dynatlas as da
import opengl
from dynatlas.batching import PublishedAvatars, RoundAvatars

DIALECTS = ["330", "300 es", "cocos"]
TURNING = {"rotate": True, "strategy": "maxrects-bssf"}
WHITE = np.full((1, 1, 4), 255, np.uint8)


def shader_of(maker, dialect, *code):
    if dialect == "cocos":
        return opengl.programs_of(maker.effect(*code))
    return maker.shader(*code, dialect=dialect)


def squares(count, side, across):
    """A mesh of squares in rows."""
    cells = np.arange(count)
    frames = da.uv.Frames([(0, 0, 1, 1)] * count, (1, 1))
    return da.uv.mesh(frames, np.c_[cells % across, cells // across] * side, scale=side)


def mixed_sprites(count):
    """Noise in many shapes; some have holes, soft texels and clear margins."""
    rng, sprites = np.random.default_rng(5), {}
    for i in range(count):
        image = rng.integers(0, 256, (*rng.integers(6, 60, 2), 4), np.uint8)
        image[..., 3] = 255 if i % 2 else image[..., 3] * (rng.random(image.shape[:2]) < 0.8)
        margins = rng.integers(0, 9, (2, 2)) * (i % 3 == 0)
        sprites[str(i)] = np.pad(image, [*margins, (0, 0)])
    return sprites


@pytest.fixture(scope="module")
def portraits():
    atlas = da.build(mixed_sprites(200), **TURNING)
    frames = atlas.frames.values()
    assert len(atlas.pages) == 1 and any(f.rotated and f.trimmed for f in frames)
    return atlas


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("technique", "opacity"),
    [
        (RoundAvatars, 1),
        (RoundAvatars, 0.4),
        (lambda frames: RoundAvatars(frames, feather=0), 1),
        (PublishedAvatars, 1),
        (PublishedAvatars, 0.99),
        (lambda frames: PublishedAvatars(frames, packed=False), 1),
    ],
)
def test_200_round_avatars_equal_the_cpu_renderer(portraits, technique, opacity, dialect):
    avatars, page, side = technique(portraits.frames), portraits.pages[0], 37
    mesh = squares(200, side, 20)
    mesh.vertices[:, 2:] = avatars.uvs.reshape(-1, 2)
    properties = avatars.properties.texture if isinstance(avatars, RoundAvatars) else None
    shader, colors = shader_of(avatars, dialect), avatars.colors * (1, 1, 1, opacity)
    picture = opengl.draw(shader, (20 * side, 10 * side), mesh, page, colors, avatars.z, properties)
    drawn = picture.reshape(10, side, 20, side, 4).swapaxes(1, 2).reshape(200, side, side, 4)
    expected = np.array([avatars.render(i, page, side, opacity) for i in range(200)])
    assert expected[..., 3].mean() > 40 * opacity
    assert abs(np.rint(drawn * 255) - expected).max() <= 2


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("layout", "instances", "count"),
    [("grid", 10_000, 10_000), ("grid", 1_100_000, 10_000), ("published", 128, 128)],
)
def test_each_sprite_shows_its_own_properties(layout, instances, count, dialect):
    rng = np.random.default_rng(1)
    props = da.PropertyAtlas({"glow": 1, "in": 2, "matrix": 6}, layout=layout)
    ids = rng.choice(props.add_many(instances), count, replace=False)
    values = {name: rng.random((count, width), np.float32) for name, width in props.fields.items()}
    props.set(ids, **values)
    code = (
        "color = vec4(property_in(v_color), property_matrix(v_color, 1).y, property_glow(v_color));"
    )
    alpha = rng.integers(1, 256, count)
    shader, colors = shader_of(props, dialect, code), props.colors(ids, alpha)
    mesh = squares(count, 3, 100)
    picture = opengl.draw(shader, (300, 300), mesh, WHITE, colors, 0, props.texture)
    drawn = picture.reshape(100, 3, 100, 3, 4).swapaxes(1, 2).reshape(-1, 9, 4)[:count]
    assert (drawn[..., :3] == np.c_[values["in"], values["matrix"][:, 5]][:, None]).all()
    assert np.allclose(drawn[..., 3], values["glow"] * alpha[:, None] / 255, atol=1e-6)


def test_a_shader_written_for_the_published_layout_reads_it():
    props = da.PropertyAtlas({"first": 4, "second": 4}, layout="published")
    values = np.random.default_rng(2).random((128, 4), np.float32)
    colors = props.colors(props.add_many(128, second=values))
    code = """vec3 b = round(v_color.rgb * 255.0);
        color = texture(propertyTexture, vec2((b.r + 0.5) / b.b, 1.5 / b.g));"""
    mesh = squares(128, 1, 128)
    picture = opengl.draw(props.shader(code), (128, 1), mesh, WHITE, colors, 0, props.texture)
    assert np.allclose(picture[0], values, atol=1e-6)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_additive_sample_effect(dialect):
    props = da.PropertyAtlas({"tint": 4}, layout="published")
    colors = props.colors(props.add(tint=(0.5, 0.25, 0, 0.5)), alpha=51)
    shader, texel = shader_of(props, dialect, props.additive()), np.uint8([[(51, 102, 153, 204)]])
    picture = opengl.draw(shader, (1, 1), squares(1, 1, 1), texel, colors, 0, props.texture)
    assert np.allclose(picture, (0.7, 0.65, 0.6, 0.8 * 0.5 * 0.2), atol=1e-3)


def test_an_effect_declares_what_its_programs_use(portraits):
    makers = da.PropertyAtlas({"a": 1}), RoundAvatars([]), PublishedAvatars(portraits.frames)
    for effect in (maker.effect() for maker in makers):
        head = yaml.safe_load(re.search(r"CCEffect %\{(.*?)\}%", effect, re.S)[1])
        (only,) = head["techniques"][0]["passes"]
        assert [only["vert"], only["frag"]] == [
            f"{name}:{entry}"
            for name, entry in re.findall(r"CCProgram (\S+).*?vec4 (vert|frag)\(", effect, re.S)
        ]
        uniforms = set(re.findall(r"(?:sampler2D|vec2) (property\w+);", effect))
        assert set(only.get("properties", ())) == uniforms


def worst_seam(prepare=da.bleed, **options):
    """The most, of 255, by which sprites from an atlas differ on screen from sprites alone."""
    sprites = mixed_sprites(40)
    atlas = da.build(sprites, **options)
    shader, rng, worst = da.PropertyAtlas({"unused": 1}).shader(), np.random.default_rng(3), 0
    for name, image in sprites.items():
        frame = atlas.frames[name]
        # On the rasterizer's grid of 1/256 pixel, so that it moves neither quad's corners.
        pose = {
            "positions": rng.integers(256, 512, 2) / 256,
            "scale": rng.integers(60, 330, 2) / 128,
        }
        whole = da.uv.Frames([(0, 0, *frame.source_size)], frame.source_size)
        meshes = da.uv.mesh(whole, **pose), da.uv.mesh(frame, fringe=0.5, **pose)
        # The driver filters bytes with 8-bit weights, whose rounding would hide a faint seam.
        alone, packed = (
            opengl.draw(shader, (200, 200), mesh, pixels / np.float32(255))
            for mesh, pixels in zip(meshes, (prepare(image), atlas.pages[0]), strict=True)
        )
        assert alone[..., 3].any()
        seen = [np.dstack([p[..., :3] * p[..., 3:], p[..., 3]]) for p in (alone, packed)]
        worst = max(worst, abs(seen[0] - seen[1]).max() * 255)
    return worst


def test_a_sprite_from_a_default_atlas_equals_the_sprite_alone():
    # An atlas recolours clear texels by default, so the sprite alone gets the same treatment.
    assert worst_seam() <= 0.1
    assert worst_seam(**TURNING) <= 0.1
    assert worst_seam(prepare=np.asarray, alpha="keep") <= 0.1


def test_without_extrusion_there_are_seams():
    assert worst_seam(extrude=0) > 50


def test_the_cpu_sampler_equals_the_driver_with_mipmaps():
    image = np.random.default_rng(4).integers(0, 256, (32, 64, 4), np.uint8)
    texture = opengl.upload(image)
    texture.build_mipmaps()
    for level, ours in enumerate(da.uv.mipmaps(image)):
        theirs = np.frombuffer(texture.read(level), np.uint8).reshape(ours.shape)
        assert abs(theirs - ours.astype(int)).max() <= level
    frames = da.uv.Frames([(-3, 2, 70, 33)], (64, 32))
    mesh = da.uv.mesh(frames, scale=(91 / 70, 50 / 33))
    picture = opengl.draw(da.PropertyAtlas({"unused": 1}).shader(), (91, 50), mesh, image)
    assert abs(picture * 255 - da.uv.draw(image, mesh.vertices[:, 2:], (91, 50))).max() <= 2


def test_a_dynamic_atlas_stays_equal_through_its_dirty_rectangles():
    rng, sprites = np.random.default_rng(6), list(mixed_sprites(150).values())
    live, textures = da.DynamicAtlas((200, 160), max_pages=3), []
    uploaded = whole = moves = evictions = 0
    for frame in range(120):
        live.next_frame()
        for key in rng.integers(0, len(sprites), 3).tolist():
            if key in live:
                live.remove(key)
            else:
                evictions += len(live.add(key, sprites[key]).evicted)
        if frame % 10 == 9:
            moves += len(live.compact(4000 if frame % 20 == 9 else None))
        pages = live.pages
        textures = textures[: len(pages)]
        textures += [opengl.upload(np.zeros_like(page)) for page in pages[len(textures) :]]
        for page, texture, dirty in zip(pages, textures, live.take_dirty(), strict=True):
            for x, y, w, h in dirty.tolist():
                texture.write(page[y : y + h, x : x + w].tobytes(), viewport=(x, y, w, h))
                uploaded += w * h
            assert np.array_equal(opengl.download(texture), page)
            whole += page.size // 4
    assert moves and evictions and len(textures) == 3 and uploaded < whole / 4
