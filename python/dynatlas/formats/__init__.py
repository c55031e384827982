"""Atlases as files: one module per format, its reader beside its writer.

A reader turns bytes into a `model.Descriptor`, which `loading` checks and joins with the pages.
`saving` checks an atlas against the format's row in `table`, and a writer turns it into text.
"""

from .files import atlas_files, find_atlases, is_descriptor
from .loading import Fault, examine, load
from .table import FORMATS, Format, format_for
from .unpacking import unpack

__all__ = [
    "FORMATS",
    "Fault",
    "Format",
    "atlas_files",
    "examine",
    "find_atlases",
    "format_for",
    "is_descriptor",
    "load",
    "unpack",
]
