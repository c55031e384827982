/* Guillotine: free space is a set of disjoint rectangles. A rectangle takes the smallest one that
 * holds it, and one straight cut divides the rest so that the larger part is as large as it can
 * be. After Jylänki, "A Thousand Ways to Pack the Bin" (2010). */
#include "place/maxrects/free_list.h"
#include "place/place.h"

typedef struct {
    da_placer base;
    da_free_list free;
} guillotine;

static da_status clear(da_placer *placer) {
    return da_free_list_reset(&((guillotine *)placer)->free, placer->width, placer->height);
}

static void keep(guillotine *self, da_rect part) {
    if (part.w >= self->base.smallest.w && part.h >= self->base.smallest.h)
        da_free_list_add(&self->free, part);
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    guillotine *self = (guillotine *)placer;
    da_free_list *list = &self->free;
    DA_TRY(da_free_list_reserve(list, 1));
    da_rect space = {0};
    int32_t best = -1;
    for (int turn = 0; turn <= may_rotate; turn++) {
        da_size size = turn ? (da_size){h, w} : (da_size){w, h};
        for (int32_t k = 0, count = da_free_list_fitting(list, size, DA_BY_AREA); k < count; k++) {
            da_rect each = da_free_list_get(list, list->found[k]);
            if (best >= 0 && each.w * each.h >= space.w * space.h) continue;
            best = list->found[k];
            space = each;
            *out = (da_rect){each.x, each.y, size.w, size.h};
        }
    }
    if (best < 0) return DA_FULL;
    da_free_list_remove(list, best);
    da_rect right = {space.x + out->w, space.y, space.w - out->w, out->h};
    da_rect below = {space.x, space.y + out->h, out->w, space.h - out->h};
    if (below.w * below.h > right.w * right.h)
        below.w = space.w;
    else
        right.h = space.h;
    keep(self, right);
    keep(self, below);
    return DA_OK;
}

static void destroy(da_placer *placer) { da_free_list_destroy(&((guillotine *)placer)->free); }

const da_algorithm da_guillotine = {.name = "guillotine",
                                    .state_size = sizeof(guillotine),
                                    .clear = clear,
                                    .place = place,
                                    .destroy = destroy};
