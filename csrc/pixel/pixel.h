/* Work on texels: trim, copy, extrude, alpha bleeding and premultiplying.
 *
 * A sprite reaches a page in two steps. da_cut makes its block: the trimmed image inside its ring,
 * with alpha treated. da_blit then copies the block to its place. */
#ifndef DA_PIXEL_H
#define DA_PIXEL_H

#include "base/base.h"

/* A view of RGBA8 texels at any alignment. Rows lie `stride` bytes apart. */
typedef struct {
    uint8_t *texels;
    ptrdiff_t stride;
    int32_t w, h;
} da_image;

static inline uint8_t *da_texel(da_image image, ptrdiff_t x, ptrdiff_t y) {
    return image.texels + y * image.stride + x * 4;
}

/* The view of `rect`, which must lie within the image. */
static inline da_image da_crop(da_image image, da_rect rect) {
    return (da_image){da_texel(image, rect.x, rect.y), image.stride, rect.w, rect.h};
}

/* The smallest rectangle that holds every texel whose alpha is above 0. For an image without one,
 * the texel at the origin. The image must not be empty. */
da_rect da_trim(da_image image);

/* Copies `from`, turned clockwise by 0 to 3 quarter turns, over `to`, which must have the turned
 * size. The two must not overlap. */
void da_blit(da_image to, da_image from, int turns);

/* Fills all of `image` outside `inner` with the nearest texel of `inner`, as clamp-to-edge
 * sampling would. `inner` must lie within the image and not be empty. */
void da_extrude(da_image image, da_rect inner);

/* Gives each clear texel within `radius` of a visible one the colour of its neighbour on
 * that side, and zeroes the other clear texels. Visible texels and alpha never change.
 * On failure the image is untouched. */
da_status da_bleed(da_image image, int32_t radius);

/* Multiplies colour by alpha, rounding to the nearest. */
void da_premultiply(da_image image);

/* Divides colour by alpha, rounding to the nearest, up to 255. */
void da_unpremultiply(da_image image);

/* Fills `to` with `from` at another size. Colour is weighted by alpha, so clear texels darken
 * nothing. Neither may be empty. */
da_status da_resize(da_image to, da_image from);

/* Writes the rows from `top` up to `bottom` as PNG scanlines of 1 + 4 * image.w bytes each: through
 * the Paeth filter if `predict`, or else as they are. The image must not be empty. */
void da_scanlines(uint8_t *to, da_image image, int32_t top, int32_t bottom, bool predict);

typedef enum { DA_ALPHA_KEEP, DA_ALPHA_BLEED, DA_ALPHA_PREMULTIPLY } da_alpha;

/* Fills `block` with the part `kept` of `source` and a ring round it. The block is larger than
 * `kept` by the ring's width on every side. The ring follows the gutter rule: it holds what the
 * source holds there, so the repeated edge where the image ends, and clear texels where it was
 * only trimmed. `radius` is for DA_ALPHA_BLEED. */
da_status da_cut(da_image block, da_image source, da_rect kept, da_alpha alpha, int32_t radius);

#endif
