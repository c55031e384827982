# Stubs for csrc/bind/allocator.c.
