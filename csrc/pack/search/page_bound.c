/* A lower bound on pages that sees more than area does.
 *
 * A dual feasible function rounds lengths up or down so that any which fitted along a side still
 * do. The area bound then holds for the rounded sizes too, and is often higher. The two families
 * here are from Carlier, Clautiaux and Moukrim (2007). */
#include "pack/search/search.h"

enum { MOST_ITEMS = 256, MOST_STEPS = 24, MOST_ROUNDINGS = 2 * MOST_STEPS + 1 };

/* One function, applied to the page's side and to each item as it lies and as it would if turned.
 */
typedef struct {
    int32_t side, upright[MOST_ITEMS], turned[MOST_ITEMS];
} rounding;

static int32_t rounded(int32_t length, int32_t side, int32_t step, bool counting) {
    if (!counting) return length > side - step ? side : length >= step ? length : 0;
    if (2 * length > side) return 2 * (side / step - (side - length) / step);
    return 2 * length == side ? side / step : 2 * (length / step);
}

static void round_all(rounding *out, const da_item *items, int32_t count, bool widths, int32_t side,
                      int32_t step, bool counting) {
    out->side = rounded(side, side, step, counting);
    for (int32_t i = 0; i < count; i++) {
        int32_t along = widths ? items[i].w : items[i].h, across = items[i].w + items[i].h - along;
        out->upright[i] = rounded(along, side, step, counting);
        out->turned[i] = rounded(items[i].may_turn ? across : along, side, step, counting);
    }
}

/* Steps worth trying are the lengths that items have, or just fail to leave. Returns how many. */
static int32_t find_roundings(rounding *out, const da_item *items, int32_t count, bool widths,
                              int32_t side) {
    da_keyed steps[2 * MOST_ITEMS];
    for (int32_t i = 0; i < count; i++) {
        int32_t length = widths ? items[i].w : items[i].h;
        steps[i].key = 2 * length <= side ? length : DA_MIN(side - length + 1, side / 2);
    }
    da_keyed *sorted = da_sort(steps, steps + count, count);
    int32_t distinct = 0, made = 0;
    for (int32_t i = 0; i < count; i++)
        if (sorted[i].key > 1 && (distinct == 0 || sorted[i].key != sorted[distinct - 1].key))
            sorted[distinct++] = sorted[i];
    round_all(&out[made++], items, count, widths, side, 1, false);
    for (int32_t i = DA_MAX(distinct - MOST_STEPS, 0); i < distinct; i++)
        for (int counting = 0; counting <= 1; counting++)
            round_all(&out[made++], items, count, widths, side, (int32_t)sorted[i].key, counting);
    return made;
}

da_status da_raise_page_bound(const da_job *job, const da_item *items, int32_t *least_pages) {
    int32_t count = job->count;
    if (count > MOST_ITEMS || job->strip) return DA_OK;
    rounding *widths = da_alloc(2 * (size_t)MOST_ROUNDINGS, sizeof *widths);
    if (!widths) return DA_NO_MEMORY;
    rounding *heights = widths + MOST_ROUNDINGS;
    int32_t width_count = find_roundings(widths, items, count, true, job->page.w);
    int32_t height_count = find_roundings(heights, items, count, false, job->page.h);
    for (const rounding *w = widths; w < widths + width_count; w++)
        for (const rounding *h = heights; h < heights + height_count; h++) {
            int64_t area = 0;
            for (int32_t i = 0; i < count; i++)
                area += DA_MIN(w->upright[i] * h->upright[i], w->turned[i] * h->turned[i]);
            while ((int64_t)*least_pages * w->side * h->side < area) ++*least_pages;
        }
    da_free(widths);
    return DA_OK;
}
