/* The orders in which rectangles can be offered to a page. */
#include "pack/job.h"

#include <string.h>

/* Larger goes first. `span` exceeds every side, so a second measure can break ties. */
static uint32_t size_key(const da_item *item, da_order order, uint32_t span) {
    uint32_t w = item->w, h = item->h;
    switch (order) {
    case DA_ORDER_HEIGHT:
        return h * span + w;
    case DA_ORDER_WIDTH:
        return w * span + h;
    case DA_ORDER_PERIMETER:
        return (w + h) * span + h;
    case DA_ORDER_LONG_SIDE:
        return DA_MAX(w, h) * span + DA_MIN(w, h);
    case DA_ORDER_SHORT_SIDE:
        return DA_MIN(w, h) * span + DA_MAX(w, h);
    default:
        return w * h;
    }
}

/* Space for sorting `count` items: their entries, as many spare ones, and a copy of the items. */
static da_keyed *new_entries(int32_t count) {
    return da_alloc(count, 2 * sizeof(da_keyed) + sizeof(da_item));
}

static void arrange(da_item *items, int32_t count, da_keyed *entries) {
    da_item *unsorted = (da_item *)(entries + 2 * (size_t)count);
    memcpy(unsorted, items, count * sizeof *items);
    const da_keyed *sorted = da_sort(entries, entries + count, count);
    for (int32_t i = 0; i < count; i++) items[i] = unsorted[sorted[i].index];
}

da_status da_sort_items(da_item *items, int32_t count, da_order order, const int32_t *ranks) {
    if (order == DA_ORDER_INPUT && !ranks) return DA_OK;
    da_keyed *entries = new_entries(count);
    if (!entries) return DA_NO_MEMORY;
    da_item giant = {0};
    for (int32_t i = 0; i < count; i++)
        giant.w = giant.h = (int16_t)DA_MAX(giant.w, DA_MAX(items[i].w, items[i].h));
    uint32_t span = giant.w + 1, top = size_key(&giant, order, span);
    for (int32_t i = 0; i < count; i++) {
        uint32_t key =
            ranks ? (uint32_t)ranks[items[i].id] : top - size_key(&items[i], order, span);
        entries[i] = (da_keyed){key, i};
    }
    arrange(items, count, entries);
    da_free(entries);
    return DA_OK;
}

da_status da_sort_by_place(da_item *items, int32_t count) {
    da_keyed *entries = new_entries(count);
    if (!entries) return DA_NO_MEMORY;
    for (int by_page = 0; by_page <= 1; by_page++) {
        for (int32_t i = 0; i < count; i++)
            entries[i] = (da_keyed){by_page ? items[i].page : items[i].y, i};
        arrange(items, count, entries);
    }
    da_free(entries);
    return DA_OK;
}
