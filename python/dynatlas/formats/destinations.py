"""Names the files of a save, so that it replaces its own earlier files and nobody else's."""

import re
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path

from ..output import pages_of
from .files import page_file, read_descriptor, read_descriptors, says_ours
from .table import Format, stem_of


def refuse_others(path: Path) -> None:
    """Raise if `path` is something else that is easily given the same name."""
    if not path.is_file():
        return
    if numbered := re.fullmatch(r"(.+)-[0-9]+", stem_of(path)):
        for name in numbered[1] + _extension(path), numbered[1]:
            if _links(first := path.parent / name, path) and _links(path, first):
                raise FileExistsError(f"{path} is a page of {first}; choose another name")
    with path.open("rb") as file:
        if re.match(rb'\W*\{\s*"skeleton"\s*:', file.read(256)):
            raise FileExistsError(f"{path} is a Spine skeleton; choose another name")


def _links(descriptor: Path, other: Path) -> bool:
    with suppress(ValueError, OSError):
        return other.name in read_descriptor(descriptor).related
    return False


def written_before(path: Path, row: Format) -> set[Path]:
    """The files that an earlier save to `path` provably wrote."""
    files = pages_of(path)
    # By name too, since an optimizer strips the marks from pages.
    numbered = (path.with_name(f"{stem_of(path)}-{n}{_extension(path)}") for n in count(1))
    siblings = {page.with_suffix(_extension(path)) for page in files}
    for sibling in siblings.union(takewhile(Path.is_file, numbered)) - {path}:
        if _links(sibling, path) and says_ours(sibling):
            files.add(sibling)
    if row.name == "godot":
        from .godot import earlier_resources

        files |= earlier_resources(path)
    return files


def page_names(
    path: Path, row: Format, page_format: str, pages: int, earlier: set[Path]
) -> list[tuple[str, str]]:
    """The names of each page's descriptor and image."""
    # ui.png may be a sprite, or the page of ui.plist. The page of ui.json is then ui.json.png.
    for first in stem_of(path), path.name:
        names = [(path.name, f"{first}.{page_format}")]
        for stem in (f"{first}-{number}" for number in range(1, pages)):
            descriptor = stem + _extension(path) if row.file_per_page else path.name
            names.append((descriptor, f"{stem}.{page_format}"))
        wanted = {path.parent / name for pair in names for name in pair}
        taken = {file for file in wanted - earlier - {path} if file.exists()}
        if not taken or not (taken := taken - _named_by(path)):
            return names
    raise FileExistsError(f"{min(taken)} is no page of {path}; move it, or choose another name")


def _named_by(path: Path) -> set[Path]:
    """The files of the atlas now at `path`, whichever tool wrote it."""
    files = set()
    with suppress(ValueError, OSError):
        for file, descriptor in read_descriptors(path).items():
            if file == path or path.name in descriptor.related:
                files |= {file, *(page_file(file, sheet) for sheet in descriptor.sheets)}
    return files


def _extension(path: Path) -> str:
    return path.name[len(stem_of(path)) :]
