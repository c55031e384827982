/* MaxRects: free space is the set of all maximal free rectangles, and a rule picks one of them.
 * The five rules are from Jylänki, "A Thousand Ways to Pack the Bin" (2010). */
#include "place/maxrects/free_list.h"
#include "place/place.h"

typedef enum { BOTTOM_LEFT, SHORT_SIDE, LONG_SIDE, AREA, CONTACT } rule;

typedef struct {
    da_placer base;
    da_free_list free;
    da_free_list taken; /* kept for the contact rule alone */
} maxrects;

static da_status clear(da_placer *placer) {
    maxrects *self = (maxrects *)placer;
    da_free_list_empty(&self->taken);
    return da_free_list_reset(&self->free, placer->width, placer->height);
}

/* The length of the outline of `rect` that touches the page's edge or a taken place. */
static int32_t contact(maxrects *self, da_rect rect) {
    int32_t right = rect.x + rect.w, bottom = rect.y + rect.h;
    int32_t length = rect.h * ((rect.x == 0) + (right == self->base.width)) +
                     rect.w * ((rect.y == 0) + (bottom == self->base.height));
    for (int32_t k = 0, count = da_free_list_touching(&self->taken, rect); k < count; k++) {
        da_rect other = da_free_list_get(&self->taken, self->taken.found[k]);
        length += DA_MIN(right, other.x + other.w) - DA_MAX(rect.x, other.x) +
                  DA_MIN(bottom, other.y + other.h) - DA_MAX(rect.y, other.y);
    }
    return length;
}

/* Lower is better. The upper half decides, and the lower half breaks ties. */
static int64_t score(maxrects *self, da_rect space, da_size size) {
    const int64_t upper = (int64_t)1 << 32;
    int32_t short_side = DA_MIN(space.w - size.w, space.h - size.h);
    int32_t long_side = DA_MAX(space.w - size.w, space.h - size.h);
    switch (self->base.algorithm->rule) {
    case BOTTOM_LEFT:
        return (space.y + size.h) * upper + space.x;
    case SHORT_SIDE:
        return short_side * upper + long_side;
    case LONG_SIDE:
        return long_side * upper + short_side;
    case AREA:
        return upper * space.w * space.h + short_side;
    default:
        return -contact(self, (da_rect){space.x, space.y, size.w, size.h}) * upper + space.y;
    }
}

static da_status occupy(da_placer *placer, da_rect rect) {
    maxrects *self = (maxrects *)placer;
    bool remember = placer->algorithm->rule == CONTACT;
    if (remember) DA_TRY(da_free_list_reserve(&self->taken, 1));
    DA_TRY(da_free_list_carve(&self->free, rect, placer->smallest));
    if (remember) da_free_list_add(&self->taken, rect);
    return DA_OK;
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    static const da_scan_key keys[] = {DA_BY_Y, DA_BY_SHORT_SIDE, DA_BY_LONG_SIDE, DA_BY_AREA,
                                       DA_BY_NOTHING};
    maxrects *self = (maxrects *)placer;
    int64_t best = INT64_MAX;
    for (int turn = 0; turn <= (may_rotate && w != h); turn++) {
        da_size size = turn ? (da_size){h, w} : (da_size){w, h};
        int32_t count = da_free_list_fitting(&self->free, size, keys[placer->algorithm->rule]);
        for (int32_t k = 0; k < count; k++) {
            da_rect space = da_free_list_get(&self->free, self->free.found[k]);
            int64_t value = score(self, space, size);
            if (value >= best) continue;
            best = value;
            *out = (da_rect){space.x, space.y, size.w, size.h};
        }
    }
    return best == INT64_MAX ? DA_FULL : occupy(placer, *out);
}

static bool has_room(da_placer *placer, da_size size) {
    return da_free_list_fitting(&((maxrects *)placer)->free, size, DA_BY_Y) > 0;
}

static void destroy(da_placer *placer) {
    da_free_list_destroy(&((maxrects *)placer)->free);
    da_free_list_destroy(&((maxrects *)placer)->taken);
}

#define MAXRECTS(suffix, by)                                                                       \
    {                                                                                              \
        .name = "maxrects-" suffix, .state_size = sizeof(maxrects), .rule = (by),                  \
        .from_top = (by) == BOTTOM_LEFT, .clear = clear, .place = place, .destroy = destroy,       \
        .has_room = has_room, .occupy = occupy                                                     \
    }

const da_algorithm da_maxrects_bl = MAXRECTS("bl", BOTTOM_LEFT);
const da_algorithm da_maxrects_bssf = MAXRECTS("bssf", SHORT_SIDE);
const da_algorithm da_maxrects_blsf = MAXRECTS("blsf", LONG_SIDE);
const da_algorithm da_maxrects_baf = MAXRECTS("baf", AREA);
const da_algorithm da_maxrects_cp = MAXRECTS("cp", CONTACT);
