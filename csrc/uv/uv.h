/* Texture coordinates, and sampling with them as a GPU does.
 *
 * A corner order is always bottom-left, bottom-right, top-left, top-right of the upright sprite. */
#ifndef DA_UV_H
#define DA_UV_H

#include "base/base.h"

/* One row of values for each item, `step` bytes apart. A step of 0 gives all items the same row. */
typedef struct {
    const void *data;
    size_t step;
} da_column;

#define DA_ROW(type, column, i) ((const type *)((const char *)(column).data + (i) * (column).step))

typedef enum { DA_INT32, DA_INT64, DA_FLOAT32, DA_FLOAT64 } da_number;

/* Where sprites lie. */
typedef struct {
    size_t count;
    da_column rects;      /* x, y, width, height as they lie on the page; no gap between rows */
    da_number rect_type;  /* read as they are: converting them would cost more than the work */
    da_column page_sizes; /* 2 floats, above 0 */
    da_column turns;      /* a uint8: quarter turns clockwise */
    bool v_up;            /* v is 0 at the last row of the page, not the first */
} da_places;

/* ---- Coordinates. Each returns the number of items done. That is less than places->count if it
 * met a rectangle with a negative size or a value that is not finite. ---- */

/* Writes 4 corners of 2 floats for each place. Flips are one uint8 each, and act on the axes of the
 * page. Each edge moves `inset` texels inward, to the middle at most. */
size_t da_uv_quads(const da_places *places, da_column flip_x, da_column flip_y, float inset,
                   float *uvs);

/* Writes 4 rows (bottom first) of 4 columns (left first) of 2 floats for each place.
 * `borders` holds 4 floats: left, top, right and bottom of the upright sprite. */
size_t da_uv_nine_slice(const da_places *places, da_column borders, float inset, float *uvs);

/* Maps one point of 2 doubles for each place, from 0..1 across the upright, untrimmed image to UVs
 * on the page, or back. `trims` holds 4 floats: the left and top of the trimmed part in that image,
 * and the image's width and height. */
size_t da_uv_map(const da_places *places, da_column trims, da_column points, bool to_page,
                 float *mapped);

/* How sprites stand in a scene whose y axis points the way of v. */
typedef struct {
    da_column positions; /* 2 floats: where the pivot lands */
    da_column pivots;    /* 2 floats: 0..1 across the untrimmed image, y down */
    da_column scales;    /* 2 floats; a negative one mirrors */
    da_column angles;    /* 1 float: radians from the x axis toward the y axis */
    float fringe;        /* texels by which a quad grows on each side that was trimmed */
} da_poses;

/* Writes 4 vertices of x, y, u, v and 6 indices for each place. */
size_t da_uv_mesh(const da_places *places, da_column trims, const da_poses *poses, float *vertices,
                  uint32_t *indices);

/* ---- Sampling, with clamp-to-edge. ---- */

typedef struct {
    const uint8_t *rgba;
    int32_t w, h;     /* at least 1 */
    ptrdiff_t stride; /* bytes from a row to the next */
} da_texture;

/* The bilinear colour, from 0 to 1, at (x, y) in texels: the first texel's centre is (0.5, 0.5). */
void da_sample_at(const da_texture *texture, double x, double y, float color[4]);

/* Writes 4 floats for each pair of UVs, once for each of the pairs in `shifts` that is added to
 * them all. A picture is one row of UVs, and a shift for each row. */
void da_sample(const da_texture *texture, const double *uvs, size_t count, const double *shifts,
               size_t shift_count, bool nearest, float *colors);

/* Writes the next mipmap level, max(w / 2, 1) by max(h / 2, 1) packed texels: each is the bilinear
 * sample at its centre, which for even sides is the mean of four. */
void da_next_mipmap(const da_texture *texture, uint8_t *level);

static inline uint8_t da_color_byte(double value) { return (uint8_t)(value * 255 + 0.5); }

#endif
