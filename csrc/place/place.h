/* One page, one rectangle at a time. Every placement algorithm sits behind this interface, and
 * offline packing, the allocator, the Cocos model and the lab all go through it.
 *
 *     da_placer *page = da_placer_new(da_find_algorithm("maxrects-bl"), 2048, 2048);
 *     da_rect where;
 *     if (da_place(page, 64, 32, false, &where) == DA_FULL) ...
 *     da_placer_free(page); */
#ifndef DA_PLACE_H
#define DA_PLACE_H

#include "base/base.h"

typedef struct da_algorithm da_algorithm;

/* The first member of each algorithm's own state. */
typedef struct {
    const da_algorithm *algorithm;
    int32_t width, height;
    /* A promise from the caller: no later rectangle is narrower or lower than this, however it is
     * turned. An algorithm may then forget smaller gaps. It is 1 by 1 after a clear. */
    da_size smallest;
} da_placer;

struct da_algorithm {
    const char *name;
    size_t state_size; /* of the struct that starts with da_placer; it starts out zeroed */
    int rule;          /* tells apart algorithms that share their functions */
    bool from_top;     /* it fills a page from the top, however tall the page is */
    /* Empties the page, which may have a new width and height. */
    da_status (*clear)(da_placer *placer);
    /* Chooses a place and takes it. DA_FULL if there is none. `out` is h by w if turned. */
    da_status (*place)(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out);
    /* Frees what the state points to. May be NULL. */
    void (*destroy)(da_placer *placer);
};

extern const da_algorithm da_maxrects_bl, da_maxrects_bssf, da_maxrects_blsf, da_maxrects_baf,
    da_maxrects_cp, da_skyline, da_guillotine, da_shelf, da_cocos_rows;

/* All algorithms, ending in NULL. */
extern const da_algorithm *const da_algorithms[];

/* NULL if no algorithm has that name. */
const da_algorithm *da_find_algorithm(const char *name);

/* An empty page with sides of 1 to DA_MAX_SIDE, or NULL if memory runs out. */
da_placer *da_placer_new(const da_algorithm *algorithm, int32_t width, int32_t height);
da_status da_placer_clear(da_placer *placer, int32_t width, int32_t height);
void da_placer_free(da_placer *placer);

static inline da_status da_place(da_placer *placer, int32_t w, int32_t h, bool may_rotate,
                                 da_rect *out) {
    return placer->algorithm->place(placer, w, h, may_rotate, out);
}

/* Takes a given place on a MaxRects page. It may overlap what is taken already. */
da_status da_maxrects_occupy(da_placer *placer, da_rect rect);

/* The state of da_cocos_rows, which the Cocos model shows and stores. */
typedef struct {
    da_placer base;
    int32_t x, y, next_y;
} da_rows;

#endif
