/* The two halves of multilevel graph partitioning: merging nodes, and moving them between parts. */
#ifndef DA_PARTITION_H
#define DA_PARTITION_H

#include "batch/batch.h"

/* A number below `limit`, from a linear congruential generator's high bits. */
static inline uint32_t da_pick(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

/* Merges nodes along their strongest edges into clusters of `most_area` at most, and writes each
 * node's cluster to `clusters`. Anchored nodes merge only if they have the same part.
 * Release `coarse` with da_free_graph, whatever the status. */
da_status da_coarsen(const da_graph *graph, const int32_t *parts, int64_t most_area,
                     uint64_t *random, int32_t *clusters, da_graph *coarse);
void da_free_graph(da_graph *graph);

#endif
