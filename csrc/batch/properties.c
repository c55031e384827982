/* Bulk updates of a property texture. */
#include <string.h>

#include "batch/batch.h"

size_t da_find_dead_id(const int64_t *ids, size_t count, const uint8_t *live, size_t capacity,
                       int column_bits, da_property_span *span) {
    int64_t mask = ((int64_t)1 << column_bits) - 1;
    int64_t least = INT64_MAX, most = 0, left = mask, right = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t id = ids[i];
        if ((uint64_t)id >= capacity || !live[id]) return i;
        least = DA_MIN(least, id), most = DA_MAX(most, id);
        left = DA_MIN(left, id & mask), right = DA_MAX(right, id & mask);
    }
    *span = (da_property_span){{least >> column_bits, most >> column_bits}, {left, right}};
    return count;
}

/* Compiled for each width, so that a row is copied by one or two moves. */
DA_INLINE void write_rows(da_property_grid grid, const int64_t *ids, size_t count, size_t width,
                          da_column values) {
    uint64_t mask = ((uint64_t)1 << grid.column_bits) - 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t id = ids[i];
        if (id >= grid.capacity) continue; /* another thread changed it after it was checked */
        size_t at = (id >> grid.column_bits) * grid.band_step + (id & mask) * grid.column_step;
        memmove(grid.floats + at, DA_ROW(float, values, i), width * sizeof(float));
    }
}

void da_write_properties(const da_property_grid *grid, const int64_t *ids, size_t count,
                         size_t offset, int width, da_column values) {
    da_property_grid field = *grid;
    field.floats += offset;
    if (width == 1) write_rows(field, ids, count, 1, values);
    if (width == 2) write_rows(field, ids, count, 2, values);
    if (width == 3) write_rows(field, ids, count, 3, values);
    if (width == 4) write_rows(field, ids, count, 4, values);
}
