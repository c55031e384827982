/* Fills a page by choosing the rectangle for the gap, not the gap for the rectangle.
 *
 * Each step takes the most cramped pit of the skyline and scores every remaining size for it at
 * once. Large sizes score high, and so does whatever keeps the skyline simple: filling the pit's
 * width, levelling with a wall, reaching the end of the page. A beam keeps the best few partial
 * layouts at each step; a beam of one is a single greedy pass.
 *
 * The gap-first idea is from Burke, Kendall and Whitwell, "A New Placement Heuristic for the
 * Orthogonal Stock-Cutting Problem" (2004). */
#ifndef DA_BEAM_H
#define DA_BEAM_H

#include "pack/job.h"
#include "pack/search/random.h"

/* What a step values, in points. */
typedef enum {
    DA_TALL,       /* for each doubling of a rectangle's height */
    DA_WIDE,       /* for each doubling of its width */
    DA_TALL_SHARE, /* for its height as a share of the height still to fill */
    DA_WIDE_SHARE, /* for its width as a share of the page's */
    DA_BULK,       /* for its squared width, in mean areas */
    DA_NOISE,      /* at most, at random */
    DA_SIMPLER,    /* for each step fewer in the skyline */
    DA_SLIVER, /* for leaving a gap too narrow to use, which closes the pit as an exact fit does */
    DA_FLUSH,  /* for closing a column at the end of the page */
    DA_ROOM_OF_ONE, /* for leaving room to the end of the page that one rectangle fills */
    DA_WASTE,       /* lost for each mean area that is wasted */
    DA_LOW_PIT,     /* how much a pit's level counts beside its width, in 65536ths */
    DA_WEIGHT_COUNT
} da_weight;

typedef struct {
    da_size page;
    int32_t kept;  /* the first items stay where they are, and lie in the order of their making */
    int32_t width; /* of the beam */
    int64_t most_left; /* layouts that are sure to leave more area than this are dropped */
    float weights[DA_WEIGHT_COUNT];
    da_random seed;
} da_beam_task;

typedef struct {
    int32_t placed; /* with those that were kept; -1 if every layout was dropped */
    int64_t left;   /* the area of the others */
    int64_t work;
} da_beam_result;

/* Memory that runs reuse. It starts out zeroed. */
typedef struct {
    char *sorting, *searching;
    size_t sorting_capacity, searching_capacity;
} da_beam;

/* Writes the items that follow the kept ones to the same stretch of `out`: those that it placed, in
 * the order of their making, then the others. */
da_status da_beam_fill(da_beam *beam, const da_beam_task *task, const da_item *items, int32_t count,
                       da_item *out, da_beam_result *result);
void da_beam_destroy(da_beam *beam);

#endif
