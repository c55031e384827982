/* Texture filtering with clamp-to-edge, as the OpenGL specification defines it. */
#include "uv/uv.h"

/* Written so that NaN gives 0, which keeps every read inside the texture. */
static double clamp_index(double value, int32_t size) {
    return value > 0 ? DA_MIN(value, size - 1) : 0;
}

static const uint8_t *texel(const da_texture *texture, int32_t x, int32_t y) {
    return texture->rgba + y * texture->stride + (ptrdiff_t)x * 4;
}

void da_sample_at(const da_texture *texture, double x, double y, float color[4]) {
    x = clamp_index(x - 0.5, texture->w), y = clamp_index(y - 0.5, texture->h);
    int32_t left = (int32_t)x, right = DA_MIN(left + 1, texture->w - 1);
    int32_t top = (int32_t)y, bottom = DA_MIN(top + 1, texture->h - 1);
    float across = (float)(x - left), down = (float)(y - top);
    const uint8_t *a = texel(texture, left, top), *b = texel(texture, right, top);
    const uint8_t *c = texel(texture, left, bottom), *d = texel(texture, right, bottom);
    for (int k = 0; k < 4; k++) {
        float upper = (float)a[k] + across * (float)(b[k] - a[k]);
        float lower = (float)c[k] + across * (float)(d[k] - c[k]);
        color[k] = (upper + down * (lower - upper)) / 255;
    }
}

void da_sample(const da_texture *texture, const double *uvs, size_t count, bool nearest,
               float *colors) {
    for (size_t i = 0; i < count; i++) {
        double x = uvs[2 * i] * texture->w, y = uvs[2 * i + 1] * texture->h;
        if (nearest) {
            x = (int32_t)clamp_index(x, texture->w) + 0.5;
            y = (int32_t)clamp_index(y, texture->h) + 0.5;
        }
        da_sample_at(texture, x, y, colors + 4 * i);
    }
}

void da_next_mipmap(const da_texture *texture, uint8_t *level) {
    int32_t w = DA_MAX(texture->w / 2, 1), h = DA_MAX(texture->h / 2, 1);
    double step_x = (double)texture->w / w, step_y = (double)texture->h / h;
    for (int32_t y = 0; y < h; y++)
        for (int32_t x = 0; x < w; x++) {
            float color[4];
            da_sample_at(texture, (x + 0.5) * step_x, (y + 0.5) * step_y, color);
            for (int k = 0; k < 4; k++) *level++ = da_color_byte(color[k]);
        }
}
