/* Multilevel graph partitioning: solve a graph of clusters, then improve that solution node by
 * node.
 *
 * At each level nodes move under noise that dies down. Area above a part's capacity has a price,
 * which rises while there is any and falls while there is none. */
#include "batch/partition.h"

#include <string.h>

enum { SWEEPS = 40, OVERTIME = 60, MOST_LEVELS = 24 };

typedef struct {
    const int64_t *capacities;
    int32_t part_count;
    uint64_t random;
    int64_t *room;    /* for each part; below 0 if it holds too much */
    int64_t *pull;    /* for each part: the weight of one node's edges into it; else 0 */
    int32_t *options; /* the parts that one node may move to */
    int32_t *best;    /* the best parts so far */
} search;

static int64_t excess(int64_t room) { return room < 0 ? -room : 0; }

/* Moves a node to its cheapest part. Returns the change in the weight between parts. */
static int64_t move(search *self, const da_graph *graph, int32_t node, int32_t roomiest,
                    double price, double noise, int32_t *parts) {
    int32_t count = 0, from = parts[node], to = from;
    for (int64_t e = graph->first[node]; e < graph->first[node + 1]; e++) {
        int32_t part = parts[graph->neighbours[e]];
        if (self->pull[part] == 0) self->options[count++] = part;
        self->pull[part] += graph->weights[e];
    }
    self->options[count++] = roomiest;
    self->options[count++] = (int32_t)da_pick(&self->random, self->part_count);

    int64_t area = graph->areas[node], *room = self->room;
    int64_t relief = excess(room[from]) - excess(room[from] + area);
    double least = 0;
    for (int32_t k = 0; k < count; k++) {
        int32_t part = self->options[k];
        if (part == from || self->capacities[part] == 0) continue;
        int64_t strain = excess(room[part] - area) - excess(room[part]);
        double luck = da_pick(&self->random, 1024) / 1024.0;
        double cost = (double)(self->pull[from] - self->pull[part]) +
                      price * (double)(strain - relief) - noise * luck * luck * luck;
        if (cost < least) least = cost, to = part;
    }
    int64_t change = self->pull[from] - self->pull[to];
    for (int32_t k = 0; k < count; k++) self->pull[self->options[k]] = 0;
    room[from] += area, room[to] -= area;
    parts[node] = to;
    return change;
}

static int64_t sweep(search *self, const da_graph *graph, double price, double noise,
                     int32_t *parts) {
    int64_t change = 0;
    int32_t roomiest = 0;
    for (int32_t node = 0; node < graph->count; node++) {
        /* Looking at one part for each node keeps this about right at no cost. */
        int32_t part = node % self->part_count;
        if (self->room[part] > self->room[roomiest]) roomiest = part;
        if (!graph->anchored[node])
            change += move(self, graph, node, roomiest, price, noise, parts);
    }
    return change;
}

static int64_t total_excess(const search *self) {
    int64_t total = 0;
    for (int32_t part = 0; part < self->part_count; part++) total += excess(self->room[part]);
    return total;
}

/* `heat` is the first noise, in mean edge weights. Clusters are too coarse to fill parts exactly,
 * so they may exceed each capacity by `leeway` mean clusters. */
static void improve(search *self, const da_graph *graph, double heat, double leeway, int sweeps,
                    int32_t *parts) {
    int64_t edges = graph->first[graph->count], weight = 1, area = 1;
    for (int64_t e = 0; e < edges; e++) weight += graph->weights[e];
    for (int32_t i = 0; i < graph->count; i++) area += graph->areas[i];
    for (int32_t part = 0; part < self->part_count; part++)
        self->room[part] =
            self->capacities[part] + (int64_t)(leeway * (double)area / DA_MAX(graph->count, 1));
    for (int32_t i = 0; i < graph->count; i++) self->room[parts[i]] -= graph->areas[i];

    size_t bytes = graph->count * sizeof *parts;
    double noise = heat * (double)weight / (double)(edges + 1);
    double price = (double)weight / (double)area / 64;
    int64_t cut = 0, best_cut = 0, least_excess = total_excess(self);
    memcpy(self->best, parts, bytes);
    for (int done = 0; done < sweeps || (least_excess > 0 && done < sweeps + OVERTIME); done++) {
        double left = done < sweeps ? 1 - (done + 1.0) / sweeps : 0;
        cut += sweep(self, graph, price, noise * left * left, parts);
        int64_t over = total_excess(self);
        price *= over > 0 ? 1.25 : 0.8;
        if (over < least_excess || (over == least_excess && cut < best_cut)) {
            least_excess = over, best_cut = cut;
            memcpy(self->best, parts, bytes);
        }
    }
    memcpy(parts, self->best, bytes);
}

static da_status solve(search *self, const da_graph *graph, int level, int32_t *parts);

/* Solves the graph of clusters, if that is much smaller, and gives each node its cluster's part. */
static da_status solve_clusters(search *self, const da_graph *graph, int level, int32_t *parts,
                                bool *solved) {
    int64_t largest = 0;
    for (int32_t part = 0; part < self->part_count; part++)
        largest = DA_MAX(largest, self->capacities[part]);
    int32_t *clusters = da_alloc(graph->count, 2 * sizeof *clusters);
    if (!clusters) return DA_NO_MEMORY;
    int32_t *coarse_parts = clusters + graph->count;
    da_graph coarse;
    da_status status = da_coarsen(graph, parts, largest / 3, &self->random, clusters, &coarse);
    *solved = status == DA_OK && coarse.count < graph->count &&
              20 * coarse.first[coarse.count] < 19 * graph->first[graph->count];
    if (*solved) {
        for (int32_t i = 0; i < graph->count; i++)
            if (graph->anchored[i] == coarse.anchored[clusters[i]])
                coarse_parts[clusters[i]] = parts[i];
        status = solve(self, &coarse, level + 1, coarse_parts);
        for (int32_t i = 0; i < graph->count; i++) parts[i] = coarse_parts[clusters[i]];
    }
    da_free_graph(&coarse);
    da_free(clusters);
    return status;
}

static da_status solve(search *self, const da_graph *graph, int level, int32_t *parts) {
    bool solved = false;
    if (level < MOST_LEVELS) DA_TRY(solve_clusters(self, graph, level, parts, &solved));
    improve(self, graph, solved ? 2 : 8, level ? 0.25 : 0, solved ? SWEEPS : 4 * SWEEPS, parts);
    return DA_OK;
}

static da_status run(const da_graph *graph, search self, bool anew, int32_t *parts) {
    self.room = da_alloc(self.part_count, sizeof *self.room);
    self.pull = da_alloc_zeroed(self.part_count, sizeof *self.pull);
    self.options = da_alloc((size_t)self.part_count + 2, sizeof *self.options);
    self.best = da_alloc(graph->count, sizeof *self.best);
    da_status status = self.room && self.pull && self.options && self.best ? DA_OK : DA_NO_MEMORY;
    if (status == DA_OK && anew) status = solve(&self, graph, 0, parts);
    if (status == DA_OK && !anew) improve(&self, graph, 0, 0, 0, parts);
    da_free(self.room);
    da_free(self.pull);
    da_free(self.options);
    da_free(self.best);
    return status;
}

da_status da_partition(const da_graph *graph, const int64_t *capacities, int32_t part_count,
                       uint64_t seed, int32_t *parts) {
    search self = {.capacities = capacities, .part_count = part_count, .random = seed};
    return run(graph, self, true, parts);
}

da_status da_rebalance(const da_graph *graph, const int64_t *capacities, int32_t part_count,
                       int32_t *parts) {
    return run(graph, (search){.capacities = capacities, .part_count = part_count}, false, parts);
}
