/* Plain passes of MaxRects. They put a floor under the search, and they can pack round pinned
 * rectangles, which a skyline cannot. */
#include "pack/search/search.h"

static da_status try_pass(const da_job *job, const da_algorithm *algorithm, da_size size,
                          const da_item *items, da_plan *scratch, da_plan *best, int32_t *culprit) {
    memcpy(scratch->items, items, job->count * sizeof(da_item));
    DA_TRY(da_sort_items(scratch->items, job->count, DA_ORDER_HEIGHT, NULL));
    da_placer *placer = da_placer_new(algorithm, size.w, size.h);
    if (!placer) return DA_NO_MEMORY;
    da_status status = da_one_pass(job, placer, size, scratch, culprit);
    da_placer_free(placer);
    if (status == DA_FULL) return DA_OK;
    DA_TRY(status);
    DA_TRY(da_sort_by_place(scratch->items, job->count));
    da_keep_cheaper(job, best, scratch);
    return DA_OK;
}

da_status da_try_passes(const da_job *job, const da_item *items, da_plan *best, int32_t *culprit) {
    da_plan scratch = {.items = da_alloc(job->count, sizeof(da_item))};
    if (!scratch.items) return DA_NO_MEMORY;
    da_status status = try_pass(job, &da_maxrects_bl, job->page, items, &scratch, best, culprit);

    /* Pages with pinned rectangles should grow in one direction, or not at all. */
    int32_t pinned = 0;
    for (int32_t i = 0; i < job->count; i++)
        if (da_is_pinned(job, &items[i])) scratch.items[pinned++] = items[i];
    da_size held = da_extent_of(scratch.items, pinned);
    if (job->strip) held.w = job->page.w;
    da_size sizes[] = {held, {held.w, job->page.h}, {job->page.w, held.h}};
    for (int i = 0; i < 6 && pinned > 0 && status == DA_OK; i++)
        status = try_pass(job, i % 2 ? &da_maxrects_bssf : &da_maxrects_bl, sizes[i / 2], items,
                          &scratch, best, culprit);
    da_free(scratch.items);
    return status;
}
