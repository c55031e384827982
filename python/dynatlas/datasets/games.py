"""Seeded stand-ins for what a game does with its sprites."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..checks import whole_number
from .generators import random_for, sample


def play(
    frames: int,
    source: str | ArrayLike,
    visible: int = 100,
    turnover: int = 4,
    *,
    release: bool = True,
    seed: int = 0,
) -> list[tuple[Any, ...]]:
    """Events for `simulate`: a long play, with sizes drawn from `source` as in `sample`.

    In each frame `turnover` new sprites come into view. Random others then leave it, until at most
    `visible` remain, which are all drawn. Those that leave stay loaded unless `release`.
    """
    frames = whole_number(frames, "frames", 0)
    turnover = whole_number(turnover, "turnover", 1)
    visible = whole_number(visible, "visible", turnover)
    random, sizes = random_for(seed), sample(frames * turnover, source, seed=seed).tolist()
    events: list[tuple[Any, ...]] = []
    in_view: list[str] = []
    for first in range(0, len(sizes), turnover):
        while len(in_view) + turnover > visible:
            leaving = in_view.pop(int(random.integers(len(in_view))))
            events += [("remove", leaving)] * release
        events += [("use", name) for name in in_view]
        for number in range(first, first + turnover):
            in_view.append(f"#{number}")
            events.append(("add", in_view[-1], tuple(sizes[number])))
        events.append(("frame",))
    return events


def screens(
    count: int, sprites: int, draws: int = 200, *, common: float = 0.1, seed: int = 0
) -> list[NDArray[np.int64]]:
    """The draw orders of `count` screens, as indices below `sprites`.

    Each screen has sprites of its own. A share `common` of the sprites, and of the draws, belongs
    to all screens, as a game's buttons do.
    """
    count = whole_number(count, "count", 1)
    sprites = whole_number(sprites, "sprites", count)
    draws = whole_number(draws, "draws", 0)
    if not 0 <= common <= 1:
        raise ValueError(f"common must be from 0 to 1, not {common!r}")
    random = random_for(seed)
    shuffled = random.permutation(sprites)
    shared, own = np.split(shuffled, [min(round(common * sprites), sprites - count)])
    orders = [random.choice(part, draws) for part in np.array_split(own, count)]
    for order in orders if len(shared) else ():
        chosen = random.random(draws) < common
        order[chosen] = random.choice(shared, chosen.sum())
    return orders
