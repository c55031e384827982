/* Sequences of operations on a dynamic atlas. Its pages must always be what a plain list of its
 * sprites would draw, and so must a copy that is updated from the dirty rectangles alone. */
#include "harness.h"

enum { MOST_PAGES = 3, MOST_IMAGES = 400 };

typedef struct {
    da_id id;
    da_image image;
    da_location at;
    int32_t sampler, pins;
    bool in_use;
} entry;

typedef struct {
    da_atlas core;
    da_image pages[MOST_PAGES], uploaded[MOST_PAGES], expected;
    da_image images[MOST_IMAGES];
    entry live[MOST_IMAGES];
    da_move moves[MOST_IMAGES];
    int32_t image_count, count, samplers;
    da_size most;
} model;

static entry *find(model *self, da_id id) {
    for (entry *each = self->live; each < self->live + self->count; each++)
        if (each->id == id) return each;
    return NULL;
}

static void forget(model *self, entry *gone) {
    CHECK(!da_atlas_find(&self->core, gone->id));
    *gone = self->live[--self->count];
}

static da_rect block_of(const model *self, const entry *sprite) {
    return grown(sprite->at.rect, self->core.options.extrude, self->core.options.extrude);
}

static bool is_free(const model *self, int32_t page, da_rect claim, const entry *except) {
    for (const entry *each = self->live; each < self->live + self->count; each++)
        if (each != except && each->at.page == page &&
            overlap(claim, grown(block_of(self, each), 0, self->core.options.padding)))
            return false;
    return true;
}

static void check_places(const model *self) {
    int64_t taken = 0;
    for (const entry *each = self->live; each < self->live + self->count; each++) {
        const da_resident *sprite = da_atlas_find(&self->core, each->id);
        CHECK(sprite && sprite->at.page == each->at.page && sprite->pins == each->pins);
        CHECK(same_rect(sprite->at.rect, each->at.rect) && each->at.page < self->core.page_count);
        CHECK(self->core.pages[each->at.page].sampler == each->sampler);
        taken += area(block_of(self, each));
    }
    CHECK(self->core.sprite_count == self->count && self->core.area == taken);
}

static void check_page(model *self, int32_t index) {
    da_atlas_page *page = &self->core.pages[index];
    da_image expected = self->expected;
    memset(expected.texels, 0, expected.stride * expected.h);
    for (const entry *each = self->live; each < self->live + self->count; each++) {
        if (each->at.page != index) continue;
        da_rect block = block_of(self, each), rect = each->at.rect;
        CHECK(contains(whole(size_of(expected)), block));
        CHECK(is_free(self, index, grown(block, 0, self->core.options.padding), each));
        for (int32_t y = block.y; y < block.y + block.h; y++)
            for (int32_t x = block.x; x < block.x + block.w; x++)
                memcpy(da_texel(expected, x, y),
                       da_texel(each->image, clamp(x - rect.x, 0, rect.w - 1),
                                clamp(y - rect.y, 0, rect.h - 1)),
                       4);
    }
    while (page->dirty_count > 0) {
        da_rect dirty = page->dirty[--page->dirty_count];
        da_blit(da_crop(self->uploaded[index], dirty), da_crop(page->image, dirty), 0);
    }
    CHECK(same_image(page->image, expected) && same_image(self->uploaded[index], expected));
}

static void check_pages(model *self) {
    for (int32_t i = 0; i < self->core.page_count; i++) {
        check_page(self, i);
        const da_placer *space;
        SUCCEED((space = da_atlas_free_space(&self->core, i)) ? DA_OK : DA_NO_MEMORY);
        size_t count = space->algorithm->free_rects(space, NULL);
        da_rect *rects = SCRATCH(da_rect, count);
        space->algorithm->free_rects(space, rects);
        for (size_t k = 0; k < count; k++) CHECK(is_free(self, i, rects[k], NULL));
    }
}

static da_status add_anywhere(model *self, da_addition addition, da_resident **sprite) {
    for (da_atlas *core = &self->core;;) {
        da_status status;
        INSIST(status, da_atlas_add(core, addition, sprite)) check_places(self);
        if (status != DA_FULL || core->page_count == core->options.max_pages) return status;
        SUCCEED(da_atlas_open_page(core, self->pages[core->page_count].texels));
    }
}

static void drop(model *self, entry *sprite) {
    da_atlas_remove(&self->core, da_atlas_find(&self->core, sprite->id));
    forget(self, sprite);
}

static void add(model *self, da_id replaces) {
    da_image *image = &self->images[self->image_count];
    *image = self->image_count > 0 && one_in(8) ? self->images[take(0, self->image_count - 1)]
                                                : take_image(take_size(self->most));
    self->image_count++;
    da_addition addition = {*image, take(0, self->samplers - 1), replaces, NULL};
    da_resident *sprite;
    da_status status = add_anywhere(self, addition, &sprite);
    CHECK(status == DA_OK || (status == DA_FULL && self->count > 0));
    if (status != DA_OK) return;
    for (int32_t i = 0; i < self->core.evicted_count; i++) {
        entry *evicted = find(self, self->core.evicted[i]);
        CHECK(evicted);
        CHECK(evicted->id == replaces ||
              (self->core.options.evict && !evicted->in_use && evicted->pins == 0));
        forget(self, evicted);
    }
    for (const entry *each = self->live; each < self->live + self->count; each++)
        CHECK((each->id == sprite->id) ==
              (each->sampler == addition.sampler && same_image(each->image, *image)));
    if (!find(self, sprite->id))
        self->live[self->count++] = (entry){sprite->id, *image, sprite->at, addition.sampler, 0, 0};
    find(self, sprite->id)->in_use = true;
    note_bytes(&sprite->at, sizeof sprite->at);
    if (replaces != sprite->id && find(self, replaces)) drop(self, find(self, replaces));
}

static void compact(model *self) {
    int64_t budget = one_in(2) ? INT64_MAX : take_scaled(0, 20000);
    int32_t count;
    da_status status;
    INSIST(status, da_atlas_compact(&self->core, budget, self->moves, &count)) check_places(self);
    CHECK(status == DA_OK);
    for (const da_move *move = self->moves; move < self->moves + count; move++) {
        entry *sprite = find(self, move->id);
        CHECK(sprite && sprite->pins == 0 && same_rect(sprite->at.rect, move->from.rect));
        CHECK((budget -= area(block_of(self, sprite))) >= 0);
        sprite->at = move->to;
        note_bytes(&move->to, sizeof move->to);
    }
}

static void operate_on(model *self, entry *sprite, int32_t kind) {
    da_resident *resident = da_atlas_find(&self->core, sprite->id);
    if (kind < 3) {
        drop(self, sprite);
    } else if (kind < 5) {
        da_atlas_use(&self->core, resident);
        sprite->in_use = true;
    } else if (kind < 6) {
        int32_t change = sprite->pins > 0 && !one_in(4) ? -1 : 1;
        da_atlas_pin(&self->core, resident, change);
        sprite->pins += change;
    } else {
        add(self, sprite->id);
    }
}

static void operate(model *self) {
    int32_t kind = take(0, 255);
    if (kind < 130) {
        add(self, DA_NO_ID);
    } else if (kind < 210) {
        if (self->count > 0) operate_on(self, &self->live[take(0, self->count - 1)], kind % 8);
    } else if (kind < 235) {
        da_atlas_next_frame(&self->core);
        for (int32_t i = 0; i < self->count; i++) self->live[i].in_use = false;
    } else if (kind < 245) {
        compact(self);
    } else if (kind < 255) {
        check_pages(self);
    } else {
        da_atlas_clear(&self->core);
        while (self->count > 0) forget(self, self->live);
    }
    check_places(self);
}

void fuzz_atlas(void) {
    model *self = SCRATCH(model, 1);
    da_atlas_options options = {.max_pages = take(1, MOST_PAGES)};
    options.extrude = take(0, 2);
    options.padding = take(0, 2);
    options.evict = !one_in(4);
    options.page.w = take(5, 80);
    options.page.h = take(5, 80);
    int32_t parts = take(1, 4), rings = 2 * options.extrude;
    self->most = (da_size){DA_MAX((options.page.w - rings) / parts, 1),
                           DA_MAX((options.page.h - rings) / parts, 1)};
    self->samplers = take(1, 3);
    self->expected = (da_image){scratch(area(whole(options.page)), 4), 4 * options.page.w,
                                options.page.w, options.page.h};
    for (int i = 0; i < MOST_PAGES; i++) {
        self->pages[i] = copy_of(self->expected);
        self->uploaded[i] = copy_of(self->expected);
    }
    while (ran_out(da_atlas_init(&self->core, options))) da_atlas_destroy(&self->core);
    for (int steps = 0; has_more() && steps < MOST_IMAGES; steps++) operate(self);
    check_pages(self);
    for (int32_t i = 0; i < self->core.page_count; i++) note_image(self->pages[i]);
    da_atlas_destroy(&self->core);
}
