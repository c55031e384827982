/* Copies texels: upright, turned, and outward into a ring. */
#include "pixel/texel.h"

/* A turned copy reads down columns. Narrow tiles keep what it touches in the cache. */
enum { TILE_W = 8, TILE_H = 256 };

/* Fills `to` from `origin` on, moving `across` bytes for a step in x and `down` for one in y. */
DA_INLINE void gather(da_image to, const uint8_t *origin, ptrdiff_t across, ptrdiff_t down) {
    for (ptrdiff_t y = 0; y < to.h; y++)
        for (ptrdiff_t x = 0; x < to.w; x++)
            store_texel(da_texel(to, x, y), load_texel(origin + x * across + y * down));
}

/* The same for a tile of full width and one quarter turn, in a shape that compiles to shuffles. */
DA_INLINE void turn_tile(da_image to, const uint8_t *origin, ptrdiff_t across) {
    uint32_t rows[TILE_H][TILE_W];
    for (ptrdiff_t y = 0; y < to.h; y++)
        for (int x = 0; x < TILE_W; x++) rows[y][x] = load_texel(origin + x * across + y * 4);
    for (int y = 0; y < to.h; y++) memcpy(da_texel(to, 0, y), rows[y], sizeof rows[y]);
}

DA_INLINE void turn_body(da_image to, const uint8_t *origin, ptrdiff_t across, ptrdiff_t down) {
    for (int32_t y = 0; y < to.h; y += TILE_H)
        for (int32_t x = 0; x < to.w; x += TILE_W) {
            da_image tile =
                da_crop(to, (da_rect){x, y, DA_MIN(TILE_W, to.w - x), DA_MIN(TILE_H, to.h - y)});
            if (tile.w == TILE_W && down == 4)
                turn_tile(tile, origin + x * across + y * down, across);
            else
                gather(tile, origin + x * across + y * down, across, down);
        }
}

VECTORIZED(turn, (da_image to, const uint8_t *origin, ptrdiff_t across, ptrdiff_t down),
           (to, origin, across, down))

void da_blit(da_image to, da_image from, int turns) {
    if (to.w == 0 || to.h == 0) return;
    if (turns == 0) {
        for (int32_t y = 0; y < to.h; y++)
            memcpy(da_texel(to, 0, y), da_texel(from, 0, y), (size_t)to.w * 4);
        return;
    }
    const uint8_t *origin = da_texel(from, turns > 1 ? from.w - 1 : 0, turns < 3 ? from.h - 1 : 0);
    const ptrdiff_t steps[] = {4, -from.stride, -4, from.stride};
    turn(to, origin, steps[turns], steps[turns - 1]);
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
