"""Builds the C extensions. Everything else is declared in pyproject.toml."""

import sys
from pathlib import Path

import numpy
from setuptools import Extension, setup

WINDOWS = sys.platform == "win32"
# Fused multiply-adds round differently from x86, and layouts must match on every machine.
FLAGS = ["-std=c11", "-O3", "-ffp-contract=off", "-fvisibility=hidden", "-pthread"]
PNG_SOURCES = ["csrc/bind/png.c", "csrc/pixel/png.c"]


def files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("csrc").glob(pattern))


def extension(name: str, sources: list[str], optional: bool = False) -> Extension:
    return Extension(
        name,
        sources,
        depends=files("**/*.h"),
        include_dirs=["csrc", numpy.get_include()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        extra_compile_args=["/std:c11", "/O2"] if WINDOWS else FLAGS,
        extra_link_args=[] if WINDOWS else ["-pthread"],
        py_limited_api=True,
        optional=optional,
    )


setup(
    ext_modules=[
        extension("dynatlas._core", [file for file in files("**/*.c") if file not in PNG_SOURCES]),
        # Without stb_image.h this one fails to compile, and Pillow reads PNG instead.
        extension("dynatlas._png", [*PNG_SOURCES, "csrc/base/memory.c"], optional=True),
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
