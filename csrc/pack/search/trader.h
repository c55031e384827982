/* One lane of an exchange: it trades rectangles among pages until its pool is empty.
 *
 * Each move clears a few pages, and puts their items and the pool back by best fit. It stands if
 * the pool weighs no more than before, and what waits in the pool grows heavier until it forces its
 * way in. After the ruin and recreate of Gardeyn and Wauters (2022,
 * doi:10.1016/j.ejor.2021.11.031). */
#ifndef DA_TRADER_H
#define DA_TRADER_H

#include "pack/search/search.h"
#include "place/maxrects/free_list.h"

/* A larger plan takes part with its emptiest pages only. */
enum { DA_MOST_TRADED_PAGES = 96, DA_MOST_TRADED_ITEMS = 60 * DA_MOST_TRADED_PAGES };

/* While a trade goes on, an item's `page` is its number among those that take part. */
typedef struct {
    da_free_list free;
    da_item *items;
    size_t capacity;
    int32_t count, area;
    int32_t widest, tallest, largest; /* of its free rectangles */
} da_contents;

typedef struct {
    da_contents versions[2], *now, *before; /* `before` is set while a move has changed it */
} da_traded_page;

typedef struct {
    const da_job *job;
    da_traded_page pages[DA_MOST_TRADED_PAGES];
    int32_t page_count, item_count;
    da_size smallest;
    da_item *pool, *loose, *refused; /* in one block */
    int32_t pool_count;
    float *weights, *keys; /* weights are multiples of the area; in one block */
    da_random random;
    int64_t credit, moves;
    da_status status;
} da_trader;

/* A trader starts out zeroed, and is dismissed even if equipping it failed. */
da_status da_equip_trader(da_trader *self, da_searcher *searcher);
void da_dismiss_trader(da_trader *self);

/* Takes the pages of `items`, which lie page by page. The first page becomes the pool. */
da_status da_load_trader(da_trader *self, const da_item *items, int32_t count);

/* Has trader `index` of the array `context` move until its pool is empty or its credit spent. */
void da_trade(void *context, int index);

#endif
