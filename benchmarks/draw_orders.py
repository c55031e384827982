"""Draw calls of real levels, screen by screen, with and without page assignment."""

from time import perf_counter

import dynatlas as da
from screens import pingus, supertux
from timing import duration, print_table


def calls(layout, screens):
    return sum(da.draw_calls(screen, atlas=layout, buffer_size=None).count for screen in screens)


def compare(name, sizes, screens, side):
    """The last cell is for screens that the packer did not see: it gets every second one."""
    blind = da.pack(sizes, (side, side))
    start = perf_counter()
    layout = da.pack(sizes, (side, side), draw_orders=screens)
    seconds = perf_counter() - start
    partial = da.pack(sizes, (side, side), draw_orders=screens[::2])
    for each in (blind, layout, partial):
        da.validate(each, sizes)
    before, after = calls(blind, screens), calls(layout, screens)
    return (
        f"{name}: {len(sizes)} images, {len(screens):,} screens",
        side,
        f"{len(blind.page_sizes)} → {len(layout.page_sizes)}",
        f"{before:,} → {after:,}",
        f"{before / after:.1f}x",
        f"{layout.area / blind.area - 1:+.1%}",
        duration(seconds),
        f"{calls(blind, screens[1::2]) / calls(partial, screens[1::2]):.1f}x",
    )


def main():
    games = {"Pingus": pingus(longest=1024), "SuperTux tiles": supertux(longest=1024)}
    print_table(
        ["Art", "Page", "Pages", "Draw calls", "Fewer", "Area", "Time", "Fewer on unseen screens"],
        (compare(name, *game, side) for name, game in games.items() for side in (2048, 1024)),
    )


if __name__ == "__main__":
    main()
