/* The round-avatar shaders, on the CPU. */
#include <math.h>

#include "batch/batch.h"

/* What a rasterizer gives pixel (x, y) of a node whose four corners each hold a pair. */
static void interpolate(const float corners[8], da_size size, int32_t x, int32_t y,
                        double pair[2]) {
    double across = (x + 0.5) / size.w, down = (y + 0.5) / size.h;
    for (int k = 0; k < 2; k++) {
        double top_left = corners[4 + k];
        pair[k] = top_left + across * (corners[6 + k] - top_left) + down * (corners[k] - top_left);
    }
}

static double clamp(double value, double low, double high) {
    return value > low ? DA_MIN(value, high) : low;
}

/* 1 inside the circle and 0 outside, with a smooth step over the outer `feather` of its radius. */
static double circle(const double offset[2], double radius, double feather) {
    double distance = sqrt(offset[0] * offset[0] + offset[1] * offset[1]);
    double width = feather * radius;
    double s = width == 0 ? distance < radius : clamp((radius - distance) / width, 0, 1);
    return s * s * (3 - 2 * s);
}

static uint8_t *write_pixel(uint8_t *rgba, const float color[4], double alpha) {
    for (int k = 0; k < 3; k++) *rgba++ = da_color_byte(color[k]);
    *rgba++ = da_color_byte(clamp(alpha, 0, 1));
    return rgba;
}

void da_draw_published_avatar(const da_texture *page, const float quad[8], const float color[4],
                              float aspect, da_size size, uint8_t *rgba) {
    bool packed = color[1] > 0, wide = aspect > 1;
    double half[2] = {0.5, 0.5}, centre[2] = {0.5, 0.5};
    for (int k = 0; packed && k < 2; k++) {
        half[k] = ((double)color[2 * k + 1] - color[2 * k]) / 2;
        centre[k] = color[2 * k] + half[k];
    }
    const double scale[2] = {wide ? 1.0 / aspect : 1, wide ? 1 : aspect};
    for (int32_t y = 0; y < size.h; y++)
        for (int32_t x = 0; x < size.w; x++) {
            double uv[2];
            interpolate(quad, size, x, y, uv);
            const double offset[2] = {uv[0] - centre[0], uv[1] - centre[1]};
            const double scaled[2] = {offset[0] * scale[0], offset[1] * scale[1]};
            float texel[4];
            da_sample_at(page, (centre[0] + scaled[0]) * page->w, (centre[1] + scaled[1]) * page->h,
                         texel);
            rgba = write_pixel(rgba, texel, circle(packed ? scaled : offset, half[wide], 0.1));
        }
}

void da_draw_exact_avatar(const da_texture *page, const float quad[8], const float rect[4],
                          const float source[4], float feather, float opacity, da_size size,
                          uint8_t *rgba) {
    /* A circle looks the same however it is turned, so all of this works along the page's axes. */
    const double page_size[2] = {page->w, page->h};
    float corners[8];
    for (int k = 0; k < 8; k++)
        corners[k] = quad[k] * page_size[k & 1] > rect[k & 1] + rect[2 + (k & 1)] / 2 ? 1 : -1;
    double radius = DA_MIN(source[2], source[3]) / 2;
    for (int32_t y = 0; y < size.h; y++)
        for (int32_t x = 0; x < size.w; x++) {
            double offset[2], stored[2];
            interpolate(corners, size, x, y, offset);
            double alpha = opacity * circle(offset, 1, feather);
            for (int k = 0; k < 2; k++) {
                double wanted = source[k] + source[2 + k] / 2 + offset[k] * radius;
                wanted = clamp(wanted, source[k] + 0.5, source[k] + source[2 + k] - 0.5);
                /* What was trimmed away is clear, whatever the page holds there. */
                stored[k] = clamp(wanted, rect[k] + 0.5, rect[k] + rect[2 + k] - 0.5);
                alpha *= clamp(1 - fabs(wanted - stored[k]), 0, 1);
            }
            float texel[4];
            da_sample_at(page, stored[0], stored[1], texel);
            rgba = write_pixel(rgba, texel, alpha * texel[3]);
        }
}
