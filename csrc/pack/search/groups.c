/* Fills a page with whole groups. A loose item counts as a group of one.
 *
 * Groups are chosen by area alone and handed to the beam. Whatever it makes of them is a valid page
 * once the groups that it could not finish are taken off, and shows what to choose next time. */
#include "pack/search/search.h"

enum {
    ATTEMPTS = 6,
    MOST_PASSED_OVER = 200, /* groups that a page looks at in vain, so that time stays linear */
    LAST_RESORT_WORK = 3000000,
};

typedef struct {
    int32_t first, count;
    int64_t area;
    int32_t placed; /* in the last attempt */
    bool banned, on_best_page;
} unit;

typedef struct {
    da_searcher *searcher;
    const da_item *queue;
    unit *units;
    int32_t unit_count, length; /* the stretch of the queue that the page may choose from */
    da_item *trial, *best;      /* their ids are places in the queue */
    int32_t *unit_of;
    int32_t best_count;
    int64_t best_area;
} choice;

static int32_t label_of(const da_job *job, const da_item *item) {
    return da_group_of(job, item) >= 0 ? da_group_of(job, item) : job->count + item->id;
}

da_status da_queue_groups(da_searcher *searcher, da_item *items, int32_t count) {
    const da_job *job = searcher->job;
    float *areas = da_alloc_zeroed(2 * (size_t)job->count, sizeof *areas);
    int32_t *ranks = da_alloc(job->count, sizeof *ranks);
    da_status status = DA_NO_MEMORY;
    if (areas && ranks) {
        for (int32_t i = 0; i < count; i++) {
            ranks[items[i].id] = label_of(job, &items[i]);
            areas[ranks[items[i].id]] += (float)da_area(&items[i]);
        }
        status = da_sort_items(items, count, DA_ORDER_INPUT, ranks);
    }
    if (status == DA_OK) {
        /* Large groups tend to come first, but every page needs some small ones to fill it. */
        da_random seed = da_random_bits(&searcher->random);
        for (int32_t i = 0; i < count; i++) {
            da_random own = seed + (uint64_t)label_of(job, &items[i]);
            float size = da_rough_log2(areas[label_of(job, &items[i])]) + 8 * da_random_unit(&own);
            ranks[items[i].id] = (int32_t)((80 - size) * 256);
        }
        status = da_sort_items(items, count, DA_ORDER_INPUT, ranks);
    }
    da_free(areas);
    da_free(ranks);
    return status;
}

/* Describes the groups at the head of the queue. With no `units` it only counts them. */
static void survey(choice *self, int32_t count, int64_t page_area) {
    const da_job *job = self->searcher->job;
    int64_t area = 0;
    self->unit_count = self->length = 0;
    for (int32_t beyond = 0; self->length < count && beyond < MOST_PASSED_OVER;
         self->unit_count++) {
        unit each = {.first = self->length};
        int32_t label = label_of(job, &self->queue[each.first]);
        for (; self->length < count && label_of(job, &self->queue[self->length]) == label;
             self->length++) {
            each.area += da_area(&self->queue[self->length]);
            if (self->units) self->unit_of[self->length] = self->unit_count;
        }
        each.count = self->length - each.first;
        if (self->units) self->units[self->unit_count] = each;
        area += each.area;
        beyond += area > page_area;
    }
}

/* Tries the first `units` groups that fit in `*room`, which becomes the room to try next, or 0. */
static da_status attempt(choice *self, int32_t units, int64_t budget, int64_t *room) {
    int32_t count = 0, placed = 0;
    int64_t chosen = 0, whole = 0;
    for (unit *each = self->units; each < self->units + self->unit_count; each++) {
        each->placed = 0;
        if (each >= self->units + units || each->banned || chosen + each->area > *room) continue;
        chosen += each->area;
        for (int32_t i = each->first; i < each->first + each->count; i++) {
            self->trial[count] = self->queue[i];
            self->trial[count++].id = i;
        }
    }
    if (chosen <= self->best_area) {
        *room = 0;
        return DA_OK;
    }
    DA_TRY(da_fill_page(self->searcher, self->trial, count, self->searcher->job->page, budget,
                        &placed));
    for (int32_t i = 0; i < placed; i++) self->units[self->unit_of[self->trial[i].id]].placed++;
    for (const unit *each = self->units; each < self->units + self->unit_count; each++)
        whole += each->placed == each->count ? each->area : 0;
    if (whole > self->best_area) {
        self->best_area = whole;
        self->best_count = 0;
        for (int32_t i = 0; i < count; i++) {
            const unit *own = &self->units[self->unit_of[self->trial[i].id]];
            if (own->placed == own->count) self->best[self->best_count++] = self->trial[i];
        }
    }
    /* A few crumbs left over call for a little less area. Anything more is a matter of shape. */
    int64_t left = da_total_area(self->trial + placed, count - placed);
    if (left < chosen / 20)
        *room = left > 0 ? chosen - left - left / 4 : 0;
    else
        for (int32_t i = placed; i < count; i++)
            self->units[self->unit_of[self->trial[i].id]].banned = true;
    return DA_OK;
}

static da_status choose(choice *self, da_item *items, int64_t budget, int64_t page_area) {
    int64_t room = page_area;
    for (int i = 0; i < ATTEMPTS && room > 0; i++)
        DA_TRY(attempt(self, self->unit_count, budget / 3, &room));
    if (self->best_count == 0) {
        self->units[0].banned = false;
        DA_TRY(attempt(self, 1, DA_MAX(budget, LAST_RESORT_WORK), &page_area));
    }
    int32_t next = 0;
    for (; next < self->best_count; next++) {
        self->units[self->unit_of[self->best[next].id]].on_best_page = true;
        self->best[next].id = self->queue[self->best[next].id].id;
    }
    for (int32_t i = 0; i < self->length; i++)
        if (!self->units[self->unit_of[i]].on_best_page) self->best[next++] = self->queue[i];
    memcpy(items, self->best, self->length * sizeof *items);
    return DA_OK;
}

da_status da_fill_page_by_groups(da_searcher *searcher, da_item *items, int32_t count,
                                 int64_t budget, int32_t *placed) {
    int64_t page_area = (int64_t)searcher->job->page.w * searcher->job->page.h;
    choice self = {.searcher = searcher, .queue = items};
    survey(&self, count, page_area);
    self.units = da_alloc(self.unit_count, sizeof(unit));
    self.unit_of = da_alloc(self.length, sizeof(int32_t));
    self.trial = da_alloc(self.length, 2 * sizeof(da_item));
    da_status status = DA_NO_MEMORY;
    if (self.units && self.unit_of && self.trial) {
        self.best = self.trial + self.length;
        survey(&self, count, page_area);
        status = choose(&self, items, budget, page_area);
    }
    *placed = self.best_count;
    da_free(self.units);
    da_free(self.unit_of);
    da_free(self.trial);
    return status;
}
