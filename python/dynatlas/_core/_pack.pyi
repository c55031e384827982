# Stubs for csrc/bind/pack.c.
