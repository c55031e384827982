/* The validator's overlap test. It uses nothing from the packers, not even their sort.
 *
 * A line sweeps down each page and remembers, for every column, the last rectangle that covered
 * it. A new rectangle overlaps something exactly if one of its columns' owners has not ended. */
#include "pack/pack.h"

#include <stdlib.h>

typedef struct {
    int32_t page, y, index;
} start;

static int by_page_then_y(const void *first, const void *second) {
    const start *a = first, *b = second;
    if (a->page != b->page) return a->page < b->page ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static da_status sweep(const da_rect *rects, const start *starts, int32_t count, int32_t gap,
                       int32_t *owners, int32_t pair[2]) {
    for (int32_t k = 0; k < count; k++) {
        da_rect rect = rects[starts[k].index];
        for (int32_t x = rect.x, checked = 0; x < rect.x + rect.w + gap; x++) {
            int32_t owner = owners[x]; /* its place in `starts` plus 1, or 0 for none */
            owners[x] = k + 1;
            if (owner == checked || owner == 0) continue;
            checked = owner;
            start other = starts[owner - 1];
            int64_t end = (int64_t)other.y + rects[other.index].h + gap;
            if (other.page != starts[k].page || end <= rect.y) continue;
            pair[0] = DA_MIN(other.index, starts[k].index);
            pair[1] = DA_MAX(other.index, starts[k].index);
            return DA_CORRUPT;
        }
    }
    return DA_OK;
}

da_status da_find_overlap(const da_rect *rects, const int32_t *pages, int32_t count, int32_t gap,
                          int32_t pair[2]) {
    int64_t columns = 0;
    for (int32_t i = 0; i < count; i++) {
        if (rects[i].x < 0 || rects[i].w < 0 || gap < 0) return DA_INVALID;
        columns = DA_MAX(columns, (int64_t)rects[i].x + rects[i].w + gap);
    }
    if (columns > 2 * DA_MAX_SIDE) return DA_INVALID;
    start *starts = da_alloc(count, sizeof *starts);
    int32_t *owners = da_alloc_zeroed(columns, sizeof *owners);
    da_status status = DA_NO_MEMORY;
    if (starts && owners) {
        for (int32_t i = 0; i < count; i++) starts[i] = (start){pages[i], rects[i].y, i};
        qsort(starts, count, sizeof *starts, by_page_then_y);
        status = sweep(rects, starts, count, gap, owners, pair);
    }
    da_free(starts);
    da_free(owners);
    return status;
}
