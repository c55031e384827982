/* Plain passes of MaxRects. They put a floor under the search, and they can pack round pinned
 * rectangles, which a skyline cannot. */
#include "pack/search/targets.h"

da_status da_pass_within(da_searcher *searcher, const da_algorithm *algorithm, da_size size,
                         da_item *items, int32_t kept, int32_t count) {
    DA_TRY(da_spend(searcher, (int64_t)DA_PASS_WORK * count));
    da_placer *placer = da_placer_new(algorithm, size.w, size.h);
    if (!placer) return DA_NO_MEMORY;
    placer->smallest = da_smallest(items, count);
    da_status status = DA_OK;
    for (da_item *item = items; item < items + count && status == DA_OK; item++) {
        da_rect at = da_rect_of(item);
        status = item < items + kept ? da_occupy(placer, at)
                                     : da_place(placer, at.w, at.h, item->may_turn, &at);
        da_put(item, item->page, at);
    }
    da_placer_free(placer);
    return status;
}

static da_status try_rules(da_searcher *searcher, const da_targets *targets, da_item *items,
                           da_item *trial, int32_t count, int64_t end) {
    static const da_algorithm *const rules[] = {&da_maxrects_bl, &da_maxrects_bssf,
                                                &da_maxrects_baf};
    static const da_order orders[] = {DA_ORDER_HEIGHT, DA_ORDER_WIDTH, DA_ORDER_AREA,
                                      DA_ORDER_LONG_SIDE};
    for (int way = 0; way < 12 && searcher->spent < end;) {
        da_size extent = da_extent_of(items, count);
        da_size target = da_target_at(targets, extent.w, da_page_cost(searcher->job, extent));
        if (target.h == 0) break;
        memcpy(trial, items, count * sizeof *items);
        DA_TRY(da_sort_items(trial, count, orders[way % 4], NULL));
        da_status status = da_pass_within(searcher, rules[way / 4], target, trial, 0, count);
        if (status == DA_FULL) {
            way++;
            continue;
        }
        DA_TRY(status);
        DA_TRY(da_keep_cheaper_page(searcher->job, items, trial, count));
    }
    return DA_OK;
}

da_status da_tighten_by_passes(da_searcher *searcher, da_item *items, int32_t count,
                               int64_t budget) {
    /* A pass next to never gets below this much waste. */
    da_size extent = da_extent_of(items, count);
    if ((int64_t)extent.w * extent.h * 993 < da_total_area(items, count) * 1000) return DA_OK;
    da_targets targets;
    da_status status = da_find_targets(&targets, searcher->job, items, count);
    da_item *trial = da_alloc(count, sizeof *trial);
    if (!trial) status = DA_NO_MEMORY;
    if (status == DA_OK)
        status = try_rules(searcher, &targets, items, trial, count, searcher->spent + budget);
    da_free(trial);
    da_free_targets(&targets);
    return status;
}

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
    da_take_cheaper(job, best, scratch);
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
