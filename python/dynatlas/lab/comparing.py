"""`compare`: runs strategies over data sets, arrival orders and seeds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..atlas import Atlas
from ..checks import one_of, whole_number
from ..packing import ORDERS, STRATEGIES, AnyStrategy, Layout
from ..packing.strategy import Order, Strategy, as_strategy, name_of
from .comparison import Comparison
from .sources import Rectangles, Source, load_rectangles
from .trials import Trial, run

if TYPE_CHECKING:
    from concurrent.futures import Executor

DataSet: TypeAlias = Source | Callable[..., Source]
Strategies: TypeAlias = AnyStrategy | Iterable[AnyStrategy] | Mapping[str, AnyStrategy]

ARRIVALS = ("default", "shuffled", *ORDERS)


def compare(
    sizes: DataSet | Mapping[str, DataSet] | Iterable[DataSet],
    strategies: Strategies = STRATEGIES,
    *,
    orders: Order | Iterable[Order] = "default",
    seeds: int | Iterable[int] | None = None,
    executor: "Executor | None" = None,
    trim: bool = True,
    extrude: int = 1,
    **options: Any,
) -> Comparison:
    """Pack each data set with each strategy, validate every layout, and rank the strategies.

    sizes: a data set, a list of them, or `{name: data set}`. A data set is anything that
        `load_sizes` takes, or a function of `seed` that returns that.
    strategies: one or a list, or `{name: strategy}`. By default, all the built-in ones.
    orders: how the rectangles arrive: "default" (as in `pack`), "shuffled", or any of `pack`'s
        orders. "auto", and a strategy with an order of its own, sort them regardless.
    seeds: a list or a count, with one run for each. A seed goes to data sets that are functions,
        and shuffles the rectangles before any sort. The order "input" is never shuffled.
    executor: any `concurrent.futures` executor, for the runs.
    trim, extrude: as in `build`, for data sets of sprites.
    options: for `pack`, such as `page`, `padding` and `rotate`.

    Raises PackError, naming the data set, if a strategy fails or a rectangle does not fit.
    """
    for single, plural in (("strategy", "strategies"), ("order", "orders"), ("seed", "seeds")):
        if single in options:
            raise TypeError(f"compare takes {plural}, not {single}")
    field = [as_strategy(each, name) for name, each in _named(strategies, "strategies").items()]
    if executor is not None:
        from .shipping import shippable

        field = [shippable(strategy, executor) for strategy in field]
    arrivals = _named(orders, "orders")
    for order in arrivals.values():
        if not callable(order):
            one_of(order, "order", ARRIVALS)
    seed_list = _seeds(seeds)
    # Every run reads the options, and the first would use up an iterator.
    options = {k: list(v) if isinstance(v, Iterator) else v for k, v in options.items()}
    trials = [
        Trial(name, each, arrival, order, seed, strategy, options)
        for name, source in _data_sets(sizes).items()
        for seed, each in zip(seed_list, _generate(source, seed_list, trim, extrude), strict=True)
        for arrival, order in arrivals.items()
        for strategy in field
    ]
    if executor is None:
        return Comparison([run(trial) for trial in trials])
    futures = [executor.submit(run, trial) for trial in trials]
    try:
        return Comparison([future.result() for future in futures])
    except BaseException:
        for future in futures:
            future.cancel()
        raise


def _named(given: Any, what: str) -> dict[str, Any]:
    """Each under its own name. Two lambdas, say, become "<lambda>" and "<lambda> 2"."""
    if isinstance(given, Mapping):
        named = {str(name): each for name, each in given.items()}
    else:
        named = {}
        for each in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
            stem = name = each.name if isinstance(each, Strategy) else name_of(each)
            copies = 1
            while name in named:
                copies += 1
                name = f"{stem} {copies}"
            named[name] = each
    if not named:
        raise ValueError(f"{what} is empty")
    return named


def _data_sets(given: Any) -> dict[str, Any]:
    if callable(given) or (isinstance(given, Mapping) and all(map(_is_data_set, given.values()))):
        return _named(given, "sizes")
    if isinstance(given, str | PathLike):
        return {fspath(given): given}
    if isinstance(given, list | tuple) and given and _is_data_set(given[0]):
        return {
            fspath(each) if isinstance(each, str | PathLike) else f"set {number}": each
            for number, each in enumerate(given)
        }
    return {"sizes": given}


def _is_data_set(item: Any) -> bool:
    """As opposed to one size or one image."""
    if isinstance(item, str | PathLike | Atlas | Layout | Mapping | Rectangles | Iterator):
        return True
    if isinstance(item, list | tuple):
        return not item or isinstance(item[0], Iterable)
    if hasattr(item, "getbands") or getattr(item, "dtype", None) == np.uint8:
        return bool(np.shape(item)[1:] == (2,))
    return callable(item) or np.ndim(item) == 2


def _generate(source: Any, seeds: list[int | None], trim: bool, extrude: int) -> list[Rectangles]:
    if callable(source):
        return [load_rectangles(source(seed=seed or 0), trim, extrude) for seed in seeds]
    return [load_rectangles(source, trim, extrude)] * len(seeds)


def _seeds(seeds: int | Iterable[int] | None) -> list[int | None]:
    if seeds is None:
        return [None]
    if not isinstance(seeds, Iterable):
        seeds = range(whole_number(seeds, "seeds", 1, 1_000_000))
    checked: list[int | None] = [whole_number(seed, "each of seeds", 0, 2**64) for seed in seeds]
    if not checked:
        raise ValueError("seeds is empty")
    return checked
