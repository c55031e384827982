"""The most that a descriptor may ask of a reader."""

MAX_BYTES = 128 * 2**20
MAX_DEPTH = 64
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
MAX_STRETCH = 8
"""The largest factor between the real and the declared size of an .atlas page."""
