"""One lock for each object that threads may share."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Any, Concatenate, ParamSpec, TypeVar

Owner = TypeVar("Owner", bound="Locked")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Locked:
    """Has a `lock`, which a caller may hold to make several calls as one. A copy gets its own."""

    def __init__(self) -> None:
        self.lock = RLock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=RLock())


def locked(
    method: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    @wraps(method)
    def call(self: Owner, /, *args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with self.lock:
            return method(self, *args, **keywords)

    return call
