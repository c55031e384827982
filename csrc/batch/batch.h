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
 * A part of capacity 0 is closed: it takes no node, and those in it should be anchored. */
da_status da_partition(const da_graph *graph, const int64_t *capacities, int32_t part_count,
                       uint64_t seed, int32_t *parts);

/* The same, but it starts from `parts` and moves as little as it can. */
da_status da_rebalance(const da_graph *graph, const int64_t *capacities, int32_t part_count,
                       int32_t *parts);

/* ---- Property textures ---- */

/* Where instances lie in a texture of floats: in bands of 2^column_bits, one band below another. */
typedef struct {
    float *floats;
    size_t capacity; /* the instances that it has room for */
    int column_bits;
    size_t band_step, column_step; /* in floats */
} da_property_grid;

/* Which instances a call touched: the first and last band, and the first and last column. */
typedef struct {
    int64_t bands[2], columns[2];
} da_property_span;

/* The position of the first id that is not live, or `count` if all are. */
size_t da_find_dead_id(const int64_t *ids, size_t count, const uint8_t *live, size_t capacity,
                       int column_bits, da_property_span *span);

/* Copies a row of `width` (1 to 4) floats to `offset` floats into each id's instance. Of equal ids
 * the last wins. */
void da_write_properties(const da_property_grid *grid, const int64_t *ids, size_t count,
                         size_t offset, int width, da_column values);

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
