/* The page sizes worth aiming for: allowed, cheaper than the best so far, and not ruled out. */
#ifndef DA_TARGETS_H
#define DA_TARGETS_H

#include "pack/search/search.h"

typedef struct {
    const da_job *job;
    int64_t area;  /* of the items */
    da_size least; /* no page that holds them is narrower or lower */
    /* Pushed up and left, a layout is as wide as some of its items together. Each bit says whether
     * that can be. */
    uint64_t *widths, *heights;
} da_targets;

da_status da_find_targets(da_targets *targets, const da_job *job, const da_item *items,
                          int32_t count);
void da_free_targets(da_targets *targets);

/* The largest page about `width` wide that costs less than `bar`. Its height is 0 if it cannot
 * hold the items. */
da_size da_target_at(const da_targets *targets, int32_t width, da_cost bar);
/* The same for the nearest width that has one. If none has, no page can cost less than `bar`.
 * Takes its work off `credit`. */
da_size da_target_near(const da_targets *targets, int32_t width, da_cost bar, int64_t *credit);

#endif
