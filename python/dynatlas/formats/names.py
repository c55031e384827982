"""Turns frame names, which may be any text, into distinct names of files or classes."""

import re
import unicodedata
from collections.abc import Iterable
from os.path import realpath
from pathlib import Path

from ..animations import without_image_suffix

MAX_PART_BYTES = 200
MAX_PATH_BYTES = 600
MAX_FOLDERS = 32

_FORBIDDEN = re.compile(r'[\0-\x1f\x7f<>:"|?*]|[. ](?=[. ]*\Z)')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|\Z)", re.IGNORECASE)


def file_names(names: Iterable[str], suffix: str, reserved: Iterable[str] = ()) -> dict[str, str]:
    """A relative path for each name, ending in `suffix`, that any file system keeps apart.

    No path leaves its folder or is one of `reserved`. A name that is already such a path stays.
    """
    wishes = {name: _safe_path(name, suffix) for name in names}
    taken = {_key(path) for path in reserved}
    for path in wishes.values():
        while path := path.rpartition("/")[0]:
            taken.add(_key(path))
    paths = {}
    copies: dict[str, int] = {}
    for name in sorted(wishes, key=lambda name: name not in (wishes[name], _stem(wishes[name]))):
        path = wish = wishes[name]
        while _key(path) in taken:
            copies[_key(wish)] = copy = copies.get(_key(wish), 1) + 1
            path = f"{_stem(wish)}~{copy}{suffix}"
        taken.add(_key(path))
        paths[name] = path
    return {name: paths[name] for name in wishes}


def refuse_escapes(folder: Path, files: Iterable[Path]) -> None:
    """Raise if a link that is already within `folder` would lead one of `files` out of it."""
    for parent in {file.parent for file in files} - {folder}:
        if not Path(realpath(parent)).is_relative_to(realpath(folder)):
            raise ValueError(f"{parent} is a link that leads out of {folder}")


def _safe_path(name: str, suffix: str) -> str:
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")] or ["_"]
    if parts[-1].lower().endswith(suffix):
        suffix, parts[-1] = parts[-1][-len(suffix) :], parts[-1][: -len(suffix)]
    else:
        parts[-1] = without_image_suffix(parts[-1])
    path = "/".join(map(_safe_part, parts))
    if len(parts) > MAX_FOLDERS or len(path.encode()) > MAX_PATH_BYTES:
        path = _safe_part(parts[-1])
    return path + suffix


def _safe_part(part: str) -> str:
    """One that Windows takes too. ".." becomes "__"."""
    part = part.encode(errors="replace")[:MAX_PART_BYTES].decode(errors="ignore")
    part = _FORBIDDEN.sub("_", part)
    return f"_{part}" if not part or _DEVICE.match(part) else part


def _stem(path: str) -> str:
    return path.rpartition(".")[0]


def _key(path: str) -> str:
    """macOS and Windows take names that differ in case or composition for one file."""
    return unicodedata.normalize("NFD", path).casefold()
