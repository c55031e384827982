/* PNG's row filters, which turn texels into bytes that deflate well. */
#include "pixel/texel.h"

/* Of the bytes to the left, above and above left, the nearest to left + above - corner.
 * In 16 bits, so that a vector holds many. */
DA_INLINE uint8_t paeth(int16_t left, int16_t above, int16_t corner) {
    int16_t down = (int16_t)(above - corner), across = (int16_t)(left - corner);
    int16_t sum = (int16_t)(down + across);
    int16_t to_left = (int16_t)(down < 0 ? -down : down);
    int16_t to_above = (int16_t)(across < 0 ? -across : across);
    int16_t to_corner = (int16_t)(sum < 0 ? -sum : sum);
    int16_t other = (int16_t)(to_above <= to_corner ? above : corner);
    return (uint8_t)(((to_left <= to_above) & (to_left <= to_corner)) ? left : other);
}

DA_INLINE void filter_row_body(uint8_t *restrict to, const uint8_t *row, const uint8_t *above,
                               ptrdiff_t size) {
    for (ptrdiff_t i = 0; i < 4; i++) to[i] = (uint8_t)(row[i] - above[i]);
    for (ptrdiff_t i = 4; i < size; i++)
        to[i] = (uint8_t)(row[i] - paeth(row[i - 4], above[i], above[i - 4]));
}

VECTORIZED(filter_row,
           (uint8_t *restrict to, const uint8_t *row, const uint8_t *above, ptrdiff_t size),
           (to, row, above, size))

void da_scanlines(uint8_t *to, da_image image, int32_t top, int32_t bottom, bool predict) {
    enum { NONE = 0, PAETH = 4 };
    ptrdiff_t size = (ptrdiff_t)image.w * 4;
    for (int32_t y = top; y < bottom; y++, to += 1 + size) {
        bool filtered = predict && y > 0;
        to[0] = filtered ? PAETH : NONE;
        if (filtered)
            filter_row(to + 1, da_texel(image, 0, y), da_texel(image, 0, y - 1), size);
        else
            memcpy(to + 1, da_texel(image, 0, y), (size_t)size);
    }
}
