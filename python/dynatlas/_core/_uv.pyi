# Stubs for csrc/bind/uv.c.
