/* One pass of one placement algorithm: each page takes all that it can, in order, of what is left.
 *
 * On each page the pinned rectangles come first, then whole groups, then the loose ones. */
#include "pack/job.h"

enum {
    BUNCH = 16,          /* loose items under one leaf of the tree */
    GROUP_REFUSALS = 12, /* a refused group costs a replay of the page, so a page tries few */
    KNOWN_REFUSALS = 16,
    OFFERS_A_POLL = 8192,
};

typedef struct {
    int32_t first, count; /* in the pass's `queue` */
    int32_t home;         /* the page of a pinned member, or -1 */
    int64_t area;
} group;

typedef struct {
    const da_job *job;
    da_placer *placer;
    da_size size;
    da_item *items;
    int32_t page, waiting; /* the page being filled; the items without a page */
    uint32_t offers;

    int32_t *queue; /* item indices: the pinned by page, then group by group, then the loose */
    int32_t pins_from, pins_to, loose_from;
    group *groups;
    int32_t group_count, groups_done;
    da_keyed *taken; /* the groups on this page, in the order that it took them */
    int32_t taken_count;

    /* A binary tree of the least width and height that wait below each node, so that a page can
     * pass over whole stretches of items that are no smaller than one it refused. */
    da_size *tree;
    int32_t leaves;
    da_size refused[KNOWN_REFUSALS];
    int32_t refused_count;
} pass;

static const da_size NOTHING = {INT32_MAX, INT32_MAX};

static da_size least_of(da_size a, da_size b) {
    return (da_size){DA_MIN(a.w, b.w), DA_MIN(a.h, b.h)};
}

/* The item keeps the way that it came until `settle`, so that a replay offers it the same way. */
static da_status offer(pass *self, da_item *item, bool settle) {
    const da_pack_options *options = self->job->options;
    if (options->poll && ++self->offers % OFFERS_A_POLL == 0) {
        /* A pass that the search makes is a small part of its work. */
        double done = options->placer ? 1 - (double)self->waiting / self->job->count : 0;
        if (options->poll(options->context, done) == DA_ABORT) return DA_STOPPED;
    }
    if (options->offering) options->offering(options->context, item->id);
    da_rect at;
    DA_TRY(da_place(self->placer, item->w, item->h, item->may_turn, &at));
    if (!settle) return DA_OK;
    da_put(item, self->page, at);
    self->waiting--;
    return DA_OK;
}

static da_status offer_group(pass *self, const group *members, bool settle) {
    for (int32_t k = 0; k < members->count; k++)
        DA_TRY(offer(self, &self->items[self->queue[members->first + k]], settle));
    return DA_OK;
}

/* Clears the page and puts back its pinned items and the groups that it has taken. */
static da_status replay(pass *self, bool settle) {
    DA_TRY(da_placer_clear(self->placer, self->size.w, self->size.h));
    if (self->group_count == 0) self->placer->smallest = self->tree[1];
    for (int32_t k = self->pins_from; k < self->pins_to; k++)
        DA_TRY(da_occupy(self->placer, da_rect_of(&self->items[self->queue[k]])));
    for (int32_t k = 0; k < self->taken_count; k++)
        DA_TRY(offer_group(self, &self->groups[self->taken[k].index], settle));
    return DA_OK;
}

static da_status take_groups(pass *self, int32_t *culprit) {
    int64_t room = (int64_t)self->size.w * self->size.h;
    int32_t refusals = 0;
    for (int32_t g = self->groups_done; g < self->group_count; g++) {
        group *each = &self->groups[g];
        bool at_home = each->home == self->page;
        bool blank = self->taken_count == 0 && self->pins_from == self->pins_to;
        if (each->count == 0 || (each->home >= 0 && !at_home)) continue;
        if (!at_home && refusals >= GROUP_REFUSALS) break;
        da_status status = each->area > room ? DA_FULL : offer_group(self, each, false);
        if (status == DA_OK) {
            self->taken[self->taken_count++].index = g;
            room -= each->area;
        } else if (status != DA_FULL || blank || at_home) {
            *culprit = self->items[self->queue[each->first]].id;
            return status;
        } else if (each->area <= room) {
            refusals++;
            DA_TRY(replay(self, false));
        }
    }
    DA_TRY(replay(self, true));
    while (self->taken_count > 0) self->groups[self->taken[--self->taken_count].index].count = 0;
    while (self->groups_done < self->group_count && self->groups[self->groups_done].count == 0)
        self->groups_done++;
    return DA_OK;
}

static bool known_to_fail(const pass *self, da_size size) {
    for (int32_t k = 0; k < self->refused_count; k++)
        if (size.w >= self->refused[k].w && size.h >= self->refused[k].h) return true;
    if (size.w == NOTHING.w) return true;
    /* Until the first refusal, asking would only slow the page down. */
    const da_algorithm *algorithm = self->placer->algorithm;
    return self->refused_count > 0 && algorithm->has_room &&
           !algorithm->has_room(self->placer, size);
}

static void note_refusal(pass *self, da_size size) {
    int32_t kept = 0;
    for (int32_t k = 0; k < self->refused_count; k++)
        if (self->refused[k].w < size.w || self->refused[k].h < size.h)
            self->refused[kept++] = self->refused[k];
    self->refused_count = DA_MIN(kept, KNOWN_REFUSALS - 1);
    self->refused[self->refused_count++] = size;
}

/* Offers the loose items below `node` if `offering`, and brings the tree up to date. */
static da_status walk(pass *self, int32_t node, bool offering) {
    if (offering && known_to_fail(self, self->tree[node])) return DA_OK;
    if (node < self->leaves) {
        DA_TRY(walk(self, 2 * node, offering));
        DA_TRY(walk(self, 2 * node + 1, offering));
        self->tree[node] = least_of(self->tree[2 * node], self->tree[2 * node + 1]);
        return DA_OK;
    }
    da_size least = NOTHING;
    int32_t first = self->loose_from + (node - self->leaves) * BUNCH;
    for (int32_t k = first; k < DA_MIN(first + BUNCH, self->job->count); k++) {
        da_item *item = &self->items[self->queue[k]];
        if (item->page >= 0) continue;
        if (offering && !known_to_fail(self, da_least_sides(item))) {
            da_status status = offer(self, item, true);
            if (status == DA_OK) continue;
            if (status != DA_FULL) return status;
            note_refusal(self, (da_size){item->w, item->h});
        }
        least = least_of(least, da_least_sides(item));
    }
    self->tree[node] = least;
    return DA_OK;
}

/* Gives each group a number in order of first appearance; those with a home come first. */
static void number_groups(pass *self, int32_t *numbers) {
    const da_job *job = self->job;
    for (int32_t i = 0; i < job->count; i++) numbers[i] = -1;
    for (int homeless = 0; homeless <= 1; homeless++)
        for (int32_t i = 0; i < job->count; i++) {
            const da_item *item = &self->items[i];
            int32_t label = da_group_of(job, item);
            if (label < 0 || numbers[label] >= 0 || !(homeless || item->page >= 0)) continue;
            numbers[label] = self->group_count;
            self->groups[self->group_count++] = (group){.home = item->page};
        }
}

/* Sorts the queue into its three parts. Returns how many items are pinned. */
static int32_t form_queue(pass *self, int32_t *numbers) {
    const da_job *job = self->job;
    uint32_t count = job->count;
    int32_t pinned = 0;
    number_groups(self, numbers);
    for (int32_t i = 0; i < job->count; i++) {
        const da_item *item = &self->items[i];
        int32_t label = da_group_of(job, item);
        uint32_t key = item->page >= 0 ? (uint32_t)item->page
                       : label >= 0    ? DA_MAX_RECTS + (uint32_t)numbers[label]
                                       : DA_MAX_RECTS + count;
        self->taken[i] = (da_keyed){key, i};
    }
    const da_keyed *sorted = da_sort(self->taken, self->taken + count, count);
    for (int32_t k = 0; k < job->count; k++) {
        const da_item *item = &self->items[self->queue[k] = sorted[k].index];
        int32_t label = da_group_of(job, item);
        pinned += item->page >= 0;
        self->loose_from += item->page >= 0 || label >= 0;
        if (item->page >= 0 || label < 0) continue;
        group *own = &self->groups[numbers[label]];
        if (own->count++ == 0) own->first = k;
        own->area += da_area(item);
    }
    return pinned;
}

static da_status fill_pages(pass *self, int32_t pinned, int32_t *culprit) {
    self->waiting = self->job->count - pinned;
    DA_TRY(walk(self, 1, false));
    for (; self->waiting > 0 || self->pins_to < pinned; self->page++) {
        int32_t waiting = self->waiting;
        self->pins_from = self->pins_to;
        while (self->pins_to < pinned && self->items[self->queue[self->pins_to]].page == self->page)
            self->pins_to++;
        self->refused_count = 0;
        DA_TRY(replay(self, false));
        if (self->groups_done < self->group_count) DA_TRY(take_groups(self, culprit));
        DA_TRY(walk(self, 1, true));
        /* A user's own algorithm may refuse everything, and must not open pages for ever. */
        if (self->waiting == waiting && self->pins_from == pinned) {
            for (int32_t i = self->job->count - 1; i >= 0; i--)
                if (self->items[i].page < 0) *culprit = self->items[i].id;
            return DA_FULL;
        }
    }
    return DA_OK;
}

da_status da_one_pass(const da_job *job, da_placer *placer, da_size size, da_plan *plan,
                      int32_t *culprit) {
    pass self = {.job = job, .placer = placer, .size = size, .items = plan->items, .leaves = 1};
    int32_t count = job->count, pinned = 0;
    int32_t tied = job->options->groups || job->options->pins ? count : 0;
    while (self.leaves * BUNCH < count) self.leaves *= 2;
    self.tree = da_alloc(2 * (size_t)self.leaves, sizeof(da_size));
    self.queue = da_alloc((size_t)count + tied, sizeof(int32_t));
    self.groups = da_alloc(tied, sizeof(group));
    self.taken = da_alloc(tied, 2 * sizeof(da_keyed));
    da_status status = DA_NO_MEMORY;
    if (self.tree && self.queue && self.groups && self.taken) {
        for (int32_t i = 0; i < count; i++) {
            self.queue[i] = i;
            if (!da_is_pinned(job, &self.items[i])) self.items[i].page = -1;
        }
        if (tied) pinned = form_queue(&self, self.queue + count);
        status = fill_pages(&self, pinned, culprit);
        plan->page_count = self.page;
    }
    da_free(self.tree);
    da_free(self.queue);
    da_free(self.groups);
    da_free(self.taken);
    return status;
}
