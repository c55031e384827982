"""The texture that all labels in CHAR mode share."""

from collections.abc import Hashable

from .._core import place_in_rows
from .assets import Rect, Texture


class LetterAtlas(Texture):
    """Rows of glyphs with no gap and no second page. When it is full, new glyphs are dropped."""

    def __init__(self) -> None:
        super().__init__(size=(1024, 1024), name="letter atlas")
        self.letters: dict[Hashable, Rect] = {}
        self._cursor = (0, 0, 0)

    def insert(self, key: Hashable, width: int, height: int) -> Rect | None:
        """Return the cell of a glyph, which is made if it is new. None if it is dropped."""
        if key not in self.letters:
            placed, (x, y), self._cursor = place_in_rows(self.width, self._cursor, width, height)
            if placed:
                self.letters[key] = (x, y, width, height)
        return self.letters.get(key)

    def clear(self) -> None:
        self.letters.clear()
        self._cursor = (0, 0, 0)
