/* Copies texels: upright, turned, and outward into a ring. */
#include "pixel/texel.h"

/* A turned copy reads down columns. Tiles keep the rows that it touches in the cache. */
enum { TILE = 16 };

void da_blit(da_image to, da_image from, int turns) {
    if (to.w == 0 || to.h == 0) return;
    if (turns == 0) {
        for (int32_t y = 0; y < to.h; y++)
            memcpy(da_texel(to, 0, y), da_texel(from, 0, y), (size_t)to.w * 4);
        return;
    }
    /* The source of the target's first texel, and its steps along the target's x and y. */
    const uint8_t *origin = da_texel(from, turns > 1 ? from.w - 1 : 0, turns < 3 ? from.h - 1 : 0);
    const ptrdiff_t steps[] = {4, -from.stride, -4, from.stride};
    ptrdiff_t across = steps[turns], down = steps[turns - 1];
    for (ptrdiff_t left = 0; left < to.w; left += TILE) {
        ptrdiff_t right = DA_MIN(left + TILE, to.w);
        for (ptrdiff_t y = 0; y < to.h; y++)
            for (ptrdiff_t x = left; x < right; x++)
                store_texel(da_texel(to, x, y), load_texel(origin + x * across + y * down));
    }
}

static void repeat(uint8_t *to, uint32_t texel, ptrdiff_t count) {
    for (ptrdiff_t x = 0; x < count; x++) store_texel(to + 4 * x, texel);
}

void da_extrude(da_image image, da_rect inner) {
    int32_t right = inner.x + inner.w, bottom = inner.y + inner.h;
    for (int32_t y = inner.y; y < bottom; y++) {
        repeat(da_texel(image, 0, y), load_texel(da_texel(image, inner.x, y)), inner.x);
        repeat(da_texel(image, right, y), load_texel(da_texel(image, right - 1, y)),
               image.w - right);
    }
    size_t row = (size_t)image.w * 4;
    for (int32_t y = 0; y < inner.y; y++)
        memmove(da_texel(image, 0, y), da_texel(image, 0, inner.y), row);
    for (int32_t y = bottom; y < image.h; y++)
        memmove(da_texel(image, 0, y), da_texel(image, 0, bottom - 1), row);
}
