/* Empties a page by trading rectangles among the others. It is for pages of few rectangles each,
 * where which of them share a page matters more than how they lie.
 *
 * The emptiest page's items go to a pool. Each move clears a few pages, and puts their items and
 * the pool back by best fit. It stands if the pool weighs no more than before, and what waits in
 * the pool grows heavier until it forces its way in. After the ruin and recreate of Gardeyn and
 * Wauters (2022, doi:10.1016/j.ejor.2021.11.031). */
#include "pack/search/search.h"
#include "place/maxrects/free_list.h"

enum {
    MOST_PAGES = 96, /* a larger plan takes part with its emptiest pages only */
    MOST_ITEMS_A_PAGE = 60,
    MOVE_WORK = 200, /* units of work, each about a nanosecond */
    PUT_WORK = 70,
    LOOK_WORK = 2,
    LEAST_LANE_WORK = 5000000,
};

static const float MORE_RUIN = 0.55F, PARTIAL_RUIN = 0.3F, SKIP = 0.05F, JUMP_QUEUE = 0.3F;
static const float TEMPERATURE = 0.002F, UNEVEN_FILL = 0.3F, GROWTH = 0.1F, DECAY = 0.003F;

/* While a trade goes on, an item's `page` is its number among those that take part. */
typedef struct {
    da_free_list free;
    da_item *items;
    size_t capacity;
    int32_t count, area;
    int32_t widest, tallest, largest; /* of its free rectangles */
} contents;

typedef struct {
    contents versions[2], *now, *before; /* `before` is set while a move has changed it */
} page;

typedef struct {
    const da_job *job;
    page pages[MOST_PAGES];
    int32_t page_count, item_count;
    da_size smallest;
    da_item *pool, *loose, *refused; /* in one block */
    int32_t pool_count;
    float *weights, *keys; /* weights are multiples of the area; in one block */
    da_random random;
    int64_t credit, moves;
    da_status status;
} trader;

static float share_of_page(const trader *self, int32_t area) {
    return (float)area / ((float)self->job->page.w * (float)self->job->page.h);
}

static float weight_of(const trader *self, const da_item *item) {
    return self->weights[item->page] * share_of_page(self, da_area(item));
}

static bool chance(trader *self, float odds) { return da_random_unit(&self->random) < odds; }

static da_status put(trader *self, contents *into, da_item item) {
    DA_TRY(da_reserve(&into->items, &into->capacity, into->count + 1, sizeof item));
    DA_TRY(da_free_list_carve(&into->free, da_rect_of(&item), self->smallest));
    into->items[into->count++] = item;
    into->area += da_area(&item);
    into->widest = into->tallest = into->largest = 0;
    for (int32_t row = 0; row < into->free.count; row++) {
        da_rect space = da_free_list_get(&into->free, row);
        into->widest = DA_MAX(into->widest, space.w);
        into->tallest = DA_MAX(into->tallest, space.h);
        into->largest = DA_MAX(into->largest, space.w * space.h);
    }
    self->credit -= PUT_WORK + 4 * LOOK_WORK * into->free.count;
    return DA_OK;
}

static da_status clear(const trader *self, contents *into) {
    da_size size = self->job->page;
    into->count = into->area = 0;
    into->widest = size.w;
    into->tallest = size.h;
    into->largest = size.w * size.h;
    return da_free_list_reset(&into->free, size.w, size.h);
}

/* Starts the page's other version with its first `kept` items, so that the move can be undone. */
static da_status change(trader *self, page *each, int32_t kept) {
    each->before = each->now;
    each->now = &each->versions[each->now == each->versions];
    DA_TRY(clear(self, each->now));
    for (int32_t i = 0; i < kept; i++) DA_TRY(put(self, each->now, each->before->items[i]));
    return DA_OK;
}

static da_status ruin(trader *self, int32_t *loose_count) {
    do {
        page *each = &self->pages[da_random_below(&self->random, self->page_count)];
        if (each->before) continue;
        int32_t count = each->now->count;
        int32_t kept = chance(self, PARTIAL_RUIN) ? da_random_below(&self->random, count) : 0;
        for (int32_t i = kept; i < count; i++) self->loose[(*loose_count)++] = each->now->items[i];
        DA_TRY(change(self, each, kept));
    } while (chance(self, MORE_RUIN));
    return DA_OK;
}

/* Roughly the largest and heaviest first, by a measure that changes from move to move. */
static void sort_loose(trader *self, int32_t count) {
    float noise = 0.8F * da_random_unit(&self->random);
    int32_t lean = da_random_below(&self->random, 4);
    int32_t first =
        chance(self, JUMP_QUEUE) ? da_random_below(&self->random, self->pool_count) : -1;
    for (int32_t i = 0; i < count; i++) {
        da_item item = self->loose[i];
        bool swap = item.may_turn && item.w < item.h;
        float w = (float)(swap ? item.h : item.w) / (float)self->job->page.w;
        float h = (float)(swap ? item.w : item.h) / (float)self->job->page.h;
        float luck = 1 + noise * da_random_unit(&self->random);
        float key = w * h * (lean == 0 ? w : lean == 1 ? h : (w + h) / 2) * luck * luck * luck;
        key *= i == first ? 1000 : self->weights[item.page];
        int32_t j = i;
        for (; j > 0 && self->keys[j - 1] < key; j--) {
            self->keys[j] = self->keys[j - 1];
            self->loose[j] = self->loose[j - 1];
        }
        self->keys[j] = key;
        self->loose[j] = item;
    }
}

static int64_t misfit(const trader *self, da_rect space, da_size size, int32_t rule) {
    int64_t spare_w = space.w - size.w, spare_h = space.h - size.h, side = self->job->page.w;
    int64_t spare_area = space.w * space.h - size.w * size.h;
    if (rule == 0) return DA_MIN(spare_w, spare_h) * side + DA_MAX(spare_w, spare_h);
    if (rule == 1) return DA_MIN(spare_w, spare_h) * side + 2 * spare_area;
    return 10 * DA_MIN(spare_w * size.h, spare_h * size.w) + spare_area;
}

/* Gives the item the free rectangle that it fits best, and returns its page, or NULL. */
static page *best_fit(trader *self, da_item *item, int32_t rule) {
    page *best = NULL;
    int64_t least = INT64_MAX;
    da_size sizes[] = {{item->w, item->h}, {item->h, item->w}};
    for (int turn = 0; turn <= item->may_turn; turn++) {
        da_size size = sizes[turn];
        self->credit -= LOOK_WORK * self->page_count;
        for (page *each = self->pages; each < self->pages + self->page_count; each++) {
            const contents *now = each->now;
            if (size.w * size.h > now->largest || size.w > now->widest || size.h > now->tallest)
                continue;
            self->credit -= 3 * LOOK_WORK * now->free.count;
            for (int32_t row = 0; row < now->free.count; row++) {
                da_rect space = da_free_list_get(&now->free, row);
                if (size.w > space.w || size.h > space.h) continue;
                int64_t value = misfit(self, space, size, rule);
                if (value >= least || (best && chance(self, SKIP))) continue;
                least = value;
                best = each;
                da_put(item, item->page, (da_rect){space.x, space.y, size.w, size.h});
            }
        }
    }
    return best;
}

static da_status move(trader *self) {
    int32_t count = self->pool_count, refused = 0, rule = da_random_below(&self->random, 3);
    float slack = -TEMPERATURE * da_rough_log2(1 - da_random_unit(&self->random));
    for (int32_t i = 0; i < count; i++) slack += weight_of(self, &self->pool[i]);
    memcpy(self->loose, self->pool, count * sizeof(da_item));
    DA_TRY(ruin(self, &count));
    sort_loose(self, count);

    bool stands = true;
    for (da_item *item = self->loose; stands && item < self->loose + count; item++) {
        page *chosen = best_fit(self, item, rule);
        if (chosen && !chosen->before) DA_TRY(change(self, chosen, chosen->now->count));
        if (chosen) {
            DA_TRY(put(self, chosen->now, *item));
            continue;
        }
        self->refused[refused++] = *item;
        slack -= weight_of(self, item);
        stands = slack > -UNEVEN_FILL / 2;
    }
    /* Full pages beside empty ones leave larger holes than evenly filled ones do. */
    for (const page *each = self->pages; each < self->pages + self->page_count; each++) {
        if (!each->before) continue;
        float now = share_of_page(self, each->now->area),
              was = share_of_page(self, each->before->area);
        slack += UNEVEN_FILL * (now * now - was * was);
    }
    stands = stands && (slack >= 0 || refused == 0);
    for (page *each = self->pages; each < self->pages + self->page_count; each++) {
        if (each->before && !stands) each->now = each->before;
        each->before = NULL;
    }
    if (stands) memcpy(self->pool, self->refused, (self->pool_count = refused) * sizeof(da_item));
    return DA_OK;
}

static void trade(void *context, int index) {
    trader *self = (trader *)context + index;
    while (self->status == DA_OK && self->credit > 0 && self->pool_count > 0) {
        self->credit -= MOVE_WORK;
        self->status = move(self);
        if (++self->moves % (2 * self->page_count + 1) != 0) continue;
        for (int32_t i = 0; i < self->pool_count; i++) self->weights[self->pool[i].page] += GROWTH;
        for (int32_t i = 0; i < self->item_count; i++)
            self->weights[i] += (1 - self->weights[i]) * DECAY;
    }
}

/* Takes the pages of `items`, which lie emptiest page first. That one becomes the pool. */
static da_status load(trader *self, const da_item *items, int32_t count) {
    self->item_count = count;
    self->page_count = self->pool_count = 0;
    self->smallest = da_smallest(items, count);
    for (int32_t i = 0; i < count; i++) {
        da_item item = items[i];
        item.page = i;
        self->weights[i] = 1;
        if (items[i].page == items->page) {
            self->pool[self->pool_count++] = item;
            continue;
        }
        if (items[i].page != items[i - 1].page) {
            page *fresh = &self->pages[self->page_count++];
            DA_TRY(clear(self, fresh->now = fresh->versions));
        }
        DA_TRY(put(self, self->pages[self->page_count - 1].now, item));
    }
    return DA_OK;
}

/* Writes a lane's pages over the ones that it took, and renumbers the plan's pages. */
static da_status store(const trader *self, da_plan *plan) {
    da_item *next = plan->items;
    int32_t number = 0, taken = self->page_count + 1;
    for (const page *each = self->pages; each < self->pages + self->page_count; each++) {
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
static da_status save_a_page(da_searcher *searcher, trader *traders, int lanes, da_plan *plan,
                             int64_t *budget) {
    const da_job *job = searcher->job;
    DA_TRY(order_pages(job, plan, true));
    int32_t count = 0;
    while (count < job->count && plan->items[count].page <= MOST_PAGES) count++;
    *budget -= (int64_t)PUT_WORK * (job->count + lanes * count);
    if (count > MOST_PAGES * MOST_ITEMS_A_PAGE) *budget = 0;
    for (int i = 0; i<lanes && * budget> 0; i++) DA_TRY(load(&traders[i], plan->items, count));

    /* The first pages are often easy to save, so rounds start short. */
    for (int64_t round = 200000; *budget > 0 && !searcher->out_of_time; round *= 2) {
        round = DA_MIN(DA_MIN(round, DA_LONGEST_ROUND), *budget / lanes + 1);
        for (int i = 0; i < lanes; i++) traders[i].credit = round;
        da_parallel(trade, traders, lanes, job->options->threads);
        *budget -= round * lanes;
        DA_TRY(da_spend(searcher, round * lanes));
        for (int i = 0; i < lanes; i++) DA_TRY(traders[i].status);
        for (int i = 0; i < lanes; i++)
            if (traders[i].pool_count == 0) return store(&traders[i], plan);
    }
    return DA_OK;
}

static da_status equip(trader *self, da_searcher *searcher) {
    size_t most = DA_MIN(searcher->job->count, MOST_PAGES * MOST_ITEMS_A_PAGE);
    self->job = searcher->job;
    self->random = da_random_bits(&searcher->random);
    self->pool = da_alloc(most, 3 * sizeof(da_item));
    self->weights = da_alloc(most, 2 * sizeof(float));
    if (!self->pool || !self->weights) return DA_NO_MEMORY;
    self->loose = self->pool + most;
    self->refused = self->loose + most;
    self->keys = self->weights + most;
    return DA_OK;
}

static void dismiss(trader *self) {
    for (int i = 0; i < 2 * MOST_PAGES; i++) {
        da_free_list_destroy(&self->pages[i / 2].versions[i % 2].free);
        da_free(self->pages[i / 2].versions[i % 2].items);
    }
    da_free(self->pool);
    da_free(self->weights);
}

da_status da_exchange(da_searcher *searcher, da_plan *plan, int32_t least_pages, int64_t budget) {
    int lanes = 1;
    while (lanes < DA_MOST_LANES && budget / lanes / lanes / lanes >= LEAST_LANE_WORK) lanes *= 2;
    trader *traders = da_alloc_zeroed(lanes, sizeof *traders);
    if (!traders) return DA_NO_MEMORY;
    da_status status = DA_OK;
    for (int i = 0; i < lanes && status == DA_OK; i++) status = equip(&traders[i], searcher);
    while (status == DA_OK && plan->page_count > least_pages && budget > 0 &&
           !searcher->out_of_time)
        status = save_a_page(searcher, traders, lanes, plan, &budget);
    if (status == DA_OK) status = order_pages(searcher->job, plan, false);
    for (int i = 0; i < lanes; i++) dismiss(&traders[i]);
    da_free(traders);
    return status;
}
