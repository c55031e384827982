#include "pack/search/trader.h"

/* Units of work, each about a nanosecond. */
enum { MOVE_WORK = 200, PUT_WORK = 70, LOOK_WORK = 2 };

/* The odds in a move. */
static const float MORE_RUIN = 0.55F, PARTIAL_RUIN = 0.3F, SKIP = 0.05F, JUMP_QUEUE = 0.3F;
/* What lets a worse move stand, in pages of area; and how fast weights rise and fall. */
static const float TEMPERATURE = 0.002F, UNEVEN_FILL = 0.3F, GROWTH = 0.1F, DECAY = 0.003F;

static float share_of_page(const da_trader *self, int32_t area) {
    return (float)area / ((float)self->job->page.w * (float)self->job->page.h);
}

static float weight_of(const da_trader *self, const da_item *item) {
    return self->weights[item->page] * share_of_page(self, da_area(item));
}

static bool chance(da_trader *self, float odds) { return da_random_unit(&self->random) < odds; }

static da_status put(da_trader *self, da_contents *into, da_item item) {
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

static da_status clear(const da_trader *self, da_contents *into) {
    da_size size = self->job->page;
    into->count = into->area = 0;
    into->widest = size.w;
    into->tallest = size.h;
    into->largest = size.w * size.h;
    return da_free_list_reset(&into->free, size.w, size.h);
}

/* Starts the page's other version with its first `kept` items, so that the move can be undone. */
static da_status change(da_trader *self, da_traded_page *each, int32_t kept) {
    each->before = each->now;
    each->now = &each->versions[each->now == each->versions];
    DA_TRY(clear(self, each->now));
    for (int32_t i = 0; i < kept; i++) DA_TRY(put(self, each->now, each->before->items[i]));
    return DA_OK;
}

static da_status ruin(da_trader *self, int32_t *loose_count) {
    do {
        da_traded_page *each = &self->pages[da_random_below(&self->random, self->page_count)];
        if (each->before) continue;
        int32_t count = each->now->count;
        int32_t kept = chance(self, PARTIAL_RUIN) ? da_random_below(&self->random, count) : 0;
        for (int32_t i = kept; i < count; i++) self->loose[(*loose_count)++] = each->now->items[i];
        DA_TRY(change(self, each, kept));
    } while (chance(self, MORE_RUIN));
    return DA_OK;
}

/* Roughly the largest and heaviest first, by a measure that changes from move to move. */
static void sort_loose(da_trader *self, int32_t count) {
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

static int64_t misfit(const da_trader *self, da_rect space, da_size size, int32_t rule) {
    int64_t spare_w = space.w - size.w, spare_h = space.h - size.h, side = self->job->page.w;
    int64_t spare_area = space.w * space.h - size.w * size.h;
    if (rule == 0) return DA_MIN(spare_w, spare_h) * side + DA_MAX(spare_w, spare_h);
    if (rule == 1) return DA_MIN(spare_w, spare_h) * side + 2 * spare_area;
    return 10 * DA_MIN(spare_w * size.h, spare_h * size.w) + spare_area;
}

/* Gives the item the free rectangle that it fits best, and returns its page, or NULL. */
static da_traded_page *best_fit(da_trader *self, da_item *item, int32_t rule) {
    da_traded_page *best = NULL;
    int64_t least = INT64_MAX;
    da_size sizes[] = {{item->w, item->h}, {item->h, item->w}};
    for (int turn = 0; turn <= item->may_turn; turn++) {
        da_size size = sizes[turn];
        self->credit -= LOOK_WORK * self->page_count;
        for (da_traded_page *each = self->pages; each < self->pages + self->page_count; each++) {
            const da_contents *now = each->now;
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

static da_status move(da_trader *self) {
    int32_t count = self->pool_count, refused = 0, rule = da_random_below(&self->random, 3);
    float slack = -TEMPERATURE * da_rough_log2(1 - da_random_unit(&self->random));
    for (int32_t i = 0; i < count; i++) slack += weight_of(self, &self->pool[i]);
    memcpy(self->loose, self->pool, count * sizeof(da_item));
    DA_TRY(ruin(self, &count));
    sort_loose(self, count);

    bool stands = true;
    for (da_item *item = self->loose; stands && item < self->loose + count; item++) {
        da_traded_page *chosen = best_fit(self, item, rule);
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
    for (const da_traded_page *each = self->pages; each < self->pages + self->page_count; each++) {
        if (!each->before) continue;
        float now = share_of_page(self, each->now->area),
              was = share_of_page(self, each->before->area);
        slack += UNEVEN_FILL * (now * now - was * was);
    }
    stands = stands && (slack >= 0 || refused == 0);
    for (da_traded_page *each = self->pages; each < self->pages + self->page_count; each++) {
        if (each->before && !stands) each->now = each->before;
        each->before = NULL;
    }
    if (stands) memcpy(self->pool, self->refused, (self->pool_count = refused) * sizeof(da_item));
    return DA_OK;
}

void da_trade(void *context, int index) {
    da_trader *self = (da_trader *)context + index;
    while (self->status == DA_OK && self->credit > 0 && self->pool_count > 0) {
        self->credit -= MOVE_WORK;
        self->status = move(self);
        if (++self->moves % (2 * self->page_count + 1) != 0) continue;
        for (int32_t i = 0; i < self->pool_count; i++) self->weights[self->pool[i].page] += GROWTH;
        for (int32_t i = 0; i < self->item_count; i++)
            self->weights[i] += (1 - self->weights[i]) * DECAY;
    }
}

da_status da_load_trader(da_trader *self, const da_item *items, int32_t count) {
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
            da_traded_page *fresh = &self->pages[self->page_count++];
            DA_TRY(clear(self, fresh->now = fresh->versions));
        }
        DA_TRY(put(self, self->pages[self->page_count - 1].now, item));
    }
    return DA_OK;
}

da_status da_equip_trader(da_trader *self, da_searcher *searcher) {
    size_t most = DA_MIN(searcher->job->count, DA_MOST_TRADED_ITEMS);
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

void da_dismiss_trader(da_trader *self) {
    for (int i = 0; i < 2 * DA_MOST_TRADED_PAGES; i++) {
        da_free_list_destroy(&self->pages[i / 2].versions[i % 2].free);
        da_free(self->pages[i / 2].versions[i % 2].items);
    }
    da_free(self->pool);
    da_free(self->weights);
}
