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

    /* The rest are NULL in an algorithm that cannot do them. */

    /* Whether `size` would find a place as it lies. */
    bool (*has_room)(da_placer *placer, da_size size);
    /* Takes a given place. It may overlap what is taken already. On failure nothing changes. */
    da_status (*occupy)(da_placer *placer, da_rect rect);
    /* Gives back a place that was taken, and merges it with the free space around it. `smallest`
     * must never have been raised. On failure nothing changes. */
    da_status (*release)(da_placer *placer, da_rect rect);
    /* Enlarges the page to the right and downward. On failure it may have grown in width alone. */
    da_status (*grow)(da_placer *placer, int32_t width, int32_t height);
    /* Returns how many free rectangles there are, and writes them to `out` unless it is NULL. */
    size_t (*free_rects)(const da_placer *placer, da_rect *out);
};

extern const da_algorithm da_maxrects_bl, da_maxrects_bssf, da_maxrects_blsf, da_maxrects_baf,
    da_maxrects_cp, da_skyline, da_guillotine, da_shelf, da_cocos_rows;

/* For pages on which rectangles come and go: the densest, and the fastest. Both can release and
 * grow. They are no use to offline packing, so they are not in the list below. */
extern const da_algorithm da_maxrects_recent, da_loose_shelf;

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

static inline da_status da_occupy(da_placer *placer, da_rect rect) {
    return placer->algorithm->occupy(placer, rect);
}

static inline da_status da_release(da_placer *placer, da_rect rect) {
    return placer->algorithm->release(placer, rect);
}

/* Finds the topmost place, then the leftmost, on a da_maxrects_recent page. It takes nothing. */
bool da_find_topmost(da_placer *placer, da_size size, da_rect *out);

/* The state of da_cocos_rows, which the Cocos model shows and stores. */
typedef struct {
    da_placer base;
    int32_t x, y, next_y;
} da_rows;

#endif
