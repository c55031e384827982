"""Draws sprites on a real OpenGL driver, without a window."""

import re
from functools import cache

import moderngl
import numpy as np

# What the Cocos editor would supply round the programs of an effect.
ENGINE_PARTS = {
    "#include <builtin/uniforms/cc-global>": "uniform mat4 transform;",
    "cc_matViewProj": "transform",
    "#pragma builtin(local)": "",
    "layout(set = 2, binding = 12) ": "",
    "cc_spriteTexture": "spriteTexture",
}


@cache
def context():
    return moderngl.create_standalone_context(backend="egl", require=330)


def programs_of(effect):
    """The two programs of a Cocos effect, as GLSL ES 3.00."""
    for name, stand_in in ENGINE_PARTS.items():
        effect = effect.replace(name, stand_in)
    effect = re.sub(r"uniform \w+ \{\s*(.*;)\s*\};", r"uniform \1", effect)
    vertex, fragment = re.findall(r"CCProgram \S+ %\{(.*?)\}%", effect, re.S)
    return (
        f"#version 300 es{vertex}void main() {{ gl_Position = vert(); }}",
        f"#version 300 es{fragment}out vec4 result; void main() {{ result = frag(); }}",
    )


def upload(array, nearest=False):
    """A clamped texture of an RGBA array, uint8 or float32."""
    kind = "f4" if array.dtype == np.float32 else "f1"
    texture = context().texture(array.shape[1::-1], 4, array.tobytes(), dtype=kind)
    texture.repeat_x = texture.repeat_y = False
    if nearest:
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
    return texture


def download(texture):
    dtype = np.float32 if texture.dtype == "f4" else np.uint8
    return np.frombuffer(texture.read(), dtype).reshape(texture.height, texture.width, 4)


@cache
def compiled(shader):
    return context().program(vertex_shader=shader[0], fragment_shader=shader[1])


def draw(shader, size, mesh, sprites, colors=(255,) * 4, z=0, properties=None):
    """The float picture, top row first, that ONE draw call makes of a mesh. Nothing is blended."""
    gl, program = context(), compiled(shader)
    count = len(mesh.vertices) // 4
    attributes = {
        "a_position": np.c_[mesh.vertices[:, :2], np.broadcast_to(z, count).repeat(4)],
        "a_texCoord": mesh.vertices[:, 2:],
        "a_color": np.broadcast_to(colors, (count, 4)).repeat(4, axis=0) / 255,
    }
    used = {name: rows for name, rows in attributes.items() if name in program}
    buffers = [gl.buffer(rows.astype("f4").tobytes()) for rows in used.values()]
    layout = [(b, f"{used[name].shape[1]}f", name) for b, name in zip(buffers, used, strict=True)]
    indices = gl.buffer(mesh.indices)
    geometry = gl.vertex_array(program, layout, indices)

    transform = np.diag([2 / size[0], 2 / size[1], 1, 1])
    transform[3, :2] = -1
    uniforms = {"transform": tuple(transform.ravel()), "spriteTexture": 0, "propertyTexture": 1}
    textures = [upload(sprites)]
    if properties is not None:
        textures.append(upload(properties, nearest=True))
        uniforms["propertySize"] = properties.shape[1::-1]
    for name in uniforms.keys() & set(program):
        program[name] = uniforms[name]
    target = gl.texture(size, 4, dtype="f4")
    frame = gl.framebuffer([target])
    for unit, texture in enumerate(textures):
        texture.use(unit)
    frame.use()
    frame.clear()
    geometry.render(moderngl.TRIANGLES)
    picture = download(target)
    for each in (geometry, indices, frame, target, *buffers, *textures):
        each.release()
    return picture
