/* One lane of a climb. It keeps the start of a layout and rebuilds its end with the beam, under
 * weights that are shaken each time. Nearly all waste arises in the last rows, so short ends are
 * tried most. To tighten a page it aims at a smaller one, and climbs until nothing is left out. */
#ifndef DA_CLIMBER_H
#define DA_CLIMBER_H

#include "pack/search/beam/beam.h"
#include "pack/search/targets.h"

/* How far a lane has come. */
typedef struct {
    da_size extent; /* of its best complete layout */
    bool finished;  /* nothing can be better */
    da_size target; /* the page of its attempt */
    int32_t placed;
    int64_t left; /* the area that the attempt leaves out */
    float stride; /* the share of the remaining waste that a new target cuts off */
    int32_t tries;
} da_progress;

struct da_climber {
    da_progress now;
    da_item *best, *attempt, *trial; /* in one block */
    size_t capacity;
    da_beam beam;
    da_random random;
    int64_t credit; /* the work that it may still do */
    da_status status;
};

typedef struct {
    da_searcher *searcher;
    int32_t count;
    int64_t area;
    const da_targets *targets; /* NULL to fill a page of a given size */
    int64_t try_work;
} da_climb;

/* Lays the attempt's items out greedily, on as little of a page of `size` as it can. */
da_status da_first_attempt(const da_climb *self, da_climber *lane, da_size size);

/* Starts an attempt at a smaller page, from as much of the best layout as lies within it. */
void da_aim(const da_climb *self, da_climber *lane);

/* Has lane `index` of the da_climb `context` try until it has finished or its credit is spent. */
void da_run_climber(void *context, int index);

#endif
