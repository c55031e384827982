/* Says where the texels of a page go, and finds faults among its frames.
 *
 * A page is a da_image whose `texels` are NULL if only the places are known. Every rectangle lies
 * within its page and is not empty, but rectangles may overlap. A texel is visible if its alpha
 * is above 0. */
#ifndef DA_ANALYSIS_H
#define DA_ANALYSIS_H

#include "pixel/pixel.h"

/* A texel is in the first class that applies to it. */
typedef enum {
    DA_VISIBLE,   /* visible, or of unknown colour, in a frame that is no duplicate */
    DA_CLEAR,     /* in the part of such a frame that trimming keeps */
    DA_TRIMMABLE, /* in the rest of such a frame */
    DA_DUPLICATE, /* in a duplicate frame */
    DA_GUTTER,    /* in the gutter of a frame or of the page */
    DA_HOLE,      /* with a frame or its gutter somewhere above, below, to the left and right */
    DA_OPEN,
    DA_CLASS_COUNT
} da_class;

typedef struct {
    int32_t before; /* left of and above each frame */
    int32_t after;  /* right of and below it */
    int32_t border; /* along the edges of the page */
} da_gutter;

typedef struct {
    int64_t counts[DA_CLASS_COUNT];
    da_rect largest_free; /* of holes and open space; empty if there is none */
} da_tally;

/* The class of every `step`th texel of every `step`th row, from the origin on. */
typedef struct {
    uint8_t *classes; /* ceil(h / step) rows of ceil(w / step); NULL if not wanted */
    int32_t step;
} da_class_map;

/* Counts the texels of each class. kept[i] is the part of frames[i] that trimming keeps, or empty
 * for a duplicate. Needs memory for a row and a column, not for the page. */
da_status da_classify(da_image page, const da_rect *frames, const da_rect *kept, int32_t count,
                      da_gutter gutter, da_tally *tally, da_class_map map);

typedef struct {
    da_image page; /* with texels */
    da_rect frame;
    int32_t turns; /* clockwise quarter turns, 0 to 3, by which it lies on the page */
    bool may_trim;
} da_sprite;

/* Sets kept[i] to the part of each frame that trimming keeps, and originals[i] to the first sprite
 * whose kept part looks the same when upright. That is i itself for a single clear texel.
 * With `rings`, the two must also be extruded on the same sides, or they would filter differently.
 */
da_status da_find_originals(const da_sprite *sprites, int32_t count, bool rings, da_rect *kept,
                            int32_t *originals);

/* Sets partners[i] to a frame that overlaps frames[i], or to -1. */
da_status da_find_overlaps(const da_rect *frames, int32_t count, int32_t *partners);

/* Sets partners[i] to a frame whose colour reaches frames[i] under bilinear filtering at mip
 * `level` (0 to 15), or to -1. A frame's colour extends `ring` texels past it. Clear texels, texels
 * equal to the nearest of frames[i], and frames that overlap it do not count. */
da_status da_find_bleeding(da_image page, const da_rect *frames, int32_t count, int32_t level,
                           int32_t ring, int32_t *partners);

/* The clear texels, in a frame or just outside it, that filtering mixes with its visible ones. */
typedef struct {
    int64_t length;
    int64_t dark; /* those plainly darker than all the visible texels near them */
} da_rim;

da_rim da_measure_rim(da_image page, da_rect frame);

#endif
