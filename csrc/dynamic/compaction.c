/* Compaction. It plans on rectangles alone, so each sprite's texels move at most once.
 *
 * If the budget covers everything, all sprites are packed afresh, tallest first. In any case they
 * then sink one by one to the topmost place that is free, on the earliest page that has one. */
#include "dynamic/atlas.h"

#include <stdlib.h>

enum { MOST_PASSES = 4 };

typedef struct {
    da_resident *sprite;
    da_location to;
    int32_t sampler;
    bool paid; /* its area is off the budget */
    uint64_t rank;
} mover;

typedef struct {
    da_placer *free;
    int32_t sampler, sprite_count;
} sketch; /* of a page */

typedef struct {
    da_atlas *atlas;
    mover *movers;
    sketch *pages;
    int32_t count;
    int64_t budget;
    bool ample; /* the budget covers every sprite */
} plan;

/* Lower is better: earlier pages, then higher up, then further left. */
static uint64_t depth(da_location at) {
    return (uint64_t)at.page << 32 | (uint64_t)at.rect.y << 16 | (uint64_t)at.rect.x;
}

static int by_rank(const void *first, const void *second) {
    const mover *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    return (a->sprite > b->sprite) - (a->sprite < b->sprite);
}

/* The topmost place on the earliest page that has one. */
static bool find_place(const plan *self, const mover *each, da_location *out) {
    da_size size = claim_size(self->atlas, each->to.rect.w, each->to.rect.h);
    for (int32_t i = 0; i < self->atlas->page_count; i++) {
        const sketch *page = &self->pages[i];
        da_rect claim;
        if (page->sprite_count > 0 && page->sampler != each->sampler) continue;
        if (!da_find_topmost(page->free, size, &claim)) continue;
        *out = location_of(self->atlas, i, claim);
        return true;
    }
    return false;
}

static da_status settle(plan *self, const mover *each) {
    sketch *page = &self->pages[each->to.page];
    page->sampler = each->sampler;
    page->sprite_count++;
    return da_occupy(page->free, claim_of(self->atlas, each->to.rect));
}

/* A tight budget is not spent on a nudge: the sprite must get clear of where it was. */
static bool worth_moving(const plan *self, const mover *each, da_location to) {
    da_location from = each->to;
    return self->ample || each->paid || to.page < from.page ||
           from.rect.y - to.rect.y >= from.rect.h || from.rect.x - to.rect.x >= from.rect.w;
}

static void drop_sketches(plan *self) {
    for (int32_t i = 0; i < self->atlas->page_count; i++) da_drop_space(&self->pages[i].free);
}

/* Starts from the pages as they are. The sketches borrow their placers. */
static da_status sketch_pages(plan *self) {
    drop_sketches(self);
    for (int32_t i = 0; i < self->count; i++) self->movers[i].to = self->movers[i].sprite->at;
    for (int32_t i = 0; i < self->atlas->page_count; i++) {
        da_atlas_page *page = &self->atlas->pages[i];
        DA_TRY(da_need_space(self->atlas, i, false));
        self->pages[i] = (sketch){page->free, page->sampler, page->sprite_count};
        page->free = NULL;
    }
    return DA_OK;
}

/* DA_FULL unless everything fits, on no more pages, and lies higher on the whole. */
static da_status pack_afresh(plan *self) {
    da_atlas *atlas = self->atlas;
    for (int32_t i = 0; i < atlas->page_count; i++) {
        self->pages[i] = (sketch){da_new_space(atlas), atlas->pages[i].sampler, 0};
        if (!self->pages[i].free) return DA_NO_MEMORY;
    }
    int32_t last_page = 0;
    for (int32_t i = FIRST_SPRITE; i < atlas->length; i++) {
        const da_resident *each = &atlas->sprites[i];
        if (each->id == DA_NO_ID) continue;
        last_page = DA_MAX(last_page, each->at.page);
        if (each->pins == 0) continue;
        DA_TRY(da_occupy(self->pages[each->at.page].free, claim_of(atlas, each->at.rect)));
        self->pages[each->at.page].sprite_count++;
    }
    for (mover *each = self->movers; each < self->movers + self->count; each++)
        each->rank = ~((uint64_t)each->to.rect.h << 16 | (uint64_t)each->to.rect.w);
    qsort(self->movers, self->count, sizeof(mover), by_rank);
    double rise = 0;
    for (mover *each = self->movers; each < self->movers + self->count; each++) {
        if (!find_place(self, each, &each->to)) return DA_FULL;
        DA_TRY(settle(self, each));
        da_location from = each->sprite->at, to = each->to;
        if (to.page > last_page) return DA_FULL;
        int32_t rows = (from.page - to.page) * atlas->options.page.h + from.rect.y - to.rect.y;
        rise += (double)rows * (double)area_of(atlas, each->sprite);
    }
    return rise > 0 ? DA_OK : DA_FULL;
}

/* The deepest go first, into holes far above them. In the next pass the highest do, so that those
 * below can follow. */
static da_status sink(plan *self, bool deepest_first, bool *moved) {
    for (mover *each = self->movers; each < self->movers + self->count; each++)
        each->rank = deepest_first ? ~depth(each->to) : depth(each->to);
    qsort(self->movers, self->count, sizeof(mover), by_rank);
    for (mover *each = self->movers; each < self->movers + self->count; each++) {
        int64_t cost = each->paid ? 0 : area_of(self->atlas, each->sprite);
        if (cost > self->budget) continue;
        da_location from = each->to;
        DA_TRY(da_release(self->pages[from.page].free, claim_of(self->atlas, from.rect)));
        self->pages[from.page].sprite_count--;
        da_location to;
        if (find_place(self, each, &to) && worth_moving(self, each, to)) each->to = to;
        DA_TRY(settle(self, each));
        if (depth(each->to) == depth(from)) continue;
        self->budget -= cost;
        each->paid = *moved = true;
    }
    return DA_OK;
}

static da_status make_plan(plan *self) {
    da_status status = self->ample ? pack_afresh(self) : DA_FULL;
    DA_TRY(status == DA_FULL ? sketch_pages(self) : status);
    bool moved = true;
    for (int pass = 0; moved && pass < MOST_PASSES; pass++) {
        moved = false;
        DA_TRY(sink(self, pass % 2 == 0, &moved));
    }
    return DA_OK;
}

/* `held` has room for the texels of all that move, since one may land where another was. */
static int32_t carry_out(plan *self, uint8_t *held, da_move *moves) {
    da_atlas *atlas = self->atlas;
    int32_t count = 0;
    uint8_t *texels = held;
    for (const mover *each = self->movers; each < self->movers + self->count; each++) {
        da_location from = each->sprite->at;
        if (depth(from) == depth(each->to)) continue;
        moves[count++] = (da_move){each->sprite->id, from, each->to};
        da_atlas_page *page = &atlas->pages[from.page];
        da_image copy = {texels, (ptrdiff_t)from.rect.w * 4, from.rect.w, from.rect.h};
        da_blit(copy, da_crop(page->image, from.rect), 0);
        texels += copy.stride * copy.h;
        da_erase_sprite(atlas, from);
        page->expendable_count -= each->sprite->expendable;
        if (!each->sprite->expendable) da_give_space(&page->attainable, claim_of(atlas, from.rect));
    }
    for (const da_move *move = moves; move < moves + count; move++) {
        da_resident *sprite = da_atlas_find(atlas, move->id);
        da_atlas_page *page = &atlas->pages[move->to.page];
        da_rect rect = move->to.rect;
        da_draw_sprite(atlas, move->to, (da_image){held, (ptrdiff_t)rect.w * 4, rect.w, rect.h});
        held += (ptrdiff_t)rect.w * rect.h * 4;
        sprite->at = move->to;
        sprite->moves++;
        page->expendable_count += sprite->expendable;
        if (!sprite->expendable) da_take_space(&page->attainable, claim_of(atlas, rect));
    }
    for (int32_t i = 0; i < atlas->page_count; i++) {
        da_atlas_page *page = &atlas->pages[i];
        da_drop_space(&page->free);
        page->free = self->pages[i].free;
        page->sampler = self->pages[i].sampler;
        page->sprite_count = self->pages[i].sprite_count;
        self->pages[i].free = NULL;
    }
    while (atlas->page_count > 0 && atlas->pages[atlas->page_count - 1].sprite_count == 0)
        atlas->page_count--;
    return count;
}

da_status da_atlas_compact(da_atlas *self, int64_t budget, da_move *moves, int32_t *count) {
    plan planned = {.atlas = self, .budget = budget};
    planned.movers = da_alloc(self->sprite_count, sizeof(mover));
    planned.pages = da_alloc_zeroed(self->page_count, sizeof(sketch));
    uint8_t *held = da_alloc((size_t)DA_MIN(budget, self->area), 4);
    da_status status = DA_NO_MEMORY;
    if (planned.movers && planned.pages && held) {
        int64_t movable_area = 0;
        for (da_resident *each = self->sprites; each < self->sprites + self->length; each++) {
            if (each->id == DA_NO_ID || each->pins > 0) continue;
            int32_t sampler = self->pages[each->at.page].sampler;
            planned.movers[planned.count++] = (mover){each, each->at, sampler, false, 0};
            movable_area += area_of(self, each);
        }
        planned.ample = budget >= movable_area;
        status = make_plan(&planned);
        if (status == DA_OK) *count = carry_out(&planned, held, moves);
        drop_sketches(&planned);
    }
    da_free(planned.movers);
    da_free(planned.pages);
    da_free(held);
    return status;
}
