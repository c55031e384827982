"""etagere and guillotiere, built with cargo for this machine, with the methods of da.Allocator."""

import ctypes
import os
import subprocess
from ctypes import c_int32, c_int64, c_size_t, c_void_p
from functools import cache
from pathlib import Path

import numpy as np

CRATE = Path(__file__).with_name("allocators")
SIGNATURES = {
    "new": (c_void_p, [c_int32, c_int32]),
    "drop": (None, [c_void_p]),
    "allocate": (c_int64, [c_void_p, c_int32, c_int32]),
    "free": (None, [c_void_p, c_int64]),
    "replay": (None, [c_void_p, c_void_p, c_size_t, c_void_p]),
}


@cache
def library():
    environment = os.environ | {"RUSTFLAGS": "-C target-cpu=native"}
    command = ["cargo", "build", "--release", "--locked", "--quiet", "--target-dir", "target"]
    subprocess.run(command, cwd=CRATE, env=environment, check=True)
    built = (CRATE / "target/release").glob("*peer_allocators.*")
    return ctypes.CDLL(
        next(str(path) for path in built if path.suffix in (".so", ".dylib", ".dll"))
    )


class RustAllocator:
    def __init__(self, size, peer):
        for name, (result, arguments) in SIGNATURES.items():
            function = getattr(library(), f"{peer}_{name}")
            function.restype, function.argtypes = result, arguments
            setattr(self, f"_{name}", function)
        self._page = self._new(*size)

    def allocate(self, width, height):
        slot = self._allocate(self._page, width, height)
        return None if slot < 0 else slot

    def free(self, slot):
        self._free(self._page, slot)

    def replay(self, operations):
        ids = np.empty(len(operations), np.int64)
        self._replay(self._page, operations.ctypes.data, len(operations), ids.ctypes.data)
        return ids

    def __del__(self):
        if hasattr(self, "_page"):
            self._drop(self._page)
