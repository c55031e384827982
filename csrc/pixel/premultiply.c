/* Straight alpha to premultiplied. */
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
