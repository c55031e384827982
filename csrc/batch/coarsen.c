/* A smaller graph whose nodes are clusters of a larger one's. */
#include "batch/partition.h"

/* For each node of the larger graph. A cluster goes by the number of its leader. */
typedef struct {
    int64_t area, traffic; /* of the cluster that it leads */
    int32_t leader;
    int32_t next;   /* member of the same cluster, or -1 */
    int32_t anchor; /* the part that its cluster must keep, or -1 */
    int32_t turn;   /* the node to visit at this position */
    int64_t slot;   /* where the latest edge to the coarse node of this number was written */
} member;

static void start_alone(const da_graph *graph, const int32_t *parts, uint64_t *random,
                        member *members) {
    for (int32_t i = 0; i < graph->count; i++) {
        members[i] = (member){graph->areas[i], 0, i, -1, graph->anchored[i] ? parts[i] : -1, i, -1};
        for (int64_t e = graph->first[i]; e < graph->first[i + 1]; e++)
            members[i].traffic += graph->weights[e];
        member *other = &members[da_pick(random, i + 1)];
        members[i].turn = other->turn;
        other->turn = i;
    }
}

/* Dividing by a cluster's traffic keeps a sprite that is on every screen from drawing all in. */
static void join_strongest(const da_graph *graph, int32_t node, int64_t most_area,
                           member *members) {
    member *own = &members[node], *best = NULL;
    double strongest = 0;
    int64_t heaviest = 0;
    for (int64_t e = graph->first[node]; e < graph->first[node + 1]; e++)
        heaviest = DA_MAX(heaviest, graph->weights[e]);
    for (int64_t e = graph->first[node]; e < graph->first[node + 1]; e++) {
        member *other = &members[members[graph->neighbours[e]].leader];
        bool clash = own->anchor >= 0 && other->anchor >= 0 && own->anchor != other->anchor;
        if (other == own || clash || own->area + other->area > most_area) continue;
        if (4 * graph->weights[e] < heaviest) continue;
        double weight = (double)graph->weights[e];
        double strength = weight * weight / (double)DA_MAX(other->traffic, 1);
        if (strength > strongest) strongest = strength, best = other;
    }
    if (!best) return;
    own->leader = best->leader;
    own->next = best->next;
    best->next = node;
    best->area += own->area;
    best->traffic += own->traffic;
    best->anchor = DA_MAX(best->anchor, own->anchor);
}

static void merge_edges(const da_graph *graph, const int32_t *clusters, member *members,
                        da_graph *coarse) {
    int64_t end = 0;
    for (int32_t leader = 0; leader < graph->count; leader++) {
        if (members[leader].leader != leader) continue;
        int32_t own = clusters[leader];
        coarse->first[own] = end;
        coarse->areas[own] = members[leader].area;
        coarse->anchored[own] = members[leader].anchor >= 0;
        for (int32_t i = leader; i >= 0; i = members[i].next)
            for (int64_t e = graph->first[i]; e < graph->first[i + 1]; e++) {
                int32_t other = clusters[graph->neighbours[e]];
                if (other == own) continue;
                if (members[other].slot < coarse->first[own]) {
                    coarse->neighbours[end] = other;
                    members[other].slot = end++;
                }
                coarse->weights[members[other].slot] += graph->weights[e];
            }
    }
    coarse->first[coarse->count] = end;
}

da_status da_coarsen(const da_graph *graph, const int32_t *parts, int64_t most_area,
                     uint64_t *random, int32_t *clusters, da_graph *coarse) {
    size_t count = graph->count, edges = graph->first[count];
    *coarse = (da_graph){
        .first = da_alloc(count + 1, sizeof(int64_t)),
        .neighbours = da_alloc(edges, sizeof(int32_t)),
        .weights = da_alloc_zeroed(edges, sizeof(int64_t)),
        .areas = da_alloc(count, sizeof(int64_t)),
        .anchored = da_alloc(count, sizeof(uint8_t)),
    };
    if (!coarse->first || !coarse->neighbours || !coarse->weights || !coarse->areas ||
        !coarse->anchored)
        return DA_NO_MEMORY;
    member *members = da_alloc(count, sizeof *members);
    if (!members) return DA_NO_MEMORY;
    start_alone(graph, parts, random, members);
    for (int32_t i = 0; i < graph->count; i++) {
        int32_t node = members[i].turn;
        if (members[node].leader == node && members[node].next < 0)
            join_strongest(graph, node, most_area, members);
    }
    for (int32_t i = 0; i < graph->count; i++)
        if (members[i].leader == i) clusters[i] = coarse->count++;
    for (int32_t i = 0; i < graph->count; i++) clusters[i] = clusters[members[i].leader];
    merge_edges(graph, clusters, members, coarse);
    da_free(members);
    return DA_OK;
}

void da_free_graph(da_graph *graph) {
    da_free(graph->first);
    da_free(graph->neighbours);
    da_free(graph->weights);
    da_free(graph->areas);
    da_free(graph->anchored);
}
