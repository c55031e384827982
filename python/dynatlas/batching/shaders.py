"""Generates shaders. A technique is written once, and framed for OpenGL or for Cocos Creator."""

from pathlib import Path
from string import Template
from textwrap import indent
from typing import NamedTuple

from ..checks import one_of
from .fields import FieldLayout

_HEADERS = {"330": "#version 330 core", "300 es": "#version 300 es\nprecision highp float;"}
_TYPES = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}


class Shader(NamedTuple):
    """GLSL sources.

    Attributes: `a_position` (vec3), `a_texCoord` (vec2), `a_color` (vec4, from 0 to 1).
    Uniforms: `transform` (mat4), `spriteTexture` and, if there are properties, `propertyTexture`.
    """

    vertex: str
    fragment: str


class Program(NamedTuple):
    """A technique: `vertex` defines `vec3 place()`, and `fragment` defines `vec4 shade()`."""

    vertex: str
    fragment: str
    properties: FieldLayout | None = None
    stage: str = "fragment"
    """The one that reads the properties."""


def template(name: str, **values: object) -> str:
    text = (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8")
    return Template(text).substitute(values)


def accessors(layout: FieldLayout, cocos: bool) -> str:
    """The property texture, and a function that reads each field."""
    parts = [
        template("lookup.cocos.glsl" if cocos else "lookup.gl.glsl"),
        template(
            "layout.published.glsl" if layout.published else "layout.grid.glsl",
            columns=layout.columns,
            texels=layout.texels,
        ),
    ]
    for name, (start, width) in layout.fields.items():
        texel, first = divmod(start, 4)
        if width <= 4:
            head = f"{_TYPES[width]} property_{name}(vec4 color)"
            value = f"propertyTexel(color, {texel}.0).{'xyzw'[first : first + width]}"
        else:
            head = f"vec4 property_{name}(vec4 color, int group)"
            value = f"propertyTexel(color, {texel}.0 + float(group))"
        parts.append(f"{head} {{\n  return {value};\n}}\n")
    return "\n".join(parts)


def property_program(layout: FieldLayout, code: str) -> Program:
    if not isinstance(code, str):
        raise TypeError(f"code must be GLSL statements in a string, not {code!r}")
    fragment = template("properties.frag.glsl", code=indent(code, "  "))
    return Program(template("properties.vert.glsl"), fragment, layout)


def _stages(program: Program, cocos: bool) -> dict[str, str]:
    stages = {"vertex": program.vertex, "fragment": program.fragment}
    if program.properties:
        stages[program.stage] = f"{accessors(program.properties, cocos)}\n{stages[program.stage]}"
    return stages


def shader(program: Program, dialect: str) -> Shader:
    header = _HEADERS[one_of(dialect, "dialect", _HEADERS)]
    stages = _stages(program, cocos=False)
    return Shader(
        template("frame.vert.glsl", header=header, **stages),
        template("frame.frag.glsl", header=header, **stages),
    )


def effect(program: Program) -> str:
    if "}%" in program.fragment:
        raise ValueError("code cannot hold '}%', which ends a program in an effect file")
    stages = {name: indent(text, "  ") for name, text in _stages(program, cocos=True).items()}
    properties = indent(template("properties.effect"), " " * 6) if program.properties else ""
    return template("frame.effect", properties=properties, **stages)
