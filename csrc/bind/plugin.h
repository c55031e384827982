/* A user's strategy as a placer. dynatlas.packing.plugins drives it, and words its faults. */
#ifndef DA_PLUGIN_H
#define DA_PLUGIN_H

#include "bind/bind.h"
#include "place/scored.h"

typedef struct {
    da_scored page;
    da_algorithm algorithm;
    PyObject *driver;   /* borrowed */
    PyObject *function; /* a Python score, or NULL */
    int32_t offered;    /* the rectangle that is being placed */
    long long step;     /* how many were placed before it */
} plugin;

/* Readies a zeroed plugin, and returns 0 or -1. It must be closed either way. */
int plugin_open(plugin *self, PyObject *driver);
void plugin_close(plugin *self);

/* Only a compiled score runs without the interpreter. */
static inline bool plugin_needs_gil(const plugin *self) {
    return self->driver && !self->page.score;
}

/* da_pack, with the plugin as its placer. */
da_status plugin_pack(plugin *self, const da_size *sizes, int32_t count, da_pack_options *options,
                      da_layout *layout);

/* Raises the error for a score that was NaN, which plugin_pack reports as DA_CORRUPT. */
void plugin_raise_nan(plugin *self);

#endif
