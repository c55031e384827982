"""Writes sets of files so that a failure leaves the earlier ones whole.

Each page that is saved carries a mark made from its own name and its descriptor's. That tells our
pages from sprites and from other people's files, with no list kept anywhere.
"""

import errno
import os
import stat
from binascii import crc32
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .images import TAIL, Image, encode_image
from .parallel import parallel_map

_SPRITE_MARK = b"dynatlas sprite"


def write_files(files: Mapping[Path, bytes | Image]) -> list[Path]:
    """Write bytes, or images in the format of their extension, and return the paths.

    Nothing is replaced until all are written under temporary names. They are then renamed in
    order, so name descriptors last. A file whose bytes would not change is left alone.
    """
    _replace(_encoded(files, lambda _: b""))
    return list(files)


def write_sprite_files(files: Mapping[Path, Image], overwrite: bool = False) -> list[Path]:
    """Like `write_files`, but replace only what this function wrote, unless told to `overwrite`."""
    for path in () if overwrite else files:
        if path.is_file() and not path.is_symlink() and _SPRITE_MARK not in _tail(path):
            raise FileExistsError(f"{path} exists, and dynatlas did not write it")
    _replace(_encoded(files, lambda _: _SPRITE_MARK))
    return list(files)


def write_atlas_files(
    descriptor: Path, files: Mapping[Path, bytes | Image], earlier: Iterable[Path] = ()
) -> None:
    """Like `write_files`, but mark the images as pages, and remove what the last save left over.

    That is its other pages, and the other files among `earlier`.
    """
    left_over = {*earlier, *pages_of(descriptor)} - files.keys()
    _replace(_encoded(files, lambda path: _mark(path.name, descriptor)))
    if left_over:
        # Where the file system ignores case, an old name may lead to a new file.
        current = {_identity(path) for path in files}
        for path in left_over:
            with suppress(FileNotFoundError):
                if _identity(path) not in current:
                    path.unlink()


def pages_of(descriptor: Path) -> set[Path]:
    """The files on disk that were saved as pages of `descriptor`."""
    stem, pages = descriptor.name.partition(".")[0], set()
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(descriptor.parent):
            if name.startswith(stem) and name.endswith((".png", ".webp")):
                path = descriptor.with_name(name)
                if _mark(name, descriptor) in _tail(path):
                    pages.add(path)
    return pages


def is_page(tail: bytes, name: str) -> bool:
    """Whether the file called `name`, which ends in `tail`, was saved as a page of any atlas."""
    return _mark(name, None) in tail


def _mark(page: str, descriptor: Path | None) -> bytes:
    mark = b"dynatlas page %08x of " % crc32(os.fsencode(page))
    return mark if descriptor is None else mark + b"%08x" % crc32(os.fsencode(descriptor.name))


def _tail(path: Path) -> bytes:
    if not path.is_file() or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL))
        return file.read()


def _identity(path: Path) -> tuple[int, int]:
    status = path.lstat()
    return status.st_dev, status.st_ino


def _encoded(
    files: Mapping[Path, bytes | Image], mark: Callable[[Path], bytes]
) -> dict[Path, bytes]:
    def encode(path: Path) -> bytes:
        if isinstance(content := files[path], bytes):
            return content
        try:
            return encode_image(content, path.suffix[1:].lower(), mark(path))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    return dict(zip(files, parallel_map(encode, list(files)), strict=True))


def _replace(files: Mapping[Path, bytes]) -> None:
    staged: dict[Path, Path] = {}
    token = os.urandom(6).hex()
    try:
        for number, (path, data) in enumerate(files.items()):
            staged[path] = path.with_name(f".dynatlas-{token}-{number}.tmp")
            if not _stage(path, staged[path], data):
                del staged[path]
        try:
            _rename(staged)
        except KeyboardInterrupt:  # New pages under an old descriptor would show wrong sprites.
            _rename({path: file for path, file in staged.items() if file.exists()})
            raise
    except BaseException:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()
        raise


def _stage(path: Path, temporary: Path, data: bytes) -> bool:
    """Write `data` to `temporary`, unless `path` holds it already."""
    try:
        try:
            old = path.stat()
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.write_bytes(data)
            return True
        if stat.S_ISDIR(old.st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if not stat.S_ISREG(old.st_mode):
            raise OSError(errno.EINVAL, "Not a regular file")
        if old.st_size == len(data) and path.read_bytes() == data:
            return False
        temporary.write_bytes(data)
        with suppress(OSError):  # Not every file system has modes.
            temporary.chmod(stat.S_IMODE(old.st_mode))
        return True
    except OSError as error:  # Name the file that the user asked for.
        raise OSError(error.errno, error.strerror, str(path)) from None


def _rename(staged: Mapping[Path, Path]) -> None:
    for path, temporary in staged.items():
        temporary.replace(path)
