/* Fills one page after another, and tightens them. */
#include "pack/search/search.h"

#include <math.h>

enum {
    STRETCHES_A_PAGE = 128,
    LEAST_TIGHTENING = 20000, /* less work than this does nothing for a page */
};

/* Moves items in stretches, which keeps a large set's neighbours in the cache together. */
static void shuffle(da_item *items, int32_t count, int32_t stretch, da_random *random) {
    for (int32_t i = count / stretch - 1; i > 0; i--) {
        da_item *one = items + i * stretch;
        da_item *other = items + da_random_below(random, i + 1) * stretch;
        for (int32_t k = 0; k < stretch; k++) {
            da_item item = one[k];
            one[k] = other[k];
            other[k] = item;
        }
    }
}

/* A page chooses among enough items for variety, and no more, so that time stays linear. */
static int32_t pool_length(const da_item *items, int32_t count, int64_t page_area) {
    int32_t length = 0;
    for (int64_t area = 0; length < count; area += da_area(&items[length++])) {
        if (length >= 128 && area >= 12 * page_area) break;
        if (length >= 1024 && area >= page_area + page_area / 3) break;
    }
    return length;
}

/* The width at which items that leave a page part empty make a nearly square layout. */
static int32_t square_width(const da_job *job, const da_item *items, int32_t count, int64_t area) {
    if (job->strip || !job->options->page.shrink) return job->page.w;
    int64_t roomy = area + area / 24;
    int64_t width = DA_MAX((int64_t)sqrt((double)roomy), da_divide_up(roomy, job->page.h));
    width = DA_MAX(width, da_least_extent(items, count).w);
    return DA_MIN(da_cells_within(job, da_side_for(job, width)), job->page.w);
}

static da_status fill_next_page(da_searcher *searcher, da_item *items, int32_t count, int64_t area,
                                int64_t budget, int32_t *placed) {
    const da_job *job = searcher->job;
    int64_t page_area = (int64_t)job->page.w * job->page.h;
    da_size snug = {area < page_area ? square_width(job, items, count, area) : job->page.w,
                    job->page.h};
    if (snug.w < job->page.w) {
        DA_TRY(da_fill_page(searcher, items, count, snug, 0, placed));
        if (*placed == count) return DA_OK;
        if (job->options->groups) DA_TRY(da_queue_groups(searcher, items, count));
    }
    if (job->options->groups) return da_fill_page_by_groups(searcher, items, count, budget, placed);
    int32_t pool = area < page_area ? count : pool_length(items, count, page_area);
    return da_fill_page(searcher, items, pool, job->page, budget, placed);
}

da_status da_fill_pages(da_searcher *searcher, da_plan *plan, int64_t budget, int32_t *culprit) {
    const da_job *job = searcher->job;
    int64_t area = da_total_area(plan->items, job->count);
    int64_t page_area = (int64_t)job->page.w * job->page.h;
    int64_t pages = da_divide_up(area, page_area);
    int64_t least_pages = budget > 0 ? da_least_pages(job, plan->items, job->count) : 0;
    int64_t page_budget = budget / DA_MAX(DA_MAX(pages, least_pages) - 1, 1);
    if (job->options->groups) {
        DA_TRY(da_queue_groups(searcher, plan->items, job->count));
    } else if (pool_length(plan->items, job->count, page_area) < job->count) {
        /* Each pool has to be a fair sample. */
        int32_t stretch = (int32_t)(job->count / pages / STRETCHES_A_PAGE) + 1;
        shuffle(plan->items, job->count, stretch, &searcher->random);
    }

    plan->page_count = 0;
    for (int32_t first = 0, placed, page = 0; first < job->count; first += placed) {
        da_item *items = plan->items + first;
        int64_t share = DA_MIN(page_budget, budget);
        DA_TRY(fill_next_page(searcher, items, job->count - first, area, share, &placed));
        if (placed == 0) {
            *culprit = items->id;
            return DA_FULL;
        }
        for (int32_t i = 0; i < placed; i++) items[i].page = page;
        area -= da_total_area(items, placed);
        budget -= share;
        page++;
        if (first + placed == job->count) plan->page_count = page;
    }
    return DA_OK;
}

/* Pages share the budget by how much each has to gain. */
static int64_t waste_of(const da_job *job, const da_item *items, int32_t count) {
    da_size page = da_cells_of_page(job, da_extent_of(items, count));
    return (int64_t)page.w * page.h - da_total_area(items, count) + 1;
}

static da_status tighten(da_searcher *searcher, da_item *items, int32_t count, int64_t budget) {
    if (budget < LEAST_TIGHTENING) return DA_OK;
    DA_TRY(da_tighten_without_dust(searcher, items, count, &budget));
    DA_TRY(da_tighten_page(searcher, items, count, budget - budget / 8));
    return da_tighten_by_passes(searcher, items, count, budget / 2);
}

da_status da_tighten_pages(da_searcher *searcher, da_plan *plan, int64_t budget) {
    const da_job *job = searcher->job;
    if (!job->strip && !job->options->page.shrink) return DA_OK;
    if (budget < LEAST_TIGHTENING) return DA_OK;
    int64_t waste = 0;
    for (int32_t first = 0, length; first < job->count; first += length) {
        length = da_page_length(job, plan, first);
        waste += waste_of(job, plan->items + first, length);
    }
    for (int32_t first = 0, length; first < job->count && !searcher->out_of_time; first += length) {
        length = da_page_length(job, plan, first);
        double part = (double)waste_of(job, plan->items + first, length) / (double)waste;
        DA_TRY(tighten(searcher, plan->items + first, length, (int64_t)(part * (double)budget)));
    }
    return DA_OK;
}
