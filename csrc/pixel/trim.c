/* Finds the visible part of an image, reading little more than its clear border. */
#include "pixel/texel.h"

/* Has no early exit, so that it vectorizes. */
DA_INLINE bool any_visible(const uint8_t *texels, ptrdiff_t count) {
    uint32_t seen = 0;
    for (ptrdiff_t x = 0; x < count; x++) seen |= load_texel(texels + 4 * x);
    return seen & alpha_bits();
}

/* How many of `count` texels, `step` bytes apart from `first` on, precede the first visible one. */
DA_INLINE int32_t clear_run(const uint8_t *first, ptrdiff_t step, int32_t count) {
    enum { CHUNK = 16 };
    int32_t run = 0;
    while (count - run >= CHUNK &&
           !any_visible(first + step * (step > 0 ? run : run + CHUNK - 1), CHUNK))
        run += CHUNK;
    while (run < count && first[step * run + 3] == 0) run++;
    return run;
}

DA_INLINE void find_visible_body(da_image image, da_rect *visible) {
    int32_t top = 0, bottom = image.h, left = image.w, right = 0;
    while (top < bottom && !any_visible(da_texel(image, 0, top), image.w)) top++;
    if (top == bottom) return;
    while (bottom > top + 1 && !any_visible(da_texel(image, 0, bottom - 1), image.w)) bottom--;
    for (int32_t y = top; y < bottom && right - left < image.w; y++) {
        const uint8_t *row = da_texel(image, 0, y);
        if (any_visible(row, left)) left = clear_run(row, 4, left);
        if (any_visible(da_texel(image, right, y), image.w - right))
            right = image.w - clear_run(da_texel(image, image.w - 1, y), -4, image.w - right);
    }
    if (left < right) *visible = (da_rect){left, top, right - left, bottom - top};
}

VECTORIZED(find_visible, (da_image image, da_rect *visible), (image, visible))

da_rect da_trim(da_image image) {
    da_rect visible = {0, 0, 1, 1};
    find_visible(image, &visible);
    return visible;
}
