/* A few giants among much dust. The giants alone decide the size of the page, and a search that
 * also places the dust each time gets to try few arrangements of them. */
#include "pack/search/search.h"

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
    DA_TRY(da_sort_items(trial + giants, count - giants, DA_ORDER_HEIGHT, NULL));
    da_size page = da_cells_of_page(job, da_extent_of(trial, giants));
    da_status status = da_pass_within(searcher, &da_maxrects_bl, page, trial, giants, count);
    *budget -= searcher->spent - before;
    if (status != DA_OK) return status == DA_FULL ? DA_OK : status;
    return da_keep_cheaper_page(job, items, trial, count);
}

da_status da_tighten_without_dust(da_searcher *searcher, da_item *items, int32_t count,
                                  int64_t *budget) {
    if (*budget < 2 * (int64_t)DA_PASS_WORK * count) return DA_OK;
    da_item *trial = da_alloc(count, sizeof *trial);
    if (!trial) return DA_NO_MEMORY;
    da_status status = try_without_dust(searcher, items, trial, count, budget);
    da_free(trial);
    return status;
}
