"""Every format that can be written, and what each can hold."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..checks import one_of


class Format(NamedTuple):
    """A row of the table. Its module is imported only when a file is written."""

    name: str
    extension: str
    writer: str
    """`module.function` within this package."""
    rotation: int
    """The one clockwise turn that a frame may have: 90, 270, or 0 for none."""
    file_per_page: bool = False
    """Whether each page has a descriptor of its own."""
    premultiplied: bool = True
    """Whether the pages may have premultiplied alpha."""
    tells_alpha: bool = False
    """Whether engines learn from the descriptor that they do."""


# The first row with an extension is that extension's default.
FORMATS = {
    row.name: row
    for row in (
        Format("json-hash", ".json", "json_sheets.write_hash", 90, file_per_page=True),
        Format("json-array", ".json", "json_sheets.write_array", 90, file_per_page=True),
        Format("phaser", ".json", "json_sheets.write_multi", 90),
        Format("plist", ".plist", "plist.write_format3", 90, file_per_page=True, tells_alpha=True),
        Format("plist2", ".plist", "plist.write_format2", 90, file_per_page=True, tells_alpha=True),
        Format("spine", ".atlas", "spine.write_spine", 270, tells_alpha=True),
        Format("spine3", ".atlas", "spine.write_spine3", 270, premultiplied=False),
        Format("spine4", ".atlas", "spine.write_spine4", 270, tells_alpha=True),
        Format("libgdx", ".atlas", "spine.write_libgdx", 270, tells_alpha=True),
        Format("libgdx-new", ".atlas", "spine.write_libgdx_new", 270, tells_alpha=True),
        Format("starling", ".xml", "starling.write", 90, file_per_page=True),
        Format("godot", ".tres", "godot.write", 0),
        Format("css", ".css", "css.write", 0, premultiplied=False),
    )
}
PAGE_FORMATS = ("png", "webp")


def extension_of(path: Path) -> str:
    """In lower case. Unity has Spine's files end in `.atlas.txt`, which counts as `.atlas`."""
    return ".atlas" if path.name.lower().endswith(".atlas.txt") else path.suffix.lower()


def stem_of(path: Path) -> str:
    return Path(path.stem).stem if extension_of(path) != path.suffix.lower() else path.stem


def format_for(path: str | PathLike[str], format: str | None = None) -> Format:
    """Return the format of that name or, without a name, the default for the path's extension."""
    if format is not None:
        return FORMATS[one_of(format, "format", FORMATS)]
    for row in FORMATS.values():
        if row.extension == extension_of(Path(path)):
            return row
    extensions = ", ".join(dict.fromkeys(row.extension for row in FORMATS.values()))
    raise ValueError(f"{path}: end the name with one of {extensions}, or name a format")
