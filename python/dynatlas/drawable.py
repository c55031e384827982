"""Lets a result draw itself, without loading the drawing code until then."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .analysis.pictures import Picture


class Drawable:
    """Shows as a picture in Jupyter, and can be saved as one."""

    __slots__ = ()

    def picture(self, width: int = 800) -> "Picture":
        """Draw the pages, about `width` pixels across. `.save(path)` writes the picture."""
        from .analysis.drawing import draw

        return draw(self, width)

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()
