"""Callbacks that hear how much of some work is done, from 0 to 1."""

from collections.abc import Callable

Progress = Callable[[float], object]


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The callback for a step that takes the whole from `start` to `end`."""
    if progress is None:
        return None
    if not callable(progress):
        raise TypeError(f"progress must be a function, not {progress!r:.60}")
    return lambda share: progress(start + (end - start) * share)
