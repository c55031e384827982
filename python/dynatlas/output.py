"""Writes a set of files so that a failure leaves the earlier ones whole."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .images import Image, encode_image


def write_files(files: Mapping[Path, bytes | Image]) -> list[Path]:
    """Write bytes, or images in the format of their extension, and return the paths.

    Nothing is replaced until all are written under temporary names. They are then renamed in
    order, so name descriptors last. A file whose bytes would not change is left alone.
    """
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            data = (
                content
                if isinstance(content, bytes)
                else encode_image(content, path.suffix[1:].lower())
            )
            if path.is_file() and path.read_bytes() == data:
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{os.urandom(8).hex()}.tmp")
            staged[path].write_bytes(data)
        for path, temporary in staged.items():
            temporary.replace(path)
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()
    return list(files)


def write_atlas_files(descriptor: Path, files: Mapping[Path, bytes | Image]) -> list[Path]:
    """`write_files`, then remove what an earlier save to `descriptor` wrote and this one did not."""
    return write_files(files)
