"""Descriptors on disk: which files are one, what each says, and which other files it names."""

import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from os import PathLike
from os.path import isfile, realpath
from pathlib import Path, PureWindowsPath

from ..images import IMAGE_SUFFIXES
from .limits import MAX_BYTES
from .model import APP, Descriptor, Sheet
from .table import extension_of

_READERS = {".json": "json_sheets", ".plist": "plist", ".xml": "starling", ".atlas": "spine"}
_OPENINGS = {
    ".json": rb'\A\W*\{\s*"',
    ".plist": rb"\Abplist|<plist\b",
    ".xml": rb"<TextureAtlas\b",
    ".atlas": rb"[\r\n]size: *\d+, *\d+",
}
# What the start of a descriptor has, and that of a game's other JSON or XML has not.
_SIGNS = {
    ".json": rb'"frame"\s*:\s*\{|"frames"\s*:\s*[\[{]\s*[\]}]\s*,\s*"meta"|"format"\s*:\s*"RGBA',
    ".plist": rb"textureRect|sourceSize|originalWidth|realTextureFileName",
    ".xml": rb"<TextureAtlas\b",
    ".atlas": rb"\S",
}

MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)
"""What a reader raises on meeting something that its format does not allow."""


def explain(error: Exception) -> str:
    """Put one of the `MALFORMED` errors in a user's words."""
    if isinstance(error, KeyError):
        return f"{error} is missing"
    if isinstance(error, ValueError):
        return str(error)
    return f"a value has the wrong type ({error})"


def read_descriptor(path: Path) -> Descriptor:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ValueError(f"{path}: expected a descriptor file, not a folder or a device")
    if status.st_size > MAX_BYTES:
        raise ValueError(f"{path}: it is larger than the limit of {MAX_BYTES >> 20} MiB")
    data = path.read_bytes()
    reader = import_module(f"{__package__}.{_READERS[_kind(path, data)]}")
    try:
        descriptor: Descriptor = reader.read(data)
    except MALFORMED as error:
        raise ValueError(f"{path}: {explain(error)}") from None
    return descriptor


def _kind(path: Path, data: bytes) -> str:
    """The usual extension of a file's format. The file itself may have any."""
    for extension, opening in _OPENINGS.items():
        if re.search(opening, data[:1024]):
            return extension
    if (extension := extension_of(path)) not in _READERS:
        raise ValueError(f"{path}: not a descriptor that can be read ({', '.join(_READERS)})")
    return extension


def linked_file(path: Path, name: str) -> Path:
    """The file that the descriptor at `path` calls `name`."""
    if "\0" in name:
        raise ValueError(f"{path}: {name!r} is not a file name")
    link = PureWindowsPath(name)
    # Exporters leave backslashes and absolute paths of the artist's machine.
    return path.parent / (link.name if link.root else link.as_posix())


def page_file(path: Path, sheet: Sheet) -> Path:
    return linked_file(path, sheet.image) if sheet.image else path.with_suffix(".png")


def read_descriptors(path: Path) -> dict[Path, Descriptor]:
    """The descriptor at `path`, then those of the atlas' other pages."""
    descriptors = {path: read_descriptor(path)}
    seen = {realpath(path)}
    for name in descriptors[path].related:
        if (key := realpath(sibling := linked_file(path, name))) not in seen:
            if not isfile(sibling):  # noqa: PTH113 (no error for a name that is too long)
                raise FileNotFoundError(f"{path}: its related descriptor {sibling} is missing")
            seen.add(key)
            descriptors[sibling] = read_descriptor(sibling)
    return descriptors


def is_descriptor(path: str | PathLike[str]) -> bool:
    """Whether a file looks like a descriptor that `load` reads, judging by its first 64 KiB."""
    path = Path(path)
    if (extension := extension_of(path)) not in _SIGNS or not path.is_file():
        return False
    with path.open("rb") as file:
        return re.search(_SIGNS[extension], file.read(65536)) is not None


def atlas_files(path: str | PathLike[str]) -> list[Path]:
    """Return the descriptors of an atlas, then its page files, whether those exist or not."""
    descriptors = read_descriptors(Path(path))
    pages = [page_file(file, sheet) for file, one in descriptors.items() for sheet in one.sheets]
    return [*descriptors, *dict.fromkeys(pages)]


def says_ours(descriptor: Path) -> bool:
    """Whether a descriptor names dynatlas as its writer. An .atlas file has no place for that."""
    return APP.encode() in descriptor.read_bytes()


def holds_sprites(path: str | PathLike[str]) -> bool:
    """Whether `build` takes this path: a folder, an image or a descriptor."""
    path = Path(path)
    return path.is_dir() or path.name.lower().endswith(IMAGE_SUFFIXES) or is_descriptor(path)


def spare(source: str | PathLike[str], target: str | PathLike[str]) -> None:
    """Raise if writing `target` would replace `source`, or a file of the atlas that it describes.

    A picture of ui.json is easily called ui.png, which is the atlas' own page.
    """
    if Path(target).exists():
        files = [Path(source)]
        with suppress(ValueError, OSError):
            files = atlas_files(source)
        if realpath(target) in map(realpath, files):
            raise FileExistsError(f"{target} is part of {Path(source).name}; name another file")


def find_atlases(paths: Iterable[str | PathLike[str]]) -> list[Path]:
    """Pick the descriptors among `paths`: one for each atlas, however many it has."""
    found, covered = [], set()
    # A first page has the shortest name, or ties with the pages that sort after it.
    for path in sorted(filter(is_descriptor, map(Path, paths)), key=lambda p: (len(p.name), p)):
        if path not in covered:
            found.append(path)
            try:
                covered |= {path, *(linked_file(path, n) for n in read_descriptor(path).related)}
            except ValueError:
                continue  # Loading it will say what is wrong.
    return sorted(found)
