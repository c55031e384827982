/* Saves pages: traders find room on the others for the emptiest one's rectangles. Where a page
 * holds few rectangles, which of them share it matters more than how they lie. */
#include "pack/search/trader.h"

/* Units of work, each about a nanosecond. */
enum { LOAD_WORK = 70, FIRST_ROUND = 200000, LEAST_LANE_WORK = 5000000 };

/* Writes a lane's pages over the ones that it took, and renumbers the plan's pages. */
static da_status store(const da_trader *self, da_plan *plan) {
    da_item *next = plan->items;
    int32_t number = 0, taken = self->page_count + 1;
    for (const da_traded_page *each = self->pages; each < self->pages + self->page_count; each++) {
        for (int32_t i = 0; i < each->now->count; i++) {
            *next = each->now->items[i];
            next++->page = number;
        }
        number += each->now->count > 0;
    }
    for (; next < plan->items + self->job->count; next++) next->page -= taken - number;
    plan->page_count -= taken - number;
    return da_sort_by_place(plan->items, self->item_count);
}

/* Renumbers and sorts the pages by the area on them. */
static da_status order_pages(const da_job *job, da_plan *plan, bool emptiest_first) {
    da_keyed *fills = da_alloc_zeroed(plan->page_count, 2 * sizeof *fills + sizeof(int32_t));
    if (!fills) return DA_NO_MEMORY;
    int32_t *numbers = (int32_t *)(fills + 2 * (size_t)plan->page_count);
    for (const da_item *item = plan->items; item < plan->items + job->count; item++)
        fills[item->page] = (da_keyed){fills[item->page].key + da_area(item), item->page};
    const da_keyed *sorted = da_sort(fills, fills + plan->page_count, plan->page_count);
    for (int32_t i = 0; i < plan->page_count; i++)
        numbers[sorted[i].index] = emptiest_first ? i : plan->page_count - 1 - i;
    for (da_item *item = plan->items; item < plan->items + job->count; item++)
        item->page = numbers[item->page];
    da_free(fills);
    return da_sort_by_place(plan->items, job->count);
}

/* Trades until one lane has emptied its pool or the budget is spent. */
static da_status save_a_page(da_searcher *searcher, da_trader *traders, int lanes, da_plan *plan,
                             int64_t *budget) {
    const da_job *job = searcher->job;
    DA_TRY(order_pages(job, plan, true));
    int32_t count = 0;
    while (count < job->count && plan->items[count].page <= DA_MOST_TRADED_PAGES) count++;
    *budget -= (int64_t)LOAD_WORK * (job->count + lanes * count);
    if (count > DA_MOST_TRADED_ITEMS) *budget = 0;
    if (*budget <= 0) return DA_OK;
    for (int i = 0; i < lanes; i++) DA_TRY(da_load_trader(&traders[i], plan->items, count));

    /* The first pages are often easy to save, so rounds start short. */
    for (int64_t round = FIRST_ROUND; *budget > 0 && !searcher->out_of_time; round *= 2) {
        round = DA_MIN(DA_MIN(round, DA_LONGEST_ROUND), *budget / lanes + 1);
        for (int i = 0; i < lanes; i++) traders[i].credit = round;
        da_parallel(da_trade, traders, lanes, job->options->threads);
        *budget -= round * lanes;
        DA_TRY(da_spend(searcher, round * lanes));
        for (int i = 0; i < lanes; i++) DA_TRY(traders[i].status);
        for (int i = 0; i < lanes; i++)
            if (traders[i].pool_count == 0) return store(&traders[i], plan);
    }
    return DA_OK;
}

da_status da_exchange(da_searcher *searcher, da_plan *plan, int32_t least_pages, int64_t budget) {
    int lanes = 1;
    while (lanes < DA_MOST_LANES && budget / lanes / lanes / lanes >= LEAST_LANE_WORK) lanes *= 2;
    da_trader *traders = da_alloc_zeroed(lanes, sizeof *traders);
    if (!traders) return DA_NO_MEMORY;
    da_status status = DA_OK;
    for (int i = 0; i < lanes && status == DA_OK; i++)
        status = da_equip_trader(&traders[i], searcher);
    while (status == DA_OK && plan->page_count > least_pages && budget > 0 &&
           !searcher->out_of_time)
        status = save_a_page(searcher, traders, lanes, plan, &budget);
    if (status == DA_OK) status = order_pages(searcher->job, plan, false);
    for (int i = 0; i < lanes; i++) da_dismiss_trader(&traders[i]);
    da_free(traders);
    return status;
}
