"""Lets a result draw itself, without loading the drawing code until then."""


class Drawable:
    """Shows as a picture in Jupyter, and can be saved as one."""

    __slots__ = ()
