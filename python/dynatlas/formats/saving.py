"""Checks an atlas against a format, names its files and writes them."""

from importlib import import_module
from math import isfinite
from os import PathLike
from pathlib import Path

from ..atlas import Atlas, Frame
from ..images import Image
from ..output import write_atlas_files
from .files import page_file, read_descriptors
from .model import Page, as_scale, check_numbers
from .table import PAGE_FORMATS, Format, format_for, stem_of
from .turning import turned


def save(
    atlas: Atlas, path: str | PathLike[str], format: str | None, page_format: str
) -> list[Path]:
    """See `Atlas.save`."""
    path = Path(path)
    row = format_for(path, format)
    if page_format not in PAGE_FORMATS:
        raise ValueError(f"page_format must be 'png' or 'webp', not {page_format!r}")
    if path.suffix[1:].lower() in PAGE_FORMATS:
        raise ValueError(f"{path}: name the descriptor, such as {path.stem}{row.extension}")
    module, function = row.writer.split(".")
    write = getattr(import_module(f"{__package__}.{module}"), function)
    try:
        _check(atlas, row)
        atlas = turned(atlas, row.rotation)
        pages = _pages(atlas, path, row, page_format)
        texts = {path.parent / name: _encode(text) for name, text in write(atlas, pages).items()}
    except ValueError as error:
        raise ValueError(f"{path}: cannot be written as {row.name}: {error}") from None
    images = {
        path.parent / page.image: image for page, image in zip(pages, atlas.pages, strict=True)
    }
    # The first descriptor is replaced last, once everything that it names is in place.
    files: dict[Path, bytes | Image] = {**images, **dict(reversed(texts.items()))}
    write_atlas_files(path, files)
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
    check_numbers(frame)
    if fault := frame.misplacement():
        raise ValueError(fault[1])
    if frame.pivot is not None and not all(map(isfinite, frame.pivot)):
        raise ValueError(f"its pivot is {frame.pivot}")


def _encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:  # From a file name in another encoding than the system's.
        near = text[max(error.start - 30, 0) : error.end + 30]
        raise ValueError(f"a name is not valid Unicode, in {near!r}") from None


def _pages(atlas: Atlas, path: Path, row: Format, page_format: str) -> list[Page]:
    frames: list[dict[str, Frame]] = [{} for _ in atlas.pages]
    for name, frame in atlas.frames.items():
        frames[frame.page][name] = frame
    extension = path.name[len(stem_of(path)) :]

    def named(stem: str) -> list[Page]:
        stems = [stem, *(f"{stem}-{number}" for number in range(1, len(frames)))]
        return [
            Page(
                stem + extension if number and row.file_per_page else path.name,
                f"{stem}.{page_format}",
                (image.shape[1], image.shape[0]),
                frames[number],
            )
            for number, (stem, image) in enumerate(zip(stems, atlas.pages, strict=True))
        ]

    pages = named(stem_of(path))
    wanted = {path.parent / name for page in pages for name in (page.descriptor, page.image)}
    taken = {file for file in wanted - {path} if file.exists()}
    # ui.png may be a sprite or the page of ui.plist. The page of ui.json is then ui.json.png.
    return pages if _belong_to(path, taken) else named(path.name)


def _belong_to(path: Path, files: set[Path]) -> bool:
    """Whether all those files are part of the atlas that saving to `path` replaces."""
    if not files:
        return True
    try:
        descriptors = read_descriptors(path)
    except (ValueError, OSError):
        return False
    for file, descriptor in descriptors.items():
        if file == path or path.name in descriptor.related:
            files = files - {file, *(page_file(file, sheet) for sheet in descriptor.sheets)}
    return not files
