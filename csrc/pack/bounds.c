/* Lower bounds: what no layout can beat. */
#include "pack/job.h"

int64_t da_total_area(const da_item *items, int32_t count) {
    int64_t area = 0;
    for (int32_t i = 0; i < count; i++) area += da_area(&items[i]);
    return area;
}

da_size da_smallest(const da_item *items, int32_t count) {
    da_size smallest = {DA_MAX_SIDE, DA_MAX_SIDE};
    for (int32_t i = 0; i < count; i++) {
        da_size sides = da_least_sides(&items[i]);
        smallest = (da_size){DA_MIN(smallest.w, sides.w), DA_MIN(smallest.h, sides.h)};
    }
    return smallest;
}

da_size da_least_extent(const da_item *items, int32_t count) {
    da_size least = {1, 1};
    for (int32_t i = 0; i < count; i++) {
        da_size sides = da_least_sides(&items[i]);
        least = (da_size){DA_MAX(least.w, sides.w), DA_MAX(least.h, sides.h)};
    }
    return least;
}

int32_t da_least_pages(const da_job *job, const da_item *items, int32_t count) {
    if (job->strip) return count > 0;
    int64_t giants = 0; /* no two of them share a page */
    for (int32_t i = 0; i < count; i++) {
        da_size least = da_least_sides(&items[i]);
        giants += (2 * least.w > job->page.w) & (2 * least.h > job->page.h);
    }
    int64_t by_area = da_divide_up(da_total_area(items, count), (int64_t)job->page.w * job->page.h);
    return (int32_t)DA_MAX(giants, by_area);
}

int64_t da_least_height(const da_item *items, int32_t count, int32_t width) {
    int64_t stacked = 0; /* of those too wide to lie side by side */
    int32_t tallest = 0;
    for (int32_t i = 0; i < count; i++) {
        da_size least = da_least_sides(&items[i]);
        tallest = DA_MAX(tallest, least.h);
        stacked += 2 * least.w > width ? least.h : 0;
    }
    int64_t by_area = da_divide_up(da_total_area(items, count), width);
    return DA_MAX(by_area, DA_MAX(stacked, tallest));
}

static int64_t area_of_page(const da_job *job, da_size extent) {
    da_size page = da_page_for(job, extent);
    return (int64_t)page.w * page.h;
}

/* Tries each allowed width. It is for rules that allow few of them. */
static int64_t least_single_page(const da_job *job, da_size least, int64_t area) {
    int64_t best = area_of_page(job, job->page);
    for (int32_t w = job->page.w; w >= least.w; w = da_cells_within(job, da_side_for(job, w) - 1)) {
        int64_t h = DA_MAX(da_divide_up(area, w), least.h);
        if (h > job->page.h) break;
        best = DA_MIN(best, area_of_page(job, (da_size){w, (int32_t)h}));
    }
    return best;
}

int64_t da_least_area(const da_job *job, const da_item *items, int32_t count, int32_t pages,
                      int32_t least_pages) {
    const da_page_rules *rules = &job->options->page;
    if (count == 0) return 0;
    if (job->strip)
        return da_side_for(job, job->page.w) *
               da_side_for(job, da_least_height(items, count, job->page.w));
    if (!rules->shrink) return least_pages * area_of_page(job, job->page);

    int64_t cells = da_total_area(items, count), bare = 0;
    da_size least = da_least_extent(items, count);
    for (int32_t i = 0; i < count; i++)
        bare += (int64_t)(items[i].w - job->gap) * (items[i].h - job->gap);
    if (pages == 1 && (rules->power_of_two || rules->square))
        return least_single_page(job, least, cells);
    /* Two halved pages hold no more than one, so only the last of the fewest pages can be smaller.
     */
    int64_t beyond = cells - (int64_t)(pages - 1) * job->page.w * job->page.h;
    if (rules->power_of_two && beyond > (int64_t)job->gap * (job->page.w + job->page.h))
        return (pages - 1) * area_of_page(job, job->page) +
               least_single_page(job, (da_size){1, 1}, beyond);
    /* The padding of the last row and column hangs over the edge of each page. */
    int64_t overhang = (int64_t)pages * job->gap * (job->page.w + job->page.h);
    int64_t area = DA_MAX(cells - overhang, bare) * job->options->align * job->options->align;
    return pages == 1 ? DA_MAX(area, area_of_page(job, least)) : area;
}
