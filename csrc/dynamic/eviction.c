/* Evicts the least recently used sprites, but only those that are in the way.
 *
 * Plain LRU drops sprites until a newcomer fits, and most of them leave holes that it does not
 * use. Here they only become expendable: they stay where they are until something is placed over
 * them, and a use before then keeps them. */
#include "dynamic/atlas.h"

static void link_before(da_atlas *self, da_resident *sprite, int32_t newer) {
    sprite->newer = newer;
    sprite->older = self->sprites[newer].older;
    self->sprites[newer].older = self->sprites[sprite->older].newer = da_index_of(sprite->id);
}

/* A pinned sprite links to itself. */
void da_enqueue(da_atlas *self, da_resident *sprite) {
    sprite->older = sprite->newer = da_index_of(sprite->id);
    if (sprite->pins > 0) return;
    const da_resident *all = self->sprites;
    int32_t newer = KEPT_QUEUE;
    if (all[all[KEPT_QUEUE].older].last_use > sprite->last_use) do
            newer = all[newer].newer;
        while (all[newer].last_use < sprite->last_use);
    link_before(self, sprite, newer);
}

void da_dequeue(da_atlas *self, da_resident *sprite) {
    self->sprites[sprite->older].newer = sprite->newer;
    self->sprites[sprite->newer].older = sprite->older;
}

static void give_up(da_atlas *self, da_resident *sprite) {
    da_atlas_page *page = &self->pages[sprite->at.page];
    da_dequeue(self, sprite);
    link_before(self, sprite, EXPENDABLE_QUEUE);
    sprite->expendable = true;
    page->expendable_count++;
    da_give_space(&page->attainable, claim_of(self, sprite->at.rect));
}

/* Puts a sprite where its last use and its pins say, and takes back its space if need be. */
static void keep(da_atlas *self, da_resident *sprite) {
    da_dequeue(self, sprite);
    da_enqueue(self, sprite);
    if (!sprite->expendable) return;
    da_atlas_page *page = &self->pages[sprite->at.page];
    sprite->expendable = false;
    page->expendable_count--;
    da_take_space(&page->attainable, claim_of(self, sprite->at.rect));
}

void da_atlas_use(da_atlas *self, da_resident *sprite) {
    sprite->last_use = ++self->clock;
    keep(self, sprite);
}

void da_atlas_pin(da_atlas *self, da_resident *sprite, int32_t change) {
    sprite->pins += change;
    keep(self, sprite);
}

void da_atlas_next_frame(da_atlas *self) { self->frame_start = self->clock; }

/* Another sampler's page will do once all that it holds is expendable. */
static da_status try_page(da_atlas *self, int32_t index, da_addition addition, da_location *out) {
    const da_atlas_page *page = &self->pages[index];
    if (page->sampler != addition.sampler && page->expendable_count < page->sprite_count)
        return DA_FULL;
    DA_TRY(da_need_space(self, index, true));
    da_size size = claim_size(self, addition.image.w, addition.image.h);
    da_rect claim;
    DA_TRY(da_place(page->attainable, size.w, size.h, false, &claim));
    *out = location_of(self, index, claim);
    return DA_OK;
}

static da_status find_place(da_atlas *self, da_addition addition, da_location *out) {
    da_status status = DA_FULL;
    da_resident *replaced = da_atlas_find(self, addition.replaces);
    if (replaced) {
        if (!replaced->expendable) give_up(self, replaced);
        status = try_page(self, replaced->at.page, addition, out);
    }
    for (int32_t i = 0; status == DA_FULL && self->options.evict && i < self->page_count; i++)
        status = try_page(self, i, addition, out);
    while (status == DA_FULL && self->options.evict) {
        da_resident *oldest = &self->sprites[self->sprites[KEPT_QUEUE].newer];
        if (oldest->id == DA_NO_ID || oldest->last_use > self->frame_start) break;
        give_up(self, oldest);
        status = try_page(self, oldest->at.page, addition, out);
    }
    return status;
}

static bool overlaps(da_rect a, da_rect b) {
    return (a.x < b.x + b.w) & (b.x < a.x + a.w) & (a.y < b.y + b.h) & (b.y < a.y + a.h);
}

da_status da_make_room(da_atlas *self, da_addition addition, da_location *out) {
    DA_TRY(da_reserve(&self->evicted, &self->evicted_capacity, self->sprite_count, sizeof(da_id)));
    da_resident *all = self->sprites;
    int32_t last = all[EXPENDABLE_QUEUE].older;
    da_status status = find_place(self, addition, out);
    if (status != DA_OK) {
        while (all[EXPENDABLE_QUEUE].older != last) keep(self, &all[all[EXPENDABLE_QUEUE].older]);
        return status;
    }
    da_atlas_page *page = &self->pages[out->page];
    da_rect claim = claim_of(self, out->rect);
    for (int32_t i = all[EXPENDABLE_QUEUE].newer; i != EXPENDABLE_QUEUE;) {
        da_resident *each = &all[i];
        i = each->newer;
        bool in_the_way =
            overlaps(claim, claim_of(self, each->at.rect)) | (page->sampler != addition.sampler);
        if (!(in_the_way & (each->at.page == out->page))) continue;
        self->evicted[self->evicted_count++] = each->id;
        da_atlas_remove(self, each);
    }
    da_take_space(&page->free, claim);
    return DA_OK;
}
