"""Sprite sizes of real games, icons and a font.

They were measured from Debian 12's packages, after trimming clear borders. Sprites over 512 texels
a side are left out. No artwork is included.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..checks import one_of

SUPERTUX = "SuperTux, by the SuperTux Devel Team (https://www.supertux.org/)"
PINGUS = "Pingus, by Ingo Ruhnke and others (http://pingus.seul.org/)"
CREDITS = {
    "dejavu-glyphs": "Latin, Greek and Cyrillic glyphs at seven sizes of DejaVu Sans, by Stepan "
    "Roh and others, after Bitstream Vera (https://dejavu-fonts.github.io/)",
    "freeciv": "Sprites of Freeciv, by the Freeciv project (https://www.freeciv.org/)",
    "pingus": f"Sprites of {PINGUS}",
    "pingus-40": f"A random sample of the sprites of {PINGUS}",
    "supertux-150": f"A random sample of the sprites of {SUPERTUX}",
    "supertux-all": f"Sprites of {SUPERTUX}",
    "supertux-creatures": f"The creatures of {SUPERTUX}",
    "supertux-objects": f"The objects of {SUPERTUX}",
    "tango": "Icons of the Tango Icon Library, by its artists (http://tango.freedesktop.org/)",
}


def names() -> list[str]:
    """The names of the real size sets."""
    return list(CREDITS)


def credit(name: str) -> str:
    """What a real set was measured from, and who made that."""
    return CREDITS[one_of(name, "data set", CREDITS)]


def load(name: str) -> NDArray[np.int32]:
    """The (n, 2) trimmed sprite sizes of one real set."""
    file = Path(__file__).with_name("sizes") / f"{one_of(name, 'data set', CREDITS)}.txt"
    with file.open(encoding="utf-8") as lines:
        return np.loadtxt(lines, np.int32)
