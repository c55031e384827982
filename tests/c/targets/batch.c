/* Vertex buffers, page sharing and property textures. */
#include "harness.h"

static void buffers(void) {
    int32_t count = take_scaled(0, 200), capacity = take_scaled(1, 70000);
    int32_t *vertices = SCRATCH(int32_t, count), *chosen = SCRATCH(int32_t, count);
    int32_t *used = SCRATCH(int32_t, count);
    for (int32_t i = 0; i < count; i++) vertices[i] = take_scaled(0, capacity);
    bool valid = count == 0 || !one_in(8);
    if (!valid) vertices[count - 1] = one_in(2) ? -1 : capacity + 1;
    da_status status;
    INSIST(status, da_first_fit_buffers(vertices, count, capacity, chosen));
    CHECK(status == (valid ? DA_OK : DA_INVALID));
    for (int32_t i = 0; valid && i < count; i++) {
        int32_t first = 0;
        while (used[first] + vertices[i] > capacity) first++;
        CHECK(chosen[i] == first);
        used[first] += vertices[i];
    }
}

static da_graph take_graph(void) {
    int32_t count = take_scaled(1, 150), edges = take_scaled(0, 4 * count);
    int32_t *weights = SCRATCH(int32_t, count * count);
    for (int32_t i = 0; i < edges; i++) {
        int32_t a = (int32_t)roll(count), b = (int32_t)roll(count);
        if (a != b) weights[a * count + b] = weights[b * count + a] = take_scaled(1, 1000);
    }
    da_graph graph = {count,
                      SCRATCH(int64_t, count + 1),
                      SCRATCH(int32_t, 2 * edges),
                      SCRATCH(int64_t, 2 * edges),
                      SCRATCH(int64_t, count),
                      SCRATCH(uint8_t, count)};
    for (int32_t a = 0, next = 0, anchoring = one_in(3); a < count; graph.first[++a] = next) {
        graph.areas[a] = take_scaled(1, 1 << 12);
        graph.anchored[a] = anchoring && roll(8) == 0;
        for (int32_t b = 0; b < count; b++) {
            if (weights[a * count + b] == 0) continue;
            graph.neighbours[next] = b;
            graph.weights[next++] = weights[a * count + b];
        }
    }
    return graph;
}

static void partition(void) {
    da_graph graph = take_graph();
    int32_t part_count = take(1, 6), slack = take(-1, 4);
    size_t size = graph.count * sizeof(int32_t);
    int32_t *start = scratch(size, 1), *parts = scratch(size, 1);
    int64_t *capacities = SCRATCH(int64_t, part_count), *loads = SCRATCH(int64_t, part_count);
    for (int32_t i = 0; i < graph.count; i++) {
        start[i] = (int32_t)roll(part_count);
        capacities[start[i]] += graph.areas[i] + graph.areas[i] * slack / 4;
    }
    bool afresh = one_in(2);
    SUCCEED(afresh ? da_partition(&graph, capacities, part_count, 1, memcpy(parts, start, size))
                   : da_rebalance(&graph, capacities, part_count, memcpy(parts, start, size)));
    for (int32_t i = 0; i < graph.count; i++) {
        CHECK(parts[i] >= 0 && parts[i] < part_count && capacities[parts[i]] > 0);
        CHECK(parts[i] == start[i] || !graph.anchored[i]);
        loads[parts[i]] += graph.areas[i];
    }
    for (int32_t i = 0; !afresh && slack >= 0 && i < part_count; i++)
        CHECK(loads[i] <= capacities[i]);
    note_bytes(parts, size);
}

static void properties(void) {
    int32_t count = take_scaled(0, 50), issued = take(1, 40), width = take(1, 4);
    size_t step = take(width, 12), floats = (issued - 1) * step + width, dead = count;
    int64_t *ids = SCRATCH(int64_t, count), span[2];
    uint8_t *live = one_in(2) ? scratch(issued, 1) : NULL;
    for (int32_t i = 0; live && i < issued; i++) live[i] = roll(32) > 0;
    float *values = SCRATCH(float, count *width), *expected = SCRATCH(float, floats);
    for (int32_t i = 0; i < count; i++) {
        ids[i] = one_in(32) ? take(INT32_MIN, INT32_MAX) : take(0, issued - 1);
        bool exists = ids[i] >= 0 && ids[i] < issued;
        if (!exists || (live && !live[ids[i]])) dead = DA_MIN(dead, (size_t)i);
        for (int32_t k = 0; k < width; k++) values[i * width + k] = (float)roll(1000);
        if (exists) memcpy(expected + ids[i] * step, values + i * width, width * sizeof(float));
    }
    CHECK(da_find_dead_id(ids, count, issued, live, span) == dead);
    for (int32_t i = 0; dead == (size_t)count && i < count; i++)
        CHECK(ids[i] >= span[0] && ids[i] <= span[1]);
    da_property_field field = {SCRATCH(float, floats), step, issued, width};
    da_write_properties(field, ids, count, (da_column){values, width * sizeof(float)});
    CHECK(memcmp(field.floats, expected, floats * sizeof(float)) == 0);
}

void fuzz_batch(void) {
    partition();
    buffers();
    properties();
}
