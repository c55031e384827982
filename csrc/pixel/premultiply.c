/* Straight alpha to premultiplied, and back. */
#include "pixel/texel.h"

/* Multiplies bytes 0 and 2 of `pair` by alpha / 255, exactly rounded. */
DA_INLINE uint32_t scale_pair(uint32_t pair, uint32_t alpha) {
    uint32_t product = (pair & 0x00FF00FF) * alpha + 0x00800080;
    return (product + (product >> 8 & 0x00FF00FF)) >> 8 & 0x00FF00FF;
}

DA_INLINE void premultiply_body(da_image image) {
    for (int32_t y = 0; y < image.h; y++) {
        uint8_t *row = da_texel(image, 0, y);
        for (ptrdiff_t x = 0; x < image.w; x++) {
            uint32_t texel = load_texel(row + 4 * x), alpha = alpha_of(texel);
            uint32_t scaled = scale_pair(texel, alpha) | scale_pair(texel >> 8, alpha) << 8;
            store_texel(row + 4 * x, (scaled & ~alpha_bits()) | (texel & alpha_bits()));
        }
    }
}

VECTORIZED(premultiply, (da_image image), (image))

void da_premultiply(da_image image) { premultiply(image); }

/* The quotients are small enough for floats to round them down exactly. */
DA_INLINE void unpremultiply_body(da_image image) {
    for (int32_t y = 0; y < image.h; y++) {
        uint8_t *row = da_texel(image, 0, y);
        for (ptrdiff_t x = 0; x < image.w; x++) {
            uint32_t texel = load_texel(row + 4 * x), straight = 0;
            int32_t alpha = (int32_t)alpha_of(texel);
            for (int shift = 0; shift < 32; shift += 8) {
                int32_t scaled = (int32_t)(texel >> shift & 255) * 255 + alpha / 2;
                int32_t value = (int32_t)((float)scaled / (float)(alpha + !alpha));
                straight |= (uint32_t)DA_MIN(value, 255) << shift;
            }
            store_texel(row + 4 * x, (straight & ~alpha_bits()) | (texel & alpha_bits()));
        }
    }
}

VECTORIZED(unpremultiply, (da_image image), (image))

void da_unpremultiply(da_image image) { unpremultiply(image); }
