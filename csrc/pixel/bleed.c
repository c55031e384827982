/* Alpha bleeding: colour spreads from visible texels into clear ones, one layer per pass. */
#include "pixel/texel.h"

/* Which texels have a colour: a byte each, 0 or 1, inside a margin of zeros one texel wide. */
typedef struct {
    uint8_t *first;
    ptrdiff_t stride;
} mask;

DA_INLINE void mark_visible(uint8_t *restrict known, uint8_t *restrict texels, ptrdiff_t count) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t texel = load_texel(texels + 4 * x);
        bool visible = texel & alpha_bits();
        known[x] = visible;
        store_texel(texels + 4 * x, visible ? texel : 0);
    }
}

/* Marks the texels of a row that have no colour, but a neighbour that has. */
DA_INLINE void mark_layer(uint8_t *restrict layer, const uint8_t *restrict known, ptrdiff_t stride,
                          ptrdiff_t count) {
    const uint8_t *above = known - stride, *below = known + stride;
    for (ptrdiff_t x = 0; x < count; x++) {
        uint8_t near = above[x - 1] | above[x] | above[x + 1] | known[x - 1] | known[x + 1] |
                       below[x - 1] | below[x] | below[x + 1];
        layer[x] = near & ~known[x];
    }
}

/* The colour of the nearest neighbour that has one, with alpha 0. A copy deflates better than a
 * mean would, and best if it is from the left or from above, where PNG's filters look. */
DA_INLINE uint32_t nearest_colour(da_image image, mask known, ptrdiff_t x, ptrdiff_t y) {
    static const int steps[][2] = {{-1, 0},  {0, -1}, {1, 0},  {0, 1},
                                   {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    int i = 0;
    while (i < 7 && !known.first[(y + steps[i][1]) * known.stride + x + steps[i][0]]) i++;
    return load_texel(da_texel(image, x + steps[i][0], y + steps[i][1])) & ~alpha_bits();
}

/* Colours the next layer of a row, and tells whether there was any. */
DA_INLINE bool colour_row(da_image image, mask known, uint8_t *layer, ptrdiff_t y) {
    mark_layer(layer, known.first + y * known.stride, known.stride, image.w);
    bool any = false;
    uint8_t *at = layer, *end = layer + image.w;
    while ((at = memchr(at, 1, (size_t)(end - at))) != NULL) {
        any = true;
        for (; *at; at++)
            store_texel(da_texel(image, at - layer, y),
                        nearest_colour(image, known, at - layer, y));
    }
    return any;
}

/* `layers` is two rows of the mask's stride. A row's layer joins the mask only once the row below
 * is done, so that colour moves by one texel a pass in every direction. */
DA_INLINE void bleed_body(da_image image, int32_t radius, mask known, uint8_t *layers) {
    for (ptrdiff_t y = 0; y < image.h; y++)
        mark_visible(known.first + y * known.stride, da_texel(image, 0, y), image.w);
    for (bool spreading = true; spreading && radius > 0; radius--) {
        spreading = false;
        for (ptrdiff_t y = 0; y <= image.h; y++) {
            if (y < image.h)
                spreading |= colour_row(image, known, layers + y % 2 * known.stride, y);
            if (y == 0 || radius == 1) continue;
            uint8_t *restrict above = known.first + (y - 1) * known.stride;
            const uint8_t *restrict layer = layers + (y - 1) % 2 * known.stride;
            for (ptrdiff_t x = 0; x < image.w; x++) above[x] |= layer[x];
        }
    }
}

VECTORIZED(bleed, (da_image image, int32_t radius, mask known, uint8_t *layers),
           (image, radius, known, layers))

da_status da_bleed(da_image image, int32_t radius) {
    ptrdiff_t stride = (ptrdiff_t)image.w + 2;
    uint8_t *rows = da_alloc_zeroed((size_t)image.h + 4, (size_t)stride);
    if (!rows) return DA_NO_MEMORY;
    bleed(image, radius, (mask){rows + 3 * stride + 1, stride}, rows);
    da_free(rows);
    return DA_OK;
}
