"""Builds the C extension. Everything else is declared in pyproject.toml."""

import sys
from pathlib import Path

import numpy
from setuptools import Extension, setup

# Fused multiply-adds round differently from x86, and layouts must match on every machine.
FLAGS = ["-std=c11", "-O3", "-ffp-contract=off", "-fvisibility=hidden"]
if sys.platform == "win32":
    FLAGS = ["/std:c11", "/O2"]


def files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("csrc").glob(pattern))


setup(
    ext_modules=[
        Extension(
            "dynatlas._core",
            files("**/*.c"),
            depends=files("**/*.h"),
            include_dirs=["csrc", numpy.get_include()],
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            extra_compile_args=FLAGS,
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
