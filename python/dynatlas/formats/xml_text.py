"""Reading XML within the limits, and putting users' text into it."""

import re
from collections.abc import Callable
from xml.parsers import expat

from .limits import MAX_DEPTH, TOO_DEEP

_SPECIAL = re.compile('[&<>"\0-\x1f\ufffe\uffff]')
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_REFERENCES |= {space: f"&#{ord(space)};" for space in "\t\n\r"}


def scan(data: bytes, visit: Callable[[str, dict[str, str]], object]) -> None:
    """Call `visit` with the tag and the attributes of each element."""
    open_tags: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_tags) == MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        open_tags.append(tag)
        visit(tag, attributes)

    def doctype(_name: str, _system: str | None, _public: str | None, declares: bool) -> None:
        if declares:
            raise ValueError("its DOCTYPE declares entities or defaults, which are not expanded")

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = doctype
    parser.StartElementHandler = start
    parser.EndElementHandler = open_tags.remove  # Only their number matters.
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise ValueError(f"malformed XML: {error}") from None


def escape(text: str) -> str:
    """Make `text` read back unchanged from an element or from a value in double quotes."""
    if not _SPECIAL.search(text):
        return text
    try:
        return _SPECIAL.sub(lambda match: _REFERENCES[match[0]], text)
    except KeyError as error:
        raise ValueError(f"the name {text!r} has {error}, which XML cannot hold") from None
