/* MaxRects under the caller's own rule: the caller scores, and this keeps the books.
 *
 *     da_scored page = {.base.algorithm = &da_scored_maxrects, .score = bottom_left};
 *     da_placer_clear(&page.base, 2048, 2048);
 *     da_place(&page.base, 64, 32, false, &where);
 *     da_scored_maxrects.destroy(&page.base); */
#ifndef DA_SCORED_H
#define DA_SCORED_H

#include "place/maxrects/free_list.h"
#include "place/place.h"

/* Scores one free rectangle that holds w by h. The lowest score wins; among equals, the place that
 * ends nearest the top, and then the leftmost. */
typedef double (*da_score)(int32_t x, int32_t y, int32_t width, int32_t height, int32_t w,
                           int32_t h);

typedef struct da_scored da_scored;
struct da_scored {
    da_placer base;
    da_free_list free;

    /* The rule is one of these two. `score_all` fills `scores` for the first `count` rows of
     * `free.found`. */
    da_score score;
    da_status (*score_all)(da_scored *self, int32_t count, da_size size);
    double *scores;
    size_t score_capacity;

    /* Whether the rule has ever passed over a place that ends nearer the top. */
    bool strayed;
    /* After DA_CORRUPT: the free rectangle whose score was NaN. */
    da_rect unscored;
};

extern const da_algorithm da_scored_maxrects;

/* Whether `rect` lies on the page and overlaps nothing that is taken. */
bool da_scored_is_free(da_scored *self, da_rect rect);

#endif
