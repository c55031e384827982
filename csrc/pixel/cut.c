/* Makes a sprite's block by the gutter rule. */
#include "pixel/pixel.h"

/* `rect` grown on each side by the smaller of `ring` and that side's margin. */
static da_rect grown(da_rect rect, int32_t ring, const int32_t margins[4]) {
    int32_t left = DA_MIN(ring, margins[0]), top = DA_MIN(ring, margins[1]);
    return (da_rect){rect.x - left, rect.y - top, left + rect.w + DA_MIN(ring, margins[2]),
                     top + rect.h + DA_MIN(ring, margins[3])};
}

da_status da_cut(da_image block, da_image source, da_rect kept, da_alpha alpha, int32_t radius) {
    int32_t ring = (block.w - kept.w) / 2;
    int32_t margins[] = {kept.x, kept.y, source.w - kept.x - kept.w, source.h - kept.y - kept.h};
    da_rect middle = {ring, ring, kept.w, kept.h}, copied = grown(middle, ring, margins);
    da_blit(da_crop(block, copied), da_crop(source, grown(kept, ring, margins)), 0);
    da_extrude(block, copied);
    if (alpha == DA_ALPHA_PREMULTIPLY) da_premultiply(block);
    if (alpha != DA_ALPHA_BLEED) return DA_OK;

    /* Colour bleeds through the whole ring of a trimmed side, however little was trimmed, so that
     * sprites which differ only in their clear border give equal blocks. */
    for (int side = 0; side < 4; side++) margins[side] = margins[side] ? ring : 0;
    da_rect bled = grown(middle, ring, margins);
    DA_TRY(da_bleed(da_crop(block, bled), radius));
    da_extrude(block, bled);
    return DA_OK;
}
