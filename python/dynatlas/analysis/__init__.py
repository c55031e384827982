"""Where the space of an atlas goes, what is wrong with it, and what a repack would save.

`subject` gives every kind of input one shape. `survey` counts its texels, `findings` looks for
faults and `repack` packs it again. A `Report` holds the results, which `table`, `drawing` and
`html` present.
"""

from .findings import Finding
from .repack import Repack
from .report import Report, analyze
from .usage import Usage

__all__ = ["Finding", "Repack", "Report", "Usage", "analyze"]
