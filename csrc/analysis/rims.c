/* Measures how much of a sprite's outline would darken under filtering with straight alpha. */
#include "analysis/analysis.h"
#include "pixel/texel.h"

#include <stdlib.h>

/* A drop in brightness (the sum of red, green and blue) that shows, at full alpha. */
enum { PLAIN_DROP = 192, CHUNK = 16 };

static int brightness(const uint8_t *texel) { return texel[0] + texel[1] + texel[2]; }

/* Any mean of colours is as bright as the darkest, so a bled texel never counts as dark. Outside
 * the frame it may be a copy of the nearest one inside, so that one's neighbours are compared. */
static void measure_texel(da_image page, da_rect frame, int32_t x, int32_t y, da_rim *rim) {
    int32_t right = frame.x + frame.w - 1, bottom = frame.y + frame.h - 1;
    int32_t column = DA_MIN(DA_MAX(x, frame.x), right), row = DA_MIN(DA_MAX(y, frame.y), bottom);
    int darkest = 3 * 255, alpha = 0;
    for (int32_t v = DA_MAX(row - 1, frame.y); v <= DA_MIN(row + 1, bottom); v++)
        for (int32_t u = DA_MAX(column - 1, frame.x); u <= DA_MIN(column + 1, right); u++) {
            const uint8_t *texel = da_texel(page, u, v);
            darkest = DA_MIN(darkest, texel[3] != 0 ? brightness(texel) : darkest);
            if (abs(u - x) <= 1 && abs(v - y) <= 1) alpha = DA_MAX(alpha, texel[3]);
        }
    rim->length += alpha != 0;
    rim->dark += (darkest - brightness(da_texel(page, x, y))) * alpha > PLAIN_DROP * 255;
}

/* Whether CHUNK texels of a row are all visible, or have no visible texel near them. */
static bool is_plain(const uint8_t *texels, ptrdiff_t stride) {
    uint32_t clear = 0, seen = 0;
    for (ptrdiff_t x = 0; x < CHUNK; x++) clear |= (load_texel(texels + 4 * x) & alpha_bits()) == 0;
    if (!clear) return true;
    for (ptrdiff_t y = -1; y <= 1; y++)
        for (ptrdiff_t x = -1; x <= CHUNK; x++) seen |= load_texel(texels + y * stride + 4 * x);
    return (seen & alpha_bits()) == 0;
}

da_rim da_measure_rim(da_image page, da_rect frame) {
    da_rim rim = {0, 0};
    int32_t right = DA_MIN(frame.x + frame.w + 1, page.w);
    for (int32_t y = DA_MAX(frame.y - 1, 0); y < DA_MIN(frame.y + frame.h + 1, page.h); y++)
        for (int32_t left = DA_MAX(frame.x - 1, 0); left < right; left += CHUNK) {
            bool inside = left > 0 && left + CHUNK < page.w && y > 0 && y + 1 < page.h;
            if (inside && is_plain(da_texel(page, left, y), page.stride)) continue;
            for (int32_t x = left; x < DA_MIN(left + CHUNK, right); x++)
                if (da_texel(page, x, y)[3] == 0) measure_texel(page, frame, x, y, &rim);
        }
    return rim;
}
