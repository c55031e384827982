# Stubs for the extension module, one file for each file in csrc/bind/.
# ruff: noqa: F403
from ._allocator import *
from ._analysis import *
from ._batch import *
from ._cocos import *
from ._dynamic_atlas import *
from ._pack import *
from ._pixel import *
from ._steps import *
from ._uv import *

MAX_SIDE: int

def vectors() -> str: ...
def set_vectors(on: bool, /) -> None: ...
