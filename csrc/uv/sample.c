/* Texture filtering with clamp-to-edge, as the OpenGL specification defines it. */
#include "pixel/texel.h"
#include "uv/uv.h"

/* Points are taken a block at a time, in passes that are simple enough to be vectorized. */
enum { BLOCK = 64 };

/* Written so that NaN gives 0, which keeps every read inside the texture. */
DA_INLINE double clamp_index(double value, int32_t size) {
    double last = size - 1, below = last < value ? last : value;
    return value > 0 ? below : 0;
}

DA_INLINE const uint8_t *texel(const da_texture *texture, int32_t x, int32_t y) {
    return texture->rgba + y * texture->stride + (ptrdiff_t)x * 4;
}

/* The bilinear colours at up to BLOCK points, which are pairs of x and y in texels. */
DA_INLINE void blend_body(const da_texture *texture, const double *points, size_t count,
                          float *restrict colors) {
    const int32_t size[2] = {texture->w, texture->h};
    double clamped[2 * BLOCK];
    for (size_t i = 0; i < 2 * count; i += 2)
        for (int k = 0; k < 2; k++) clamped[i + k] = clamp_index(points[i + k] - 0.5, size[k]);
    int32_t firsts[2 * BLOCK];
    float weights[2 * BLOCK], across[4 * BLOCK], down[4 * BLOCK];
    for (size_t k = 0; k < 2 * count; k++) {
        firsts[k] = (int32_t)clamped[k];
        weights[k] = (float)(clamped[k] - firsts[k]);
    }
    uint8_t a[4 * BLOCK], b[4 * BLOCK], c[4 * BLOCK], d[4 * BLOCK];
    for (size_t i = 0; i < count; i++) {
        const uint8_t *first = texel(texture, firsts[2 * i], firsts[2 * i + 1]);
        ptrdiff_t right = firsts[2 * i] + 1 < size[0] ? 4 : 0;
        ptrdiff_t below = firsts[2 * i + 1] + 1 < size[1] ? texture->stride : 0;
        memcpy(a + 4 * i, first, 4);
        memcpy(b + 4 * i, first + right, 4);
        memcpy(c + 4 * i, first + below, 4);
        memcpy(d + 4 * i, first + below + right, 4);
        for (int k = 0; k < 4; k++)
            across[4 * i + k] = weights[2 * i], down[4 * i + k] = weights[2 * i + 1];
    }
    for (size_t k = 0; k < 4 * count; k++) {
        float upper = (float)a[k] + across[k] * (float)(b[k] - a[k]);
        float lower = (float)c[k] + across[k] * (float)(d[k] - c[k]);
        colors[k] = (upper + down[k] * (lower - upper)) / 255;
    }
}
VECTORIZED(blend, (const da_texture *texture, const double *points, size_t count, float *colors),
           (texture, points, count, colors))

void da_sample_at(const da_texture *texture, double x, double y, float color[4]) {
    blend_body(texture, (const double[]){x, y}, 1, color);
}

void da_sample(const da_texture *texture, const double *uvs, size_t count, const double *shifts,
               size_t shift_count, bool nearest, float *colors) {
    const int32_t size[2] = {texture->w, texture->h};
    double points[2 * BLOCK];
    for (size_t row = 0; row < shift_count; row++)
        for (size_t first = 0; first < count; first += BLOCK) {
            size_t block = DA_MIN(BLOCK, count - first);
            for (size_t i = 0; i < 2 * block; i += 2)
                for (int k = 0; k < 2; k++)
                    points[i + k] = (uvs[2 * first + i + k] + shifts[2 * row + k]) * size[k];
            for (size_t k = 0; nearest && k < 2 * block; k++)
                points[k] = (int32_t)clamp_index(points[k], size[k & 1]) + 0.5;
            blend(texture, points, block, colors + 4 * (row * count + first));
        }
}

/* One row of a level whose sides were even. Alternate channels are summed in 16-bit fields. */
static void halve_row(const uint8_t *upper, const uint8_t *lower, size_t w, uint8_t *restrict out) {
    const uint32_t fields = 0x00FF00FF;
    for (size_t x = 0; x < w; x++) {
        uint32_t even = 0x00020002, odd = even;
        for (size_t k = 0; k < 4; k++) {
            uint32_t word = load_texel((k < 2 ? upper : lower) + 8 * x + 4 * (k & 1));
            even += word & fields, odd += word >> 8 & fields;
        }
        store_texel(out + 4 * x, (even >> 2 & fields) | (odd >> 2 & fields) << 8);
    }
}

/* Row `y` of a level of any size. */
static void sample_row(const da_texture *texture, da_size level, int32_t y, uint8_t *restrict out) {
    double step_x = (double)texture->w / level.w, step_y = (double)texture->h / level.h;
    double points[BLOCK][2];
    float colors[4 * BLOCK];
    for (int32_t first = 0, block; first < level.w; first += block) {
        block = DA_MIN(BLOCK, level.w - first);
        for (int32_t i = 0; i < block; i++)
            points[i][0] = (first + i + 0.5) * step_x, points[i][1] = (y + 0.5) * step_y;
        blend(texture, (const double *)points, block, colors);
        for (int32_t k = 0; k < 4 * block; k++) *out++ = (uint8_t)(colors[k] * 255 + 0.5F);
    }
}

void da_next_mipmap(const da_texture *texture, uint8_t *level) {
    da_size size = {DA_MAX(texture->w / 2, 1), DA_MAX(texture->h / 2, 1)};
    for (int32_t y = 0; y < size.h; y++, level += (size_t)size.w * 4)
        if (texture->w % 2 == 0 && texture->h % 2 == 0)
            halve_row(texel(texture, 0, 2 * y), texel(texture, 0, 2 * y + 1), size.w, level);
        else
            sample_row(texture, size, y, level);
}
