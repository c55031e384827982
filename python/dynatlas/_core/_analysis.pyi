# Stubs for csrc/bind/analysis.c.
