"""Runs work that releases the GIL on all cores."""

import os
from collections.abc import Callable, Sequence
from threading import Thread
from typing import Any, TypeVar

from .progress import Progress

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

Item = TypeVar("Item")
Result = TypeVar("Result")


def parallel_map(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int = CORES,
    progress: Progress | None = None,
) -> list[Result]:
    """Return `work(item)` for each item, or raise the error of the first item that fails.

    The calling thread takes its share and reports the progress, so Ctrl-C waits for one item at
    most. An executor would cost more for each item than a small sprite does.
    """
    results: list[Any] = [None] * len(items)
    errors: dict[int, BaseException] = {}
    waiting = list(reversed(range(len(items))))

    def drain(progress: Progress | None = None) -> None:
        while True:
            try:
                position = waiting.pop()
            except IndexError:
                return
            try:
                results[position] = work(items[position])
            except Exception as error:
                errors[position] = error
                waiting.clear()
                return
            if progress is not None:
                progress((position + 1) / len(items))

    helpers = [Thread(target=drain) for _ in range(min(threads, len(items)) - 1)]
    try:
        for helper in helpers:
            helper.start()
        drain(progress)
    finally:
        waiting.clear()
        for helper in filter(Thread.is_alive, helpers):
            helper.join()
    if errors:
        raise errors[min(errors)]
    if progress is not None:
        progress(1.0)
    return results
