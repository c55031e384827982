"""Checks an atlas against a format and writes its files."""

from importlib import import_module
from math import isfinite
from os import PathLike
from pathlib import Path

from ..atlas import Atlas, Frame
from ..checks import one_of
from ..images import Image
from ..output import write_atlas_files
from .destinations import page_names, refuse_others, written_before
from .model import Page, as_scale, check
from .names import refuse_escapes
from .table import PAGE_FORMATS, Format, format_for
from .turning import turned


def save(
    atlas: Atlas, path: str | PathLike[str], format: str | None, page_format: str
) -> list[Path]:
    """See `Atlas.save`."""
    path = Path(path)
    row = format_for(path, format)
    one_of(page_format, "page_format", PAGE_FORMATS)
    if path.suffix[1:].lower() in PAGE_FORMATS:
        raise ValueError(f"{path}: name the descriptor, such as {path.stem}{row.extension}")
    if path.is_dir():
        raise IsADirectoryError(
            f"{path} is a folder; name the descriptor, such as ui{row.extension}"
        )
    module, function = row.writer.split(".")
    write = getattr(import_module(f"{__package__}.{module}"), function)
    refuse_others(path)
    earlier = written_before(path, row)
    try:
        _check(atlas, row)
        atlas = turned(atlas, row.rotation)
        pages = _pages(atlas, page_names(path, row, page_format, len(atlas.pages), earlier))
        texts = {path.parent / name: _encode(text) for name, text in write(atlas, pages).items()}
    except ValueError as error:
        raise ValueError(f"{path}: cannot be written as {row.name}: {error}") from None
    images = {
        path.parent / page.image: image for page, image in zip(pages, atlas.pages, strict=True)
    }
    # The first descriptor is replaced last, once everything that it names is in place.
    files: dict[Path, bytes | Image] = {**images, **dict(reversed(texts.items()))}
    refuse_escapes(path.parent, files)
    write_atlas_files(path, files, earlier)
    return [*texts, *images]


def _check(atlas: Atlas, row: Format) -> None:
    if not atlas.pages:
        raise ValueError("the atlas has no pages")
    if atlas.premultiplied and not row.premultiplied:
        raise ValueError("the format cannot hold premultiplied alpha")
    as_scale(atlas.scale)
    sizes = {number: page.shape[1::-1] for number, page in enumerate(atlas.pages)}
    for name, frame in atlas.frames.items():
        try:
            _check_frame(frame, sizes.get(frame.page))
        except ValueError as error:
            raise ValueError(f"frame {name!r}: {error}") from None
    for animation, names in atlas.animations.items():
        for name in names:
            if name not in atlas.frames:
                raise ValueError(f"animation {animation!r} lists {name!r}, which is not a frame")


def _check_frame(frame: Frame, page_size: tuple[int, ...] | None) -> None:
    if page_size != frame.page_size:
        raise ValueError(f"there is no page {frame.page} of size {frame.page_size}")
    if fault := check(frame):
        raise ValueError(fault[1])
    if frame.mesh is not None:
        raise ValueError("it was packed as a polygon, so repack the atlas as rectangles")
    if frame.pivot is not None and not all(map(isfinite, frame.pivot)):
        raise ValueError(f"its pivot is {frame.pivot}")


def _encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:  # From a file name in another encoding than the system's.
        near = text[max(error.start - 30, 0) : error.end + 30]
        raise ValueError(f"a name is not valid Unicode, in {near!r}") from None


def _pages(atlas: Atlas, names: list[tuple[str, str]]) -> list[Page]:
    pages = [
        Page(descriptor, image, (page.shape[1], page.shape[0]), {})
        for (descriptor, image), page in zip(names, atlas.pages, strict=True)
    ]
    for name, frame in atlas.frames.items():
        pages[frame.page].frames[name] = frame
    return pages
