/* Sequences of operations on an allocator, beside a plain list of what should be live. */
#include "harness.h"

enum { CROWD = 1400, MOST_LIVE = CROWD + 200, LONGEST_BATCH = 24 };

typedef struct {
    da_allocator core;
    da_slot live[MOST_LIVE + LONGEST_BATCH];
    int32_t count;
    da_id stale;
    da_size most; /* of a request */
    bool exact;   /* it refuses only what fits nowhere */
} model;

static da_rect page_of(const model *self) {
    return (da_rect){0, 0, self->core.placer->width, self->core.placer->height};
}

static bool is_free(const model *self, da_rect rect) {
    for (int32_t i = 0; i < self->count; i++)
        if (overlap(rect, self->live[i].rect)) return false;
    return contains(page_of(self), rect);
}

/* What fits anywhere also fits against the page's or a slot's edge, on its left and above it. */
static bool fits_anywhere(const model *self, da_size size) {
    for (int32_t i = -1; i < self->count; i++)
        for (int32_t k = -1; k < self->count; k++) {
            int32_t x = i < 0 ? 0 : self->live[i].rect.x + self->live[i].rect.w;
            int32_t y = k < 0 ? 0 : self->live[k].rect.y + self->live[k].rect.h;
            if (is_free(self, (da_rect){x, y, size.w, size.h})) return true;
        }
    return false;
}

static void admit(model *self, da_slot slot) {
    CHECK(is_free(self, slot.rect));
    self->live[self->count++] = slot;
    note(slot.id);
    note_bytes(&slot.rect, sizeof slot.rect);
}

static void forget(model *self, int32_t i) {
    self->stale = self->live[i].id;
    self->live[i] = self->live[--self->count];
}

static void forget_id(model *self, da_id id) {
    for (int32_t i = 0; i < self->count; i++)
        if (self->live[i].id == id) forget(self, i);
}

static void check_state(const model *self) {
    int64_t taken = 0;
    for (int32_t i = 0; i < self->count; i++) {
        const da_slot *slot = da_find_slot(&self->core, self->live[i].id);
        CHECK(slot && same_rect(slot->rect, self->live[i].rect));
        taken += area(slot->rect);
    }
    CHECK(self->core.count == self->count && self->core.area == taken);
    CHECK(!da_find_slot(&self->core, self->stale));
}

static void check_free_rects(const model *self) {
    const da_placer *placer = self->core.placer;
    size_t count = placer->algorithm->free_rects(placer, NULL);
    da_rect *rects = SCRATCH(da_rect, count);
    CHECK(placer->algorithm->free_rects(placer, rects) == count);
    for (size_t i = 0; i < count; i++) CHECK(area(rects[i]) > 0 && is_free(self, rects[i]));
}

static void allocate(model *self, da_size size) {
    const da_slot *slot;
    da_status status;
    INSIST(status, da_allocate(&self->core, size, &slot)) check_state(self);
    if (status == DA_OK) {
        CHECK(slot->rect.w == size.w && slot->rect.h == size.h);
        admit(self, *slot);
        return;
    }
    CHECK(status == DA_FULL);
    if (self->count <= (self->exact ? 24 : 0)) CHECK(!fits_anywhere(self, size));
}

static void deallocate(model *self, int32_t i) {
    da_status status;
    INSIST(status, da_deallocate(&self->core, self->live[i].id)) check_state(self);
    CHECK(status == DA_OK);
    forget(self, i);
    CHECK(da_deallocate(&self->core, self->stale) == DA_STALE);
}

/* A batch that ran out of memory may be partly done, so the list is read back from the core. */
static void read_back(model *self) {
    self->count = 0;
    for (int32_t i = 0; i < self->core.length; i++)
        if (self->core.slots[i].id >= 0) admit(self, self->core.slots[i]);
}

static void deallocate_many(model *self) {
    da_id ids[LONGEST_BATCH];
    size_t count = take(0, LONGEST_BATCH), culprit, first_bad = count;
    for (size_t i = 0; i < count; i++) {
        int32_t chosen = take(-2, self->count - 1);
        ids[i] = chosen >= 0 ? self->live[chosen].id : chosen == -2 ? DA_NO_ID : self->stale;
        bool bad = chosen == -1;
        for (size_t k = 0; k < i; k++) bad |= chosen >= 0 && ids[k] == ids[i];
        if (bad) first_bad = DA_MIN(first_bad, i);
    }
    da_status status = da_deallocate_many(&self->core, ids, count, &culprit);
    if (ran_out(status))
        read_back(self);
    else
        CHECK(first_bad < count ? status == DA_STALE && culprit == first_bad : status == DA_OK);
    for (size_t i = 0; status == DA_OK && i < count; i++) forget_id(self, ids[i]);
}

static void replay(model *self) {
    da_size given[LONGEST_BATCH], rows[LONGEST_BATCH];
    da_id ids[LONGEST_BATCH];
    size_t count = take(0, LONGEST_BATCH), culprit;
    for (size_t i = 0; i < count; i++)
        rows[i] = given[i] =
            one_in(6) ? (da_size){0, (int32_t)i - take(0, 3)} : take_size(self->most);
    da_status status = da_replay(&self->core, &rows->w, count, ids, &culprit);
    if (ran_out(status))
        read_back(self);
    else
        CHECK(status == DA_OK || (status == DA_INVALID && given[culprit].w == 0));
    for (size_t i = 0; status == DA_OK && i < count; i++)
        if (given[i].w == 0)
            forget_id(self, ids[given[i].h]);
        else if (ids[i] != DA_NO_ID)
            admit(self, (da_slot){ids[i], {rows[i].w, rows[i].h, given[i].w, given[i].h}});
}

static void grow(model *self) {
    da_placer *placer = self->core.placer;
    int32_t w = take_scaled(placer->width, DA_MIN(2 * placer->width, DA_MAX_SIDE));
    int32_t h = take_scaled(placer->height, DA_MIN(2 * placer->height, DA_MAX_SIDE));
    SUCCEED(placer->algorithm->grow(placer, w, h));
    CHECK(placer->width == w && placer->height == h);
}

static void clear(model *self) {
    da_status status;
    INSIST(status, da_allocator_clear(&self->core)) check_state(self);
    CHECK(status == DA_OK);
    while (self->count > 0) forget(self, 0);
}

static void operate(model *self) {
    int32_t kind = take(0, 255);
    if (kind < 150 && self->count < MOST_LIVE)
        allocate(self, take_size(self->most));
    else if (kind < 235 && self->count > 0)
        deallocate(self, take(0, self->count - 1));
    else if (kind < 243 && self->count < MOST_LIVE)
        replay(self);
    else if (kind < 249)
        deallocate_many(self);
    else if (kind < 253)
        check_free_rects(self);
    else if (kind < 255)
        grow(self);
    else
        clear(self);
    check_state(self);
}

/* With enough holes, a shelf keeps an index of them. */
static void crowd(model *self) {
    self->most = (da_size){8, 8};
    for (int i = 0; i < CROWD; i++) allocate(self, (da_size){1 + (int32_t)roll(4), 4});
    for (int32_t i = self->count - 1; i >= 0; i -= 2) deallocate(self, i);
}

void fuzz_allocator(void) {
    model *self = SCRATCH(model, 1);
    self->exact = one_in(2);
    self->stale = da_make_id(1, 0);
    int32_t longest = one_in(4) ? DA_MAX_SIDE : 200, parts = take_scaled(1, 16);
    da_size page = {.w = take(1, longest)};
    page.h = take(1, longest);
    self->most = (da_size){page.w / parts + 1, page.h / parts + 1};
    const da_algorithm *algorithm = self->exact ? &da_maxrects_recent : &da_loose_shelf;
    while (ran_out(da_allocator_init(&self->core, algorithm, page, 2)))
        da_allocator_destroy(&self->core);
    if (!self->exact && one_in(24)) crowd(self);
    for (int steps = 0; has_more() && steps < 2000; steps++) operate(self);

    /* All the freed space must merge into one. */
    while (self->count > 0) deallocate(self, (int32_t)roll(self->count));
    allocate(self, (da_size){page_of(self).w, page_of(self).h});
    da_allocator_destroy(&self->core);
}
