/* The one place where the core asks for memory. */
#if defined(__linux__)
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): C11 alone hides madvise */
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "base/base.h"

#include <stdlib.h>
#include <string.h>

/* A test build names a header that redefines realloc, calloc and free. */
#ifdef DA_MEMORY_HOOKS
#include DA_MEMORY_HOOKS
#endif

/* Touching a large block for the first time costs a fault for each page, so ask for huge ones. */
static void *advised(void *block, size_t size) {
#if defined(MADV_HUGEPAGE)
    if (block && size >= (size_t)4 << 20) {
        size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - before, before + size, MADV_HUGEPAGE);
    }
#else
    (void)size;
#endif
    return block;
}

static void *resize(void *block, size_t count, size_t size) {
    if (size != 0 && count > PTRDIFF_MAX / size) return NULL;
    return advised(realloc(block, DA_MAX(count * size, 1)), count * size);
}

void *da_alloc(size_t count, size_t size) { return resize(NULL, count, size); }

void *da_alloc_zeroed(size_t count, size_t size) {
    return calloc(DA_MAX(count, 1), DA_MAX(size, 1));
}

void da_free(void *block) { free(block); }

da_status da_reserve(void *array, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) return DA_OK;
    size_t grown = DA_MAX(needed, 2 * *capacity + 16);
    void *block;
    memcpy(&block, array, sizeof block);
    block = resize(block, grown, size);
    if (!block) return DA_NO_MEMORY;
    memcpy(array, &block, sizeof block);
    *capacity = grown;
    return DA_OK;
}
