/* Open addressing with linear probing. An entry is its row plus 1, so that 0 is empty. */
#include "place/span_index.h"

static uint32_t home(const da_span_index *index, int32_t x, int32_t y) {
    return (uint32_t)(((uint64_t)y << 16 | (uint64_t)x) * 0x9E3779B97F4A7C15U >> 32) & index->mask;
}

static void enter(da_span_index *index, int32_t x, int32_t y, int32_t row) {
    uint32_t at = home(index, x, y);
    while (index->rows[at] && index->rows[at] != row + 1) at = (at + 1) & index->mask;
    index->rows[at] = row + 1;
}

void da_span_index_drop(da_span_index *index) {
    da_free(index->rows);
    index->rows = NULL;
}

void da_span_index_add(da_span_index *index, const da_free_list *spans, int32_t row) {
    enter(index, spans->x[row], spans->y[row], row);
    enter(index, spans->x[row] + spans->w[row], spans->y[row], row);
    if (--index->room == 0) da_span_index_drop(index);
}

/* The table is never more than half full, and has room for as many changes as there are rows. */
static bool build(da_span_index *index, const da_free_list *spans) {
    uint32_t length = DA_SPANS_TO_SCAN;
    while (length / 8 <= (uint32_t)spans->count) length *= 2;
    *index = (da_span_index){da_alloc_zeroed(length, sizeof(int32_t)), length - 1, length / 4};
    for (int32_t row = 0; row < spans->count; row++) da_span_changed(index, spans, row);
    return index->rows != NULL;
}

/* The span that starts or ends at an edge of a taken rectangle. There is one at most. */
static int32_t span_at(const da_span_index *index, const da_free_list *spans, int32_t x,
                       int32_t y) {
    for (uint32_t at = home(index, x, y); index->rows[at]; at = (at + 1) & index->mask) {
        int32_t row = index->rows[at] - 1;
        if (row < spans->count && spans->y[row] == y &&
            (spans->x[row] == x || spans->x[row] + spans->w[row] == x))
            return row;
    }
    return spans->count;
}

da_neighbours da_span_index_beside(da_span_index *index, const da_free_list *spans, da_rect rect) {
    if (!index->rows && !build(index, spans)) return da_free_list_beside(spans, rect);
    return (da_neighbours){span_at(index, spans, rect.x, rect.y),
                           span_at(index, spans, rect.x + rect.w, rect.y)};
}
