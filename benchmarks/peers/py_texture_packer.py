"""Usage: python py_texture_packer.py FOLDER OUTPUT_FOLDER"""

import sys

from PyTexturePacker import Packer

folder, output = sys.argv[1:]
packer = Packer.create(
    max_width=2048,
    max_height=2048,
    enable_rotated=False,
    border_padding=0,
    shape_padding=0,
    trim_mode=1,
    extrude=1,
    atlas_format="json",
)
packer.pack(folder, "atlas%d", output)
