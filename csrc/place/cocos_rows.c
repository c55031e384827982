/* Cocos Creator's row rule: left to right, then a new row below the tallest so far.
 *
 * As in the engine, a refusal is not undone, so it spoils the page for every later rectangle; the
 * width is not tested again on a fresh row; and nothing is ever turned. */
#include "place/place.h"

static da_status clear(da_placer *placer) {
    da_rows *self = (da_rows *)placer;
    self->x = self->y = self->next_y = 0;
    return DA_OK;
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    (void)may_rotate;
    da_rows *self = (da_rows *)placer;
    if (self->x + w > placer->width) {
        self->x = 0;
        self->y = self->next_y;
    }
    self->next_y = DA_MAX(self->next_y, self->y + h);
    if (self->next_y > placer->height) return DA_FULL;
    *out = (da_rect){self->x, self->y, w, h};
    self->x += w;
    return DA_OK;
}

const da_algorithm da_cocos_rows = {.name = "cocos",
                                    .state_size = sizeof(da_rows),
                                    .from_top = true,
                                    .clear = clear,
                                    .place = place};
