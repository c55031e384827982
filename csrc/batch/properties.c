/* Bulk updates of a property texture. */
#include <string.h>

#include "batch/batch.h"
#include "pixel/texel.h"

/* The least and the greatest id. Vectors compare only their low halves, so the greatest is
 * INT64_MAX if any id is negative or needs more. */
DA_INLINE void span_of_body(const int64_t *ids, size_t count, int64_t span[2]) {
    int32_t least = INT32_MAX, most = 0;
    int64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t id = (int32_t)(ids[i] & INT32_MAX);
        least = DA_MIN(least, id), most = DA_MAX(most, id), bits |= ids[i];
    }
    span[0] = least, span[1] = bits & ~(int64_t)INT32_MAX ? INT64_MAX : most;
}
VECTORIZED(span_of, (const int64_t *ids, size_t count, int64_t span[2]), (ids, count, span))

size_t da_find_dead_id(const int64_t *ids, size_t count, size_t issued, const uint8_t *live,
                       int64_t span[2]) {
    span_of(ids, count, span);
    if ((uint64_t)span[1] < issued && !live) return count;
    for (size_t i = 0; i < count; i++) {
        uint64_t id = ids[i];
        if (id >= issued || (live && !live[id])) return i;
    }
    return count;
}

/* Compiled for each width, so that a row is copied by one or two moves. */
DA_INLINE void write_rows(da_property_field field, const int64_t *ids, size_t count,
                          da_column values, size_t width) {
    for (size_t i = 0; i < count; i++) {
        uint64_t id = ids[i];
        if (id >= field.instances) continue; /* another thread changed it after it was checked */
        float row[4];
        memcpy(row, DA_ROW(float, values, i), width * sizeof(float));
        memcpy(field.floats + id * field.step, row, width * sizeof(float));
    }
}

void da_write_properties(da_property_field field, const int64_t *ids, size_t count,
                         da_column values) {
    if (field.width == 1) write_rows(field, ids, count, values, 1);
    if (field.width == 2) write_rows(field, ids, count, values, 2);
    if (field.width == 3) write_rows(field, ids, count, values, 3);
    if (field.width == 4) write_rows(field, ids, count, values, 4);
}
