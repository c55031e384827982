/* Shelves: each rectangle goes on the shelf that it fills best in height, or opens a new one. */
#include "place/place.h"

typedef struct {
    da_placer base;
    da_rect *shelves; /* the free end of each */
    size_t count, capacity;
    int32_t top;
} shelves;

static da_status clear(da_placer *placer) {
    shelves *self = (shelves *)placer;
    self->count = 0;
    self->top = 0;
    return DA_OK;
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    shelves *self = (shelves *)placer;
    da_rect *best = NULL;
    for (int turn = 0; turn <= may_rotate; turn++) {
        da_size size = turn ? (da_size){h, w} : (da_size){w, h};
        for (da_rect *end = self->shelves; end != self->shelves + self->count; end++) {
            if (size.w > end->w || size.h > end->h) continue;
            if (best && end->h - size.h >= best->h - out->h) continue;
            best = end;
            *out = (da_rect){end->x, end->y, size.w, size.h};
        }
    }
    if (!best) {
        int32_t room = placer->height - self->top;
        bool upright = w <= placer->width && h <= room;
        bool turned = may_rotate && h <= placer->width && w <= room;
        if (!upright && !turned) return DA_FULL;
        DA_TRY(da_reserve(&self->shelves, &self->capacity, self->count + 1, sizeof(da_rect)));
        bool turn = turned && (!upright || w < h);
        *out = (da_rect){0, self->top, turn ? h : w, turn ? w : h};
        best = &self->shelves[self->count++];
        *best = (da_rect){0, self->top, placer->width, out->h};
        self->top += out->h;
    }
    best->x += out->w;
    best->w -= out->w;
    return DA_OK;
}

static void destroy(da_placer *placer) { da_free(((shelves *)placer)->shelves); }

const da_algorithm da_shelf = {.name = "shelf",
                               .state_size = sizeof(shelves),
                               .from_top = true,
                               .clear = clear,
                               .place = place,
                               .destroy = destroy};
