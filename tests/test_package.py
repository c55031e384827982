"""The public names, which load on first use."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import dynatlas as da


def test_importing_loads_nothing_else():
    code = "import sys, dynatlas; print([m for m in sys.modules if m.startswith('dynatlas.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_type_checkers_see_the_names_that_load():
    source = ast.parse(Path(da.__file__).read_text())
    imports = [each for each in ast.walk(source) if isinstance(each, ast.ImportFrom) and each.level]
    declared = {alias.name: each.module for each in imports for alias in each.names}
    assert sorted(declared) == dir(da)
    for name, module in declared.items():
        value = getattr(da, name)
        home = sys.modules[f"dynatlas.{module or name}"]
        assert value is (getattr(home, name) if module else home)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'pak'"):
        da.pak  # noqa: B018
