/* First fit into vertex buffers. */
#include "batch/batch.h"

/* Buffers only fill up, so one that once was too full for a size stays so: each size remembers
 * where its last search ended. */
static da_status assign(const int32_t *vertices, size_t count, int32_t capacity, int32_t *used,
                        int32_t *resume, int32_t *buffers) {
    for (size_t i = 0; i < count; i++) {
        int32_t needed = vertices[i];
        if (needed < 0 || needed > capacity) return DA_INVALID;
        int32_t buffer = resume[needed];
        while (used[buffer] > capacity - needed) buffer++;
        used[buffer] += needed;
        buffers[i] = resume[needed] = buffer;
    }
    return DA_OK;
}

da_status da_first_fit_buffers(const int32_t *vertices, size_t count, int32_t capacity,
                               int32_t *buffers) {
    if (capacity < 1 || count > INT32_MAX) return DA_INVALID;
    int32_t *used = da_alloc_zeroed(count, sizeof *used);
    int32_t *resume = da_alloc_zeroed((size_t)capacity + 1, sizeof *resume);
    da_status status = DA_NO_MEMORY;
    if (used && resume) status = assign(vertices, count, capacity, used, resume, buffers);
    da_free(used);
    da_free(resume);
    return status;
}
