/* What makes one plan better than another: fewer pages, then less area, then squarer pages. */
#include "pack/search/search.h"

da_size da_extent_of(const da_item *items, int32_t count) {
    da_size extent = {0, 0};
    for (const da_item *item = items; item < items + count; item++)
        extent =
            (da_size){DA_MAX(extent.w, item->x + item->w), DA_MAX(extent.h, item->y + item->h)};
    return extent;
}

da_size da_cells_of_page(const da_job *job, da_size extent) {
    da_size page = da_page_for(job, extent);
    return (da_size){da_cells_within(job, page.w), da_cells_within(job, page.h)};
}

da_cost da_page_cost(const da_job *job, da_size extent) {
    da_size page = da_page_for(job, extent);
    return (da_cost){!job->strip, (int64_t)page.w * page.h, DA_MAX(page.w, page.h)};
}

int32_t da_page_length(const da_job *job, const da_plan *plan, int32_t first) {
    int32_t end = first;
    while (end < job->count && plan->items[end].page == plan->items[first].page) end++;
    return end - first;
}

da_cost da_plan_cost(const da_job *job, const da_plan *plan) {
    if (plan->page_count == 0) return (da_cost){INT64_MAX, 0, 0};
    da_cost total = {job->strip ? 0 : plan->page_count, 0, 0};
    for (int32_t first = 0, length; first < job->count; first += length) {
        length = da_page_length(job, plan, first);
        da_size extent = da_extent_of(plan->items + first, length);
        da_cost page = da_page_cost(job, extent);
        total.area += job->strip ? extent.h : page.area; /* a strip's parts are rounded as one */
        total.long_sides += job->strip ? 0 : page.long_sides;
    }
    return total;
}

bool da_is_cheaper(da_cost a, da_cost b) {
    if (a.pages != b.pages) return a.pages < b.pages;
    return a.area != b.area ? a.area < b.area : a.long_sides < b.long_sides;
}

static bool beats(const da_job *job, const da_plan *other, const da_plan *best) {
    if (other->page_count == 0 || best->page_count == 0) return other->page_count > 0;
    return da_is_cheaper(da_plan_cost(job, other), da_plan_cost(job, best));
}

void da_take_cheaper(const da_job *job, da_plan *best, da_plan *other) {
    if (!beats(job, other, best)) return;
    da_plan worse = *best;
    *best = *other;
    *other = worse;
}

void da_keep_cheaper(const da_job *job, da_plan *best, const da_plan *other) {
    if (!beats(job, other, best)) return;
    memcpy(best->items, other->items, job->count * sizeof(da_item));
    best->page_count = other->page_count;
}

da_status da_keep_cheaper_page(const da_job *job, da_item *best, const da_item *other,
                               int32_t count) {
    da_cost bar = da_page_cost(job, da_extent_of(best, count));
    if (!da_is_cheaper(da_page_cost(job, da_extent_of(other, count)), bar)) return DA_OK;
    memcpy(best, other, count * sizeof *best);
    return da_sort_by_place(best, count);
}
