/* Shelves: rows of rectangles, each as tall as the one that opened it.
 *
 * A rectangle takes the free span that it fills best in height, or opens a shelf in an empty band.
 * A freed place merges with the spans beside it, and an emptied shelf with the bands above and
 * below. The loose rule is for rectangles that arrive in no order: it opens a shelf rather than
 * use one that is far too tall, and rounds the new one up so that similar heights can share it. */
#include "place/place.h"
#include "place/span_index.h"

typedef enum { TIGHT, LOOSE } rule;

typedef struct {
    da_placer base;
    da_free_list spans; /* the free parts of shelves, each as tall as its shelf */
    da_span_index index;
    da_free_list bands; /* the full-width parts of the page that hold no shelf */
    int16_t *heights;   /* of the shelf at each y where one starts */
    size_t height_capacity;
    da_size refused; /* nothing free holds this, so asking again needs no scan */
} shelves;

static da_status clear(da_placer *placer) {
    shelves *self = (shelves *)placer;
    DA_TRY(da_reserve(&self->heights, &self->height_capacity, placer->height, sizeof(int16_t)));
    da_free_list_empty(&self->spans);
    da_span_index_drop(&self->index);
    self->refused = DA_NOTHING_REFUSED;
    return da_free_list_reset(&self->bands, placer->width, placer->height);
}

/* Opens a shelf at the top of a band, and returns the row of its one span. */
static int32_t open_shelf(shelves *self, int32_t band, int32_t height) {
    da_rect rest = da_free_list_get(&self->bands, band);
    if (self->base.algorithm->rule == LOOSE) {
        int32_t step = 1;
        while (8 * step <= height) step *= 2;
        height = DA_MIN((height + step - 1) & -step, rest.h);
    }
    self->heights[rest.y] = (int16_t)height;
    da_free_list_add(&self->spans, (da_rect){0, rest.y, rest.w, height});
    da_free_list_set(&self->bands, band, (da_rect){0, rest.y + height, rest.w, rest.h - height});
    if (rest.h == height) da_free_list_remove(&self->bands, band);
    return self->spans.count - 1;
}

DA_INLINE da_status place_upright(shelves *self, da_size size, da_rect *out) {
    da_free_list *spans = &self->spans;
    int32_t row = da_free_list_lowest_fitting(spans, size);
    bool too_tall =
        self->base.algorithm->rule == LOOSE && row >= 0 && spans->h[row] > size.h + size.h / 2 + 2;
    if ((row < 0 || too_tall) && self->bands.count > 0) {
        int32_t band = da_free_list_lowest_fitting(&self->bands, size);
        DA_TRY(da_free_list_reserve(spans, 1));
        if (band >= 0) row = open_shelf(self, band, size.h);
    }
    if (row < 0) {
        self->refused = size;
        return DA_FULL;
    }
    *out = (da_rect){spans->x[row], spans->y[row], size.w, size.h};
    spans->x[row] = (int16_t)(spans->x[row] + size.w);
    spans->w[row] = (int16_t)(spans->w[row] - size.w);
    if (spans->w[row] == 0) da_free_list_remove(spans, row);
    da_span_changed(&self->index, spans, row);
    return DA_OK;
}

/* Lower is better: the height left over in a span, else the height of a new shelf. */
static int32_t cost(const shelves *self, da_size size) {
    int32_t row = da_free_list_lowest_fitting(&self->spans, size);
    if (row >= 0) return self->spans.h[row] - size.h;
    return da_free_list_lowest_fitting(&self->bands, size) >= 0 ? DA_MAX_SIDE + size.h : INT32_MAX;
}

static da_status place(da_placer *placer, int32_t w, int32_t h, bool may_rotate, da_rect *out) {
    shelves *self = (shelves *)placer;
    if (w > DA_MAX_SIDE || h > DA_MAX_SIDE) return DA_FULL;
    da_size size = {w, h}, turned = {h, w};
    if (may_rotate && cost(self, turned) < cost(self, size)) size = turned;
    return da_covers(size, self->refused) ? DA_FULL : place_upright(self, size, out);
}

/* Returns the band as merged. Room for one more must have been reserved. */
static da_rect add_band(shelves *self, da_rect band) {
    for (int32_t k = da_free_list_touching(&self->bands, band); k--;) {
        da_rect other = da_free_list_get(&self->bands, self->bands.found[k]);
        band.y = DA_MIN(band.y, other.y);
        band.h += other.h;
        da_free_list_remove(&self->bands, self->bands.found[k]);
    }
    da_free_list_add(&self->bands, band);
    return band;
}

static da_status release(da_placer *placer, da_rect rect) {
    shelves *self = (shelves *)placer;
    da_free_list *spans = &self->spans;
    DA_TRY(da_free_list_reserve(spans, 1));
    DA_TRY(da_free_list_reserve(&self->bands, 1));
    /* An absent neighbour is the row past the end, which has no width, so no case needs a branch.
     */
    da_neighbours beside = spans->count > DA_SPANS_TO_SCAN
                               ? da_span_index_beside(&self->index, spans, rect)
                               : da_free_list_beside(spans, rect);
    rect.h = self->heights[rect.y];
    rect.x -= spans->w[beside.left];
    rect.w += spans->w[beside.left] + spans->w[beside.right];
    int32_t row = DA_MIN(beside.left, beside.right), spare = DA_MAX(beside.left, beside.right);
    if (spare < spans->count) da_free_list_remove(spans, spare);
    spans->count += row == spare;
    da_free_list_set(spans, row, rect);
    if (rect.w == placer->width) {
        da_free_list_remove(spans, row);
        rect = add_band(self, rect);
    }
    da_span_changed(&self->index, spans, row);
    da_span_changed(&self->index, spans, spare);
    if (da_covers((da_size){rect.w, rect.h}, self->refused)) self->refused = DA_NOTHING_REFUSED;
    return DA_OK;
}

static da_status grow(da_placer *placer, int32_t width, int32_t height) {
    shelves *self = (shelves *)placer;
    da_rect right = {placer->width, 0, width - placer->width, 0};
    da_rect below = {0, placer->height, width, height - placer->height};
    DA_TRY(da_reserve(&self->heights, &self->height_capacity, height, sizeof(int16_t)));
    DA_TRY(da_free_list_reserve(&self->spans, placer->height + 1));
    DA_TRY(da_free_list_reserve(&self->bands, 1));
    /* Shelves and bands tile the page from top to bottom. A negative height marks a band. */
    for (int32_t row = 0; row < self->bands.count; row++) {
        self->bands.w[row] = (int16_t)width;
        self->heights[self->bands.y[row]] = (int16_t)-self->bands.h[row];
    }
    placer->width = width;
    self->refused = DA_NOTHING_REFUSED;
    for (; right.w > 0 && right.y < placer->height; right.y += DA_MAX(right.h, -right.h)) {
        right.h = self->heights[right.y];
        if (right.h > 0) DA_TRY(release(placer, right));
    }
    placer->height = height;
    if (below.h > 0) add_band(self, below);
    return DA_OK;
}

static size_t free_rects(const da_placer *placer, da_rect *out) {
    const shelves *self = (const shelves *)placer;
    size_t count = da_free_list_export(&self->spans, out);
    return count + da_free_list_export(&self->bands, out ? out + count : NULL);
}

static void destroy(da_placer *placer) {
    shelves *self = (shelves *)placer;
    da_free_list_destroy(&self->spans);
    da_span_index_drop(&self->index);
    da_free_list_destroy(&self->bands);
    da_free(self->heights);
}

#define SHELF(by)                                                                                  \
    {                                                                                              \
        .name = "shelf", .state_size = sizeof(shelves), .rule = (by), .from_top = (by) == TIGHT,   \
        .clear = clear, .place = place, .destroy = destroy, .release = release, .grow = grow,      \
        .free_rects = free_rects                                                                   \
    }

const da_algorithm da_shelf = SHELF(TIGHT);
const da_algorithm da_loose_shelf = SHELF(LOOSE);
