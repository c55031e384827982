/* Skyline, bottom-left: only the outline of what is placed is kept, and a rectangle goes where
 * its far edge ends nearest the top. After Jylänki, "A Thousand Ways to Pack the Bin" (2010). */
#include "place/place.h"

#include <string.h>

typedef struct {
    int32_t x, y; /* it reaches to the next step's x */
} step;

typedef struct {
    da_placer base;
    step *steps; /* from left to right, then one more at the page's width */
    size_t count, capacity;
} skyline;

static da_status clear(da_placer *placer) {
    skyline *self = (skyline *)placer;
    DA_TRY(da_reserve(&self->steps, &self->capacity, 2, sizeof(step)));
    self->steps[0] = (step){0, 0};
    self->steps[1] = (step){placer->width, -1};
    self->count = 2;
    return DA_OK;
}

/* Covers the steps from `first` on with `rect`, joining it to neighbours at the same level. */
static void cover(skyline *self, size_t first, da_rect rect) {
    step *steps = self->steps, fresh[2];
    int32_t right = rect.x + rect.w, level = rect.y + rect.h;
    size_t end = first, added = 0;
    while (steps[end].x < right) end++;
    if (first == 0 || steps[first - 1].y != level) fresh[added++] = (step){rect.x, level};
    if (steps[end].x > right)
        fresh[added++] = (step){right, steps[end - 1].y};
    else if (steps[end].y == level)
        end++;
    memmove(steps + first + added, steps + end, (self->count - end) * sizeof(step));
    memcpy(steps + first, fresh, added * sizeof(step));
    self->count = self->count + added - (end - first);
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    skyline *self = (skyline *)placer;
    DA_TRY(da_reserve(&self->steps, &self->capacity, self->count + 1, sizeof(step)));
    const step *steps = self->steps;
    int32_t best_edge = placer->height + 1;
    size_t best = 0;
    for (int turn = 0; turn <= may_rotate; turn++) {
        da_size size = turn ? (da_size){h, w} : (da_size){w, h};
        for (size_t i = 0; steps[i].x + size.w <= placer->width; i++) {
            int32_t y = steps[i].y;
            for (size_t j = i + 1; y + size.h < best_edge && steps[j].x < steps[i].x + size.w; j++)
                y = DA_MAX(y, steps[j].y);
            if (y + size.h >= best_edge) continue;
            best_edge = y + size.h;
            best = i;
            *out = (da_rect){steps[i].x, y, size.w, size.h};
        }
    }
    if (best_edge > placer->height) return DA_FULL;
    cover(self, best, *out);
    return DA_OK;
}

static void destroy(da_placer *placer) { da_free(((skyline *)placer)->steps); }

const da_algorithm da_skyline = {.name = "skyline",
                                 .state_size = sizeof(skyline),
                                 .from_top = true,
                                 .clear = clear,
                                 .place = place,
                                 .destroy = destroy};
