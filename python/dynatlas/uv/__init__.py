"""UV math on whole arrays, and a sampler that filters as a GPU does."""

from .coordinates import Mesh, from_atlas, mesh, nine_slice, quads, to_atlas
from .frames import Frames
from .sampling import draw, mipmaps, sample

__all__ = [
    "Frames",
    "Mesh",
    "draw",
    "from_atlas",
    "mesh",
    "mipmaps",
    "nine_slice",
    "quads",
    "sample",
    "to_atlas",
]
