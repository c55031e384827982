/* MaxRects under the caller's own rule. */
#include "place/scored.h"

#include <math.h>

typedef struct {
    double score;
    int64_t rank; /* among equal scores: its far edge, then its x */
    da_rect place;
    int32_t least_edge; /* of all places seen */
} choice;

static da_status clear(da_placer *placer) {
    return da_free_list_reset(&((da_scored *)placer)->free, placer->width, placer->height);
}

static da_status occupy(da_placer *placer, da_rect rect) {
    return da_free_list_carve(&((da_scored *)placer)->free, rect, placer->smallest);
}

static da_status improve(da_scored *self, da_size size, choice *so_far) {
    int32_t count = da_free_list_fitting(&self->free, size, DA_BY_NOTHING);
    if (count == 0) return DA_OK;
    if (self->score_all) {
        DA_TRY(da_reserve(&self->scores, &self->score_capacity, count, sizeof(double)));
        DA_TRY(self->score_all(self, count, size));
    }
    choice best = *so_far;
    for (int32_t k = 0; k < count; k++) {
        da_rect space = da_free_list_get(&self->free, self->free.found[k]);
        double score = self->score_all
                           ? self->scores[k]
                           : self->score(space.x, space.y, space.w, space.h, size.w, size.h);
        best.least_edge = DA_MIN(best.least_edge, space.y + size.h);
        if (score > best.score) continue;
        if (isnan(score)) {
            self->unscored = space;
            return DA_CORRUPT;
        }
        int64_t rank = ((int64_t)(space.y + size.h) << 32) + space.x;
        if (score == best.score && rank >= best.rank) continue;
        best = (choice){score, rank, {space.x, space.y, size.w, size.h}, best.least_edge};
    }
    *so_far = best;
    return DA_OK;
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    da_scored *self = (da_scored *)placer;
    choice best = {.score = INFINITY, .rank = INT64_MAX, .least_edge = INT32_MAX};
    DA_TRY(improve(self, (da_size){w, h}, &best));
    if (may_rotate && w != h) DA_TRY(improve(self, (da_size){h, w}, &best));
    if (best.rank == INT64_MAX) return DA_FULL;
    self->strayed |= best.place.y + best.place.h > best.least_edge;
    *out = best.place;
    return occupy(placer, *out);
}

static void destroy(da_placer *placer) {
    da_free_list_destroy(&((da_scored *)placer)->free);
    da_free(((da_scored *)placer)->scores);
}

const da_algorithm da_scored_maxrects = {.name = "scored",
                                         .state_size = sizeof(da_scored),
                                         .clear = clear,
                                         .place = place,
                                         .occupy = occupy,
                                         .destroy = destroy};

bool da_scored_is_free(da_scored *self, da_rect rect) {
    int32_t count = da_free_list_fitting(&self->free, (da_size){rect.w, rect.h}, DA_BY_NOTHING);
    for (int32_t k = 0; k < count; k++) {
        da_rect space = da_free_list_get(&self->free, self->free.found[k]);
        if (rect.x >= space.x && rect.x <= space.x + space.w - rect.w && rect.y >= space.y &&
            rect.y <= space.y + space.h - rect.h)
            return true;
    }
    return false;
}
