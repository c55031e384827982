"""One run of a comparison: a strategy on a set of sizes, timed and validated."""

from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..packing import PackError, pack, validate
from ..packing import arguments as check
from ..packing.strategy import Order, Strategy
from .comparison import Row
from .sources import Rectangles

BRIEF = 0.02
"""Seconds under which one timing is too noisy, so the run takes the best of up to three."""


class Trial(NamedTuple):
    """All that a worker needs for one run."""

    dataset: str
    rectangles: Rectangles
    arrival: str
    order: Order
    seed: int | None
    strategy: Strategy
    options: dict[str, Any]


def run(trial: Trial) -> Row:
    sizes, names, ring = trial.rectangles
    options: dict[str, Any] = {"names": names} | trial.options
    if trial.order == "shuffled" or (trial.seed is not None and trial.order != "input"):
        sizes, options = _shuffled(sizes, options, trial.seed or 0)
    if trial.order != "default" and trial.strategy.order is None and trial.strategy.rule != "auto":
        options["order"] = "input" if trial.order == "shuffled" else trial.order
    times: list[float] = []
    try:
        while len(times) < 3 and sum(times) < BRIEF:
            start = perf_counter()
            layout = pack(sizes, strategy=trial.strategy, **options)
            times.append(perf_counter() - start)
        validate(layout, sizes, rotate=True if options.get("fixed") else options.get("rotate", 0))
    except PackError as error:
        seed = "" if trial.seed is None else f", seed {trial.seed}"
        error.args = (f"{trial.dataset}{seed}: {error}",)
        raise
    covered = int((sizes - 2 * ring).prod(axis=1, dtype=np.int64).sum())
    return {
        "dataset": trial.dataset,
        "order": trial.arrival,
        "strategy": trial.strategy.name,
        "seed": trial.seed,
        "pages": len(layout.page_sizes),
        "area": layout.area,
        "occupancy": covered / layout.area if layout.area else 0.0,
        "gap": layout.area / layout.lower_bound - 1 if layout.area else 0.0,
        "seconds": min(times),
    }


def _shuffled(
    sizes: NDArray[np.int32], options: dict[str, Any], seed: int
) -> tuple[NDArray[np.int32], dict[str, Any]]:
    """The same job in another order. Errors still name the rectangles as they were given."""
    count = len(sizes)
    old = np.random.default_rng(seed).permutation(count)
    new = np.argsort(old)
    names = options.get("names")
    moved: dict[str, Any] = {"names": [i if names is None else names[i] for i in old.tolist()]}
    if (flags := check.rotation_flags(options.get("rotate", False), count)) is not None:
        moved["rotate"] = flags[old]
    if (groups := options.get("groups")) is not None:
        moved["groups"] = {k: new[each] for k, each in check.named_groups(groups, count).items()}
    if fixed := options.get("fixed"):
        keys = new[check.indices(fixed, "the keys of fixed", count)].tolist()
        moved["fixed"] = dict(zip(keys, fixed.values(), strict=True))
    if (drawn := options.get("draw_orders")) is not None:
        moved["draw_orders"] = [new[check.indices(each, "draw_orders", count)] for each in drawn]
    return sizes[old], options | moved
