"""Executes the notebooks and stores their outputs: `python notebooks/run.py [NOTEBOOK...]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).parent.glob("*.ipynb"))


def execute(path: Path) -> nbformat.NotebookNode:
    """Run a notebook in an empty folder. The result says nothing of where or when that was."""
    notebook = nbformat.read(path, as_version=4)
    kept = {name: notebook.metadata[name] for name in ("kernelspec", "language_info")}
    with TemporaryDirectory() as folder:
        client = NotebookClient(notebook, timeout=300, record_timing=False, coalesce_streams=True)
        client.execute(cwd=folder)
    notebook.metadata = nbformat.from_dict(kept)
    for cell in notebook.cells:
        # A warning would carry a path of this machine.
        for output in cell.get("outputs", ()):
            if output.get("name") == "stderr":
                raise RuntimeError(f"{path.name} wrote to stderr: {output.text}")
    return notebook


def main() -> None:
    for path in [Path(name) for name in sys.argv[1:]] or NOTEBOOKS:
        start = perf_counter()
        nbformat.write(execute(path), path)
        print(f"{path.name}: {perf_counter() - start:.1f} s, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
