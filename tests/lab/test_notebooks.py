"""The notebooks run, and what is stored with them is fit to publish."""

import re
import runpy
from pathlib import Path

import nbformat
import pytest

RUNNER = runpy.run_path(str(Path(__file__).parents[2] / "notebooks" / "run.py"))
each_notebook = pytest.mark.parametrize("path", RUNNER["NOTEBOOKS"], ids=lambda path: path.stem)


def check(notebook):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert sum("image/png" in output.get("data", ()) for output in outputs) >= 3
    conclusion = outputs[-1].data["text/markdown"]
    assert re.search(r"\*\*\d", conclusion)
    assert not re.search(r"\b(nan|inf)\b", conclusion)
    for output in outputs:
        text = output.get("text") or output.data["text/plain"]
        assert not re.search(r"(^|[\s'\"(])(/|[A-Z]:\\)\w|at 0x", text)
    assert len(nbformat.writes(notebook)) < 1_000_000


def test_all_six_are_found():
    assert len(RUNNER["NOTEBOOKS"]) == 6


@each_notebook
def test_it_is_stored_with_its_outputs(path):
    check(nbformat.read(path, as_version=4))


@each_notebook
def test_it_runs(path):
    check(RUNNER["execute"](path))
