# Stubs for csrc/bind/pixel.c.
