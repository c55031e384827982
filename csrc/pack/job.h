/* A packing job as the packers see it: bare rectangles on bare pages.
 *
 * Padding, border and alignment are dealt with once, on the way in and on the way out. In between,
 * every length is in cells: blocks of the alignment, with the padding counted in. */
#ifndef DA_JOB_H
#define DA_JOB_H

#include "pack/pack.h"

typedef struct {
    int16_t x, y, w, h; /* as it lies */
    int32_t page;       /* -1 until it is placed */
    int32_t id;         /* its place in the input */
    bool may_turn;      /* it may be turned, and fits an empty page either way */
} da_item;

typedef struct {
    const da_pack_options *options;
    int32_t count;
    int32_t gap;    /* the padding, in cells */
    int32_t margin; /* the border, rounded up to the alignment, in texels */
    int32_t step;   /* the sides of a page are multiples of this many texels */
    bool strip;     /* its pages are stacked into one at the end, so it has no limit of height */
    da_size page;   /* the largest that the rules allow, in cells */
} da_job;

/* A layout in cells. */
typedef struct {
    da_item *items; /* job->count of them, in any order */
    int32_t page_count;
    int32_t least_pages; /* a lower bound that the packer found on its way, or 0 */
} da_plan;

static inline int32_t da_area(const da_item *item) { return item->w * item->h; }
static inline int64_t da_divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

/* Its width and height at their least, over the ways that it may lie. */
static inline da_size da_least_sides(const da_item *item) {
    int32_t side = DA_MIN(item->w, item->h);
    return item->may_turn ? (da_size){side, side} : (da_size){item->w, item->h};
}

static inline int32_t da_group_of(const da_job *job, const da_item *item) {
    return job->options->groups ? job->options->groups[item->id] : -1;
}

static inline bool da_is_pinned(const da_job *job, const da_item *item) {
    return job->options->pins && job->options->pins[item->id].page >= 0;
}

static inline void da_put(da_item *item, int32_t page, da_rect at) {
    *item = (da_item){(int16_t)at.x, (int16_t)at.y, (int16_t)at.w, (int16_t)at.h,
                      page,          item->id,      item->may_turn};
}

static inline da_rect da_rect_of(const da_item *item) {
    return (da_rect){item->x, item->y, item->w, item->h};
}

/* page_rules.c */

/* Fills in all of the job from its options. False if the rules leave no page at all. */
bool da_apply_page_rules(da_job *job);
/* The side in texels of the smallest allowed page that holds this many cells. */
int64_t da_side_for(const da_job *job, int64_t cells);
/* The cells along the largest allowed side of at most this many texels. */
int32_t da_cells_within(const da_job *job, int64_t texels);
/* The size in texels of the page for content of this extent in cells. */
da_size da_page_for(const da_job *job, da_size extent);

/* order.c */

/* Sorts items by `ranks[id]` if there are ranks, and otherwise by `order`. */
da_status da_sort_items(da_item *items, int32_t count, da_order order, const int32_t *ranks);

/* Sorts placed items by page, and within a page from the top down. */
da_status da_sort_by_place(da_item *items, int32_t count);

/* bounds.c */

int64_t da_total_area(const da_item *items, int32_t count);
/* None of the items is narrower, or lower, however it lies. */
da_size da_smallest(const da_item *items, int32_t count);
/* No page that holds each of the items is narrower, or lower. */
da_size da_least_extent(const da_item *items, int32_t count);
int32_t da_least_pages(const da_job *job, const da_item *items, int32_t count);
/* The least height, in cells, of a strip this wide. */
int64_t da_least_height(const da_item *items, int32_t count, int32_t width);
/* The least area, in texels, of any layout on `least_pages` to `pages` pages. */
int64_t da_least_area(const da_job *job, const da_item *items, int32_t count, int32_t pages,
                      int32_t least_pages);

/* one_pass.c */

/* Offers the plan's items in their order to one page of `size` after another. DA_FULL, with one of
 * its items as the culprit, if a group does not fit. */
da_status da_one_pass(const da_job *job, da_placer *placer, da_size size, da_plan *plan,
                      int32_t *culprit);

/* search/search.c */

/* It may replace the plan's items with another block from da_alloc. */
da_status da_search(const da_job *job, da_plan *plan, int32_t *culprit);

#endif
