#include "pack/search/targets.h"

enum { TURN_WORK = 2, TARGET_WORK = 30 }; /* units of work, each about a nanosecond */

/* The word at `index` of a set of bits that is shifted up by `by`. */
static uint64_t shifted(const uint64_t *bits, int32_t index, int32_t by) {
    int32_t from = index - by / 64, part = by % 64;
    uint64_t high = from >= 0 ? bits[from] << part : 0;
    return from >= 1 && part ? high | bits[from - 1] >> (64 - part) : high;
}

static uint64_t *subset_sums(const da_item *items, int32_t count, bool of_widths, int32_t limit) {
    int32_t words = limit / 64 + 1;
    uint64_t *sums = da_alloc_zeroed(words, sizeof *sums);
    if (!sums) return NULL;
    sums[0] = 1;
    for (const da_item *item = items; item < items + count; item++) {
        int32_t side = of_widths ? item->w : item->h;
        int32_t other = item->may_turn ? item->w + item->h - side : side;
        while (words > 0 && sums[words - 1] == UINT64_MAX) words--; /* nothing to add up there */
        for (int32_t i = words - 1; i >= 0; i--)
            if (sums[i] != UINT64_MAX) sums[i] |= shifted(sums, i, side) | shifted(sums, i, other);
    }
    return sums;
}

da_status da_find_targets(da_targets *targets, const da_job *job, const da_item *items,
                          int32_t count) {
    *targets = (da_targets){.job = job, .area = da_total_area(items, count)};
    targets->least.w = da_least_extent(items, count).w;
    targets->least.h = (int32_t)da_least_height(items, count, job->page.w);
    int32_t height = job->strip ? da_extent_of(items, count).h : job->page.h;
    targets->widths = subset_sums(items, count, true, job->page.w);
    targets->heights = subset_sums(items, count, false, height);
    return targets->widths && targets->heights ? DA_OK : DA_NO_MEMORY;
}

void da_free_targets(da_targets *targets) {
    da_free(targets->widths);
    da_free(targets->heights);
}

static bool is_sum(const uint64_t *sums, int32_t length) {
    return sums[length / 64] >> length % 64 & 1;
}

static int32_t down_to_sum(const uint64_t *sums, int32_t length) {
    while (!is_sum(sums, length)) length -= sums[length / 64] ? 1 : length % 64 + 1;
    return length;
}

da_size da_target_at(const da_targets *targets, int32_t width, da_cost bar) {
    const da_job *job = targets->job;
    int64_t side = da_side_for(job, job->strip ? job->page.w : width);
    int32_t w = DA_MIN(da_cells_within(job, side), job->page.w);
    int32_t h = da_cells_within(job, job->options->page.square ? side : bar.area / side);
    h = DA_MIN(h, job->page.h);
    if (h > 0 && !da_is_cheaper(da_page_cost(job, (da_size){w, h}), bar))
        h = job->options->page.square ? 0 : da_cells_within(job, da_side_for(job, h) - 1);
    if ((int64_t)w * h < targets->area) return (da_size){w, 0};
    da_size sums = {down_to_sum(targets->widths, w), down_to_sum(targets->heights, h)};
    bool holds = (int64_t)sums.w * sums.h >= targets->area && sums.w >= targets->least.w &&
                 sums.h >= targets->least.h;
    return (da_size){sums.w, holds ? sums.h : 0};
}

da_size da_target_near(const da_targets *targets, int32_t width, da_cost bar, int64_t *credit) {
    const da_job *job = targets->job;
    if (job->strip) return da_target_at(targets, job->page.w, bar);
    int32_t low = (int32_t)DA_MAX(targets->least.w, targets->area / job->page.h),
            high = job->page.w;
    width = DA_MIN(DA_MAX(width, low), high);
    for (int32_t turn = 0, turns = 2 * DA_MAX(width - low, high - width); turn <= turns; turn++) {
        int32_t each = turn % 2 ? width + turn / 2 + 1 : width - turn / 2;
        *credit -= TURN_WORK;
        if (each < low || each > high || !is_sum(targets->widths, each)) continue;
        *credit -= TARGET_WORK;
        da_size found = da_target_at(targets, each, bar);
        if (found.h > 0) return found;
    }
    return (da_size){0, 0};
}
