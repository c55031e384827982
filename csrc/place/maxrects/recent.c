/* MaxRects for a page on which rectangles come and go.
 *
 * Rectangles that arrive together tend to leave together. So of the few free rectangles that are
 * snug and near the page's corner, this rule takes the corner that touches the most of the latest
 * arrivals. Each region then holds one generation, which leaves one large hole behind it. */
#include "place/maxrects/free_list.h"
#include "place/place.h"

enum { REMEMBERED = 512, NEWBORN = 256 };

typedef struct {
    da_placer base;
    da_free_list free;
    da_free_list recent; /* a ring of the latest places; a released one has no width */
    int32_t next;        /* the ring's oldest row, once it is full */
    uint64_t clock;      /* texels placed so far */
    uint64_t born[REMEMBERED];
    da_size refused; /* no free rectangle holds this, so asking again needs no scan */
} maxrects;

static da_status clear(da_placer *placer) {
    maxrects *self = (maxrects *)placer;
    da_free_list_empty(&self->recent);
    self->next = 0;
    self->refused = DA_NOTHING_REFUSED;
    return da_free_list_reset(&self->free, placer->width, placer->height);
}

static da_status occupy(da_placer *placer, da_rect rect) {
    maxrects *self = (maxrects *)placer;
    DA_TRY(da_free_list_reserve(&self->recent, 1));
    DA_TRY(da_free_list_carve(&self->free, rect, placer->smallest));
    da_free_list_set(&self->recent, self->next, rect);
    self->born[self->next++] = self->clock += (uint64_t)rect.w * (uint64_t)rect.h;
    self->recent.count = DA_MAX(self->recent.count, self->next);
    self->next %= REMEMBERED;
    return DA_OK;
}

static da_status add_space(maxrects *self, da_rect rect) {
    da_free_list *list = &self->free;
    int32_t first_new;
    DA_TRY(da_free_list_release(list, rect, &first_new));
    bool fits = false;
    for (int32_t row = first_new; row < list->count; row++)
        fits |= da_covers((da_size){list->w[row], list->h[row]}, self->refused);
    if (fits) self->refused = DA_NOTHING_REFUSED;
    return DA_OK;
}

static da_status release(da_placer *placer, da_rect rect) {
    maxrects *self = (maxrects *)placer;
    DA_TRY(add_space(self, rect));
    int32_t row = da_free_list_beside(&self->recent, (da_rect){rect.x, rect.y, 0, 0}).right;
    if (row < self->recent.count) self->recent.w[row] = 0;
    return DA_OK;
}

static int32_t overlap(int32_t start, int32_t length, int32_t other, int32_t other_length) {
    int32_t shared = DA_MIN(start + length, other + other_length) - DA_MAX(start, other);
    return DA_MAX(shared, 0);
}

/* Falls from NEWBORN to 0 while a page's worth of texels is placed. */
static int32_t youth(const maxrects *self, int32_t row) {
    float page = (float)self->base.width * (float)self->base.height;
    float age = (float)(int64_t)(self->clock - self->born[row]) * (NEWBORN / page);
    int32_t left = NEWBORN - (int32_t)DA_MIN(age, NEWBORN);
    return left * left / NEWBORN;
}

/* How much of each side of `space` a rectangle would share with neighbours, weighted by their
 * youth: by side (left, right, top, bottom), then by the end of it at which the rectangle lies. */
static void measure_walls(maxrects *self, da_rect space, da_size size, int32_t walls[4][2]) {
    int32_t right = space.x + space.w, bottom = space.y + space.h;
    bool edges[] = {space.x == 0, right == self->base.width, space.y == 0,
                    bottom == self->base.height};
    for (int side = 0; side < 4; side++)
        walls[side][0] = walls[side][1] = edges[side] * (side < 2 ? size.h : size.w) * NEWBORN;
    for (int32_t k = da_free_list_touching(&self->recent, space); k--;) {
        da_rect other = da_free_list_get(&self->recent, self->recent.found[k]);
        int32_t weight = youth(self, self->recent.found[k]);
        if ((other.x + other.w == space.x) | (other.x == right)) {
            int32_t *wall = walls[other.x == right];
            wall[0] += weight * overlap(space.y, size.h, other.y, other.h);
            wall[1] += weight * overlap(bottom - size.h, size.h, other.y, other.h);
        } else {
            int32_t *wall = walls[2 + (other.y == bottom)];
            wall[0] += weight * overlap(space.x, size.w, other.x, other.w);
            wall[1] += weight * overlap(right - size.w, size.w, other.x, other.w);
        }
    }
}

typedef struct {
    da_rect rect;
    int64_t cost;
} choice;

/* Keeps the best corner of a free rectangle in `best`, if it is better. To be touched all round by
 * newborns is worth as much as being a page's side nearer to the page's corner. */
static void rate_corners(maxrects *self, int32_t row, da_size size, choice *best) {
    da_rect space = da_free_list_get(&self->free, row);
    int32_t spare_w = space.w - size.w, spare_h = space.h - size.h, walls[4][2];
    measure_walls(self, space, size, walls);
    int64_t outline = (int64_t)NEWBORN * 2 * (size.w + size.h);
    int32_t page_side = (self->base.width + self->base.height) / 2;
    for (int low = 0; low < 2; low++)
        for (int right = 0; right < 2; right++) {
            int64_t contact = walls[right][low] + (spare_w == 0) * walls[!right][low] +
                              walls[2 + low][right] + (spare_h == 0) * walls[2 + !low][right];
            int32_t dx = right * spare_w, dy = low * spare_h;
            int64_t cost = (4 * self->free.keys[row] + dx + dy) * outline - contact * page_side;
            if (cost < best->cost)
                *best = (choice){{space.x + dx, space.y + dy, size.w, size.h}, cost};
        }
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    (void)may_rotate;
    maxrects *self = (maxrects *)placer;
    da_size size = {w, h};
    if (w > placer->width || h > placer->height) return DA_FULL;
    if (da_covers(size, self->refused)) return DA_FULL;
    int32_t slack = (placer->width + placer->height) / 128;
    int32_t count = da_free_list_near_corner(&self->free, size, slack);
    if (count == 0) {
        self->refused = size;
        return DA_FULL;
    }
    /* The two nearest are rated. More would add time, and little density. */
    int64_t first = INT64_MAX, second = INT64_MAX;
    for (int32_t k = 0; k < count; k++) {
        int32_t row = self->free.found[k];
        int64_t ranked = (int64_t)self->free.keys[row] << 32 | row;
        second = DA_MIN(second, DA_MAX(first, ranked));
        first = DA_MIN(first, ranked);
    }
    choice best = {.cost = INT64_MAX};
    rate_corners(self, (int32_t)(first & INT32_MAX), size, &best);
    if (count > 1) rate_corners(self, (int32_t)(second & INT32_MAX), size, &best);
    *out = best.rect;
    return occupy(placer, *out);
}

bool da_find_topmost(da_placer *placer, da_size size, da_rect *out) {
    da_free_list *list = &((maxrects *)placer)->free;
    int32_t count = da_free_list_fitting(list, size, DA_BY_Y);
    for (int32_t k = 0; k < count; k++) {
        da_rect space = da_free_list_get(list, list->found[k]);
        if (k == 0 || space.x < out->x) *out = (da_rect){space.x, space.y, size.w, size.h};
    }
    return count > 0;
}

static da_status grow(da_placer *placer, int32_t width, int32_t height) {
    maxrects *self = (maxrects *)placer;
    da_rect right = {placer->width, 0, width - placer->width, placer->height};
    da_rect below = {0, placer->height, width, height - placer->height};
    if (right.w > 0) DA_TRY(add_space(self, right));
    placer->width = width;
    if (below.h > 0) DA_TRY(add_space(self, below));
    placer->height = height;
    return DA_OK;
}

static size_t free_rects(const da_placer *placer, da_rect *out) {
    return da_free_list_export(&((const maxrects *)placer)->free, out);
}

static void destroy(da_placer *placer) {
    da_free_list_destroy(&((maxrects *)placer)->free);
    da_free_list_destroy(&((maxrects *)placer)->recent);
}

const da_algorithm da_maxrects_recent = {
    .name = "maxrects",
    .state_size = sizeof(maxrects),
    .clear = clear,
    .place = place,
    .destroy = destroy,
    .occupy = occupy,
    .release = release,
    .grow = grow,
    .free_rects = free_rects,
};
