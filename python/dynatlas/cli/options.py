"""Kinds of value that several commands take."""

import re
from argparse import ArgumentTypeError


def page_size(text: str) -> tuple[int, int | None]:
    """`1024x512` is a page, `1024` a square one and `1024x` a strip."""
    if not (sides := re.fullmatch(r"(\d+)(?:[xX](\d*))?", text)):
        raise ArgumentTypeError(f"expected a size such as 1024x512 or 1024, not {text!r}")
    width, height = sides.groups(sides[1])
    return int(width), int(height) if height else None
