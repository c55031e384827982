/* The value of DA_MEMORY_HOOKS: csrc/base/memory.c includes it, and nothing else may. */
#include "faults.h"

__attribute__((visibility("default"))) fault_plan da_faults;

/* Relaxed, so that counting does not hide the core's own races from ThreadSanitizer. */
#define COUNT(field, change) __atomic_add_fetch(&da_faults.field, change, __ATOMIC_RELAXED)

static bool refuses(void) {
    int64_t number = COUNT(asked, 1);
    return number >= da_faults.first && number <= da_faults.last && COUNT(refused, 1);
}

static void *counted(void *block) {
    if (block) COUNT(live, 1);
    return block;
}

static void *faulty_realloc(void *block, size_t size) {
    if (refuses()) return NULL;
    return block ? realloc(block, size) : counted(malloc(size));
}

static void *faulty_calloc(size_t count, size_t size) {
    return refuses() ? NULL : counted(calloc(count, size));
}

static void faulty_free(void *block) {
    if (block) COUNT(live, -1);
    free(block);
}

#define realloc faulty_realloc
#define calloc faulty_calloc
#define free faulty_free
