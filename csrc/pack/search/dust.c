/* A few giants among much dust. The giants alone decide the size of the page, and a search that
 * also places the dust each time gets to try few arrangements of them. */
#include "pack/search/search.h"

enum { PLACE_WORK = 200 }; /* units of work, each about a nanosecond */

/* Places the dust round the giants, within their page. DA_FULL if there is no room for it. */
static da_status scatter(const da_job *job, da_item *items, int32_t giants, int32_t count) {
    da_size page = da_page_for(job, da_extent_of(items, giants));
    da_placer *placer =
        da_placer_new(&da_maxrects_bl, da_cells_within(job, page.w), da_cells_within(job, page.h));
    if (!placer) return DA_NO_MEMORY;
    placer->smallest = da_smallest(items, count);
    da_status status = da_sort_items(items + giants, count - giants, DA_ORDER_HEIGHT, NULL);
    for (int32_t i = 0; i < count && status == DA_OK; i++) {
        da_rect at = da_rect_of(&items[i]);
        status = i < giants ? da_maxrects_occupy(placer, at)
                            : da_place(placer, at.w, at.h, items[i].may_turn, &at);
        da_put(&items[i], items->page, at);
    }
    da_placer_free(placer);
    return status;
}

static da_status try_without_dust(da_searcher *searcher, da_item *items, da_item *trial,
                                  int32_t count, int64_t *budget) {
    const da_job *job = searcher->job;
    da_size extent = da_extent_of(items, count);
    int64_t room = ((int64_t)extent.w * extent.h - da_total_area(items, count)) / 2;
    memcpy(trial, items, count * sizeof *items);
    DA_TRY(da_sort_items(trial, count, DA_ORDER_AREA, NULL));
    int32_t giants = count;
    while (giants > 1 && (room -= da_area(&trial[giants - 1])) >= 0) giants--;
    if (giants > count / 3) return DA_OK;

    int64_t before = searcher->spent;
    DA_TRY(da_sort_by_place(trial, giants));
    DA_TRY(da_tighten_page(searcher, trial, giants, *budget / 2));
    DA_TRY(da_spend(searcher, (int64_t)PLACE_WORK * count));
    *budget -= searcher->spent - before;
    da_status status = scatter(job, trial, giants, count);
    if (status != DA_OK) return status == DA_FULL ? DA_OK : status;
    if (!da_is_cheaper(da_page_cost(job, da_extent_of(trial, count)), da_page_cost(job, extent)))
        return DA_OK;
    memcpy(items, trial, count * sizeof *items);
    return da_sort_by_place(items, count);
}

da_status da_tighten_without_dust(da_searcher *searcher, da_item *items, int32_t count,
                                  int64_t *budget) {
    if (*budget < 2 * (int64_t)PLACE_WORK * count) return DA_OK;
    da_item *trial = da_alloc(count, sizeof *trial);
    if (!trial) return DA_NO_MEMORY;
    da_status status = try_without_dust(searcher, items, trial, count, budget);
    da_free(trial);
    return status;
}
