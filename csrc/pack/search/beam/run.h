/* One run of the beam, as beam.c sets it up for steps.h. */
#ifndef DA_BEAM_RUN_H
#define DA_BEAM_RUN_H

#include "pack/search/beam/beam.h"

enum {
    DA_COLUMNS = 16,      /* shapes are scored in this many columns, whatever the vector width */
    DA_LOW_HEIGHTS = 128, /* heights below this are tracked one by one */
    /* A score is a priority, plus up to four bonuses, less up to two slivers. It stays within 1 to
     * INT16_MAX, as priorities start from the base. */
    DA_MOST_SLIVER = 4000,
    DA_BASE_PRIORITY = 2 * DA_MOST_SLIVER + 1,
    DA_MOST_PRIORITY = 12000,
    DA_MOST_BONUS = 3000,
    DA_CHOICES = 2, /* of each layout that compete for the next step */
};

/* A partial layout. Three 16-bit arrays follow it: how many are left of each shape, then the
 * skyline's levels and left edges. Step 0 and the steps past the last stand for the page's sides.
 */
typedef struct {
    int64_t points;
    int32_t unplaced, open;    /* the area of the items left, and of the page above the skyline */
    int32_t last_move;         /* or -1 */
    int32_t narrowest, widest; /* the shapes outside this range are used up */
    int32_t steps, pit;
    uint8_t heights[DA_LOW_HEIGHTS / 8]; /* the set of those that are left */
    uint16_t shapes_of_height[DA_LOW_HEIGHTS];
} da_partial;

typedef struct {
    int32_t previous, shape;
    int16_t x, y;
} da_move;

typedef struct {
    int64_t points;
    int32_t parent, shape;
} da_choice;

typedef struct {
    da_size page;
    int32_t width, most_left;
    int32_t simpler, sliver, flush, room_of_one, low_pit, typical_side;
    float waste; /* points for each cell */

    /* A shape is a size as it may lie. They are sorted by width and padded to whole columns. */
    int32_t padded_shapes, step_capacity, tallest;
    int16_t *w, *h, *priority;
    int32_t *twin; /* the same items turned, or itself */

    size_t partial_size;
    da_partial **layouts, **next, **spare; /* `width` of each; layouts[0] is the start */
    int32_t *children;
    da_choice *choices;
    da_keyed *ranking;
    da_move *moves;
    int32_t move_count;

    int32_t best_move, least_unplaced; /* the result; least_unplaced is -1 if there is none */
    int64_t work;
} da_run;

static inline int16_t *da_left(da_partial *layout) { return (int16_t *)(layout + 1); }
static inline int16_t *da_levels(const da_run *run, da_partial *layout) {
    return da_left(layout) + run->padded_shapes;
}
static inline int16_t *da_edges(const da_run *run, da_partial *layout) {
    return da_levels(run, layout) + run->step_capacity;
}

void da_run_plain(da_run *run);
void da_run_vector(da_run *run);

#endif
