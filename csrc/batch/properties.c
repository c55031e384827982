/* Bulk updates of a property texture. */
#include <string.h>

#include "batch/batch.h"

size_t da_find_dead_id(const int64_t *ids, size_t count, size_t issued, const uint8_t *live,
                       int64_t span[2]) {
    /* Unsigned, so that a negative id is a huge one. Two lanes halve the chain of comparisons. */
    uint64_t least[2] = {UINT64_MAX, UINT64_MAX}, most[2] = {0, 0};
    for (size_t i = 0; i < (count + 1) / 2; i++) {
        const uint64_t pair[2] = {ids[i], ids[count - 1 - i]};
        for (int k = 0; k < 2; k++)
            least[k] = DA_MIN(least[k], pair[k]), most[k] = DA_MAX(most[k], pair[k]);
    }
    uint64_t highest = DA_MAX(most[0], most[1]);
    span[0] = (int64_t)DA_MIN(least[0], least[1]), span[1] = (int64_t)highest;
    if (highest < issued && !live) return count;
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
