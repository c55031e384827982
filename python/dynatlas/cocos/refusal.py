"""Why the engine leaves something out of its dynamic atlas."""

from enum import StrEnum


class Refusal(StrEnum):
    """Each member is also a sentence for the user."""

    DISABLED = "the dynamic atlas is disabled"
    FULL = "the last page has missed once, so everything is refused until a reset"
    NO_PAGE = "it does not fit the current page, and max_atlas_count allows no other"
    TALLER_THAN_PAGE = "its texture is taller than texture_size - 4, which also spoils pages"
    PACKED_ALREADY = "the frame is packed already"
    NOT_PACKABLE = "the frame is not packable"
    TOO_LARGE = "a side of its texture is above max_frame_size"
    COMPRESSED = "its texture is compressed"
    NOT_PLAIN = "its texture is not a plain 2D image"
    EMPTY = "its texture is empty"
    SAMPLER = "its texture's min, mag and mip filters are not linear, linear and none"
    TILED = "tiled sprites do not ask to be packed"
    SKELETON = "skeletal animation does not ask to be packed"
    UNCACHED_LABEL = "a label with cache mode NONE keeps a texture of its own"
    CHAR_LABEL = "a label with cache mode CHAR draws from the letter atlas"
