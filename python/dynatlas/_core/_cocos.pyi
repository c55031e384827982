# Stubs for csrc/bind/cocos.c.
def place_in_rows(
    side: int, cursor: tuple[int, int, int], w: int, h: int, /
) -> tuple[bool, tuple[int, int], tuple[int, int, int]]: ...
