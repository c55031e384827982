"""Godot 4: one AtlasTexture resource for each frame, in a folder named after the atlas."""

from pathlib import Path

from ..atlas import Atlas
from .model import APP, Page
from .names import file_names

_SIGNATURE = f"; Written by {APP}\n"
_ESCAPES = {code: f"\\u{code:04x}" for code in range(32)} | {ord('"'): '\\"', ord("\\"): "\\\\"}


def write(atlas: Atlas, pages: list[Page]) -> dict[str, str]:
    folder = _folder(Path(pages[0].descriptor))
    paths = file_names(atlas.frames, ".tres")
    files = {}
    for name, frame in atlas.frames.items():
        x, y, width, height = frame.rect
        if not width or not height:
            raise ValueError(f"frame {name!r} is empty, which Godot takes for the whole page")
        (left, top), (source_width, source_height) = frame.offset, frame.source_size
        # Godot resolves a relative path from the resource, so the files can go anywhere.
        image = "../" * (paths[name].count("/") + 1) + pages[frame.page].image
        files[f"{folder}/{paths[name]}"] = (
            '[gd_resource type="AtlasTexture" load_steps=2 format=3]\n\n'
            f'[ext_resource type="Texture2D" path={_quote(image)} id="1"]\n\n'
            f"[resource]\nresource_name = {_quote(name)}\n"
            'atlas = ExtResource("1")\n'
            f"region = Rect2({x}, {y}, {width}, {height})\n"
            f"margin = Rect2({left}, {top}, {source_width - width}, {source_height - height})\n"
            f"{_SIGNATURE}"
        )
    return files


def earlier_resources(path: Path) -> set[Path]:
    """Those that a save to `path` wrote. Godot drops the signature from one that is edited."""
    files = (file for file in _folder(path).rglob("*.tres") if file.is_file())
    return {file for file in files if file.read_bytes().endswith(_SIGNATURE.encode())}


def _folder(path: Path) -> Path:
    return path.with_suffix(".sprites")


def _quote(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'
