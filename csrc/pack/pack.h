/* Packs a whole set of rectangles onto as few and as small pages as it can.
 *
 *     da_pack_options options = da_default_pack_options();
 *     da_layout layout = {.rects = rects, .pages = pages, .rotated = rotated};
 *     da_status status = da_pack(sizes, count, &options, &layout);
 *     da_free(layout.page_sizes); */
#ifndef DA_PACK_H
#define DA_PACK_H

#include "place/place.h"

#define DA_MAX_RECTS 16000000

/* Each sorts the largest first, and keeps equals in input order. */
#define DA_ORDERS(X)                                                                               \
    X(DA_ORDER_INPUT, "input")                                                                     \
    X(DA_ORDER_HEIGHT, "height")                                                                   \
    X(DA_ORDER_WIDTH, "width")                                                                     \
    X(DA_ORDER_AREA, "area")                                                                       \
    X(DA_ORDER_PERIMETER, "perimeter")                                                             \
    X(DA_ORDER_LONG_SIDE, "long-side")                                                             \
    X(DA_ORDER_SHORT_SIDE, "short-side")

#define DA_ORDER_NAME(name, text) name,
typedef enum { DA_ORDERS(DA_ORDER_NAME) } da_order;

typedef enum { DA_FAST, DA_GOOD, DA_BEST } da_effort;

/* The sizes that a page may have. */
typedef struct {
    da_size largest; /* a height of 0 means one strip, as tall as it has to be */
    int32_t multiple_of;
    bool power_of_two, square;
    bool shrink; /* if not, every page is as large as it may be */
} da_page_rules;

/* Where a rectangle has to stay. */
typedef struct {
    int32_t page; /* -1 if it is free to go anywhere */
    int32_t x, y, rotated;
} da_pin;

typedef enum {
    DA_CARRY_ON, /* until the effort is spent */
    DA_OVERTIME, /* even if the effort is spent */
    DA_ABORT,    /* da_pack returns DA_STOPPED */
} da_verdict;

typedef struct {
    da_page_rules page;
    int32_t padding; /* between rectangles */
    int32_t border;  /* between rectangles and the edge of the page */
    int32_t align;   /* each rectangle starts on a block of this side, and shares no block */
    const uint8_t *may_rotate; /* one flag for each rectangle; NULL for none */
    const int32_t *groups;     /* rectangles with the same number from 0 to count - 1 share a page;
                                  -1 for a loose one; NULL for none */
    const da_pin *pins; /* one for each rectangle, or NULL; only for MaxRects or the search */

    /* One pass with this placer, which is cleared for each page; or NULL to search. */
    da_placer *placer;
    da_order order;
    const int32_t *ranks; /* the caller's own order, lowest first, from 0 up; or NULL */

    /* For the search. */
    da_effort effort;
    int32_t threads;

    /* Called now and then on the calling thread, with the share of the effort spent so far, which
     * passes 1 in overtime. May be NULL. */
    da_verdict (*poll)(void *context, double progress);
    /* Told which rectangle is offered to the placer next. May be NULL. */
    void (*offering)(void *context, int32_t index);
    void *context;
} da_pack_options;

typedef struct {
    /* The caller's arrays, one element for each rectangle, in input order. */
    da_rect *rects; /* as they lie on the page */
    int32_t *pages;
    uint8_t *rotated;

    da_size *page_sizes; /* the caller frees it with da_free, whatever the status */
    int32_t page_count;
    /* No layout has fewer pages, or less page area, than these. */
    int32_t least_pages;
    int64_t least_area;
    /* After DA_FULL: a rectangle that fits no page, alone or else with its group. */
    int32_t culprit;
    bool culprit_fits_alone;
} da_layout;

da_pack_options da_default_pack_options(void);

/* Sides are 1 to DA_MAX_SIDE, and a page's side plus the padding is DA_MAX_SIDE at most. */
da_status da_pack(const da_size *sizes, int32_t count, const da_pack_options *options,
                  da_layout *layout);

/* Finds two rectangles on one page that overlap or are less than `gap` apart. It
 * shares no code with the packers. DA_OK if there are none, or else DA_CORRUPT and their `pair`. */
da_status da_find_overlap(const da_rect *rects, const int32_t *pages, int32_t count, int32_t gap,
                          int32_t pair[2]);

#endif
