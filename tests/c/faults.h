/* Counts the core's allocations and makes chosen ones fail, in a build with DA_MEMORY_HOOKS. */
#ifndef FAULTS_H
#define FAULTS_H

#include <stdint.h>

/* tests/hardening/instrumented_memory.py has the same fields. */
typedef struct {
    int64_t asked;       /* allocations so far */
    int64_t first, last; /* those that fail, counted from 1 */
    int64_t refused;
    int64_t live; /* blocks not yet freed */
} fault_plan;

extern fault_plan da_faults;

#endif
