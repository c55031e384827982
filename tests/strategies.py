"""Strategies for the lab's tests. They live in a module so that worker processes can load them."""


def bottom_left(free, w, h):
    return (free[:, 1] + h) * 65536 + free[:, 0]


def tightest(free, w, h):
    return free[:, 2] * free[:, 3]


def widest_first(widths, heights):
    return -widths, -heights


def broken(free, w, h):
    return 1 / 0


class Rows:
    def __init__(self, width, height):
        self.width, self.height = width, height
        self.x = self.y = self.bottom = 0

    def place(self, w, h):
        x, y = (self.x, self.y) if self.x + w <= self.width else (0, self.bottom)
        if w > self.width or y + h > self.height:
            return None
        self.x, self.y, self.bottom = x + w, y, max(self.bottom, y + h)
        return x, y

    def occupy(self, x, y, w, h):
        self.x, self.y = 0, max(self.bottom, y + h)
        self.bottom = self.y
