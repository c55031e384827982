/* What lets different sprites share a draw call. */
#ifndef DA_BATCH_H
#define DA_BATCH_H

#include "uv/uv.h"

/* ---- Vertex buffers ---- */

/* Gives each item the first buffer of `capacity` vertices that still has room for it, as Cocos
 * Creator does. DA_INVALID unless every item has 0 to `capacity` vertices. */
da_status da_first_fit_buffers(const int32_t *vertices, size_t count, int32_t capacity,
                               int32_t *buffers);

/* ---- Sharing sprites out among pages ---- */

/* Sprites, and how often each two are drawn one after the other. Every edge is listed at both ends:
 * those of node i lie from first[i] up to first[i + 1]. */
typedef struct {
    int32_t count;
    int64_t *first;
    int32_t *neighbours;
    int64_t *weights;
    int64_t *areas;
    uint8_t *anchored; /* nodes that keep their part */
} da_graph;

/* Changes each node's part so that the edges between parts weigh little, and no part holds more
 * area than its capacity. If it finds no such way, the excess is as small as it could make it.
 * A part of capacity 0 takes no node. */
da_status da_partition(const da_graph *graph, const int64_t *capacities, int32_t part_count,
                       uint64_t seed, int32_t *parts);

/* The same, but it starts from `parts` and moves as little as it can. */
da_status da_rebalance(const da_graph *graph, const int64_t *capacities, int32_t part_count,
                       int32_t *parts);

/* ---- Property textures ---- */

/* Up to four floats of every instance. */
typedef struct {
    float *floats;    /* those of instance 0 */
    size_t step;      /* floats from one instance to the next */
    size_t instances; /* how many there is room for */
    int width;        /* 1 to 4 */
} da_property_field;

/* The position of the first id that is not in use, or else `count`, with the least and the greatest
 * id in `span`. Ids below `issued` are in use if flagged in `live`, or all of them if it is NULL.
 */
size_t da_find_dead_id(const int64_t *ids, size_t count, size_t issued, const uint8_t *live,
                       int64_t span[2]);

/* Copies a row of `values` to each id's instance. Of equal ids, the last wins. */
void da_write_properties(da_property_field field, const int64_t *ids, size_t count,
                         da_column values);

/* ---- Round avatars. Each function is the twin of a shader. It draws one square node as `size`
 * packed texels, whose corners have the UVs in `quad`. ---- */

/* The published technique: `color` is the vertex colour from 0 to 1, and `aspect` the node's z. */
void da_draw_published_avatar(const da_texture *page, const float quad[8], const float color[4],
                              float aspect, da_size size, uint8_t *rgba);

/* The exact technique. `rect` is the frame and `source` its untrimmed image, each as x, y, width
 * and height on the page. The circle fades out over the outer `feather` of its radius. */
void da_draw_exact_avatar(const da_texture *page, const float quad[8], const float rect[4],
                          const float source[4], float feather, float opacity, da_size size,
                          uint8_t *rgba);

#endif
