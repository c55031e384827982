/* The life of a dynamic atlas and of its sprites. */
#include "dynamic/atlas.h"

da_status da_atlas_init(da_atlas *self, da_atlas_options options) {
    *self = (da_atlas){.options = options, .length = FIRST_SPRITE};
    DA_TRY(da_reserve(&self->sprites, &self->sprite_capacity, FIRST_SPRITE, sizeof(da_resident)));
    for (int32_t head = 0; head < FIRST_SPRITE; head++)
        self->sprites[head] = (da_resident){.id = DA_NO_ID, .older = head, .newer = head};
    return DA_OK;
}

static void drop_all_space(da_atlas *self) {
    for (int32_t i = 0; i < self->pages_made; i++) {
        da_drop_space(&self->pages[i].free);
        da_drop_space(&self->pages[i].attainable);
    }
}

void da_atlas_destroy(da_atlas *self) {
    drop_all_space(self);
    da_free(self->pages);
    da_free(self->sprites);
    da_free(self->buckets);
    da_free(self->evicted);
}

void da_atlas_clear(da_atlas *self) {
    drop_all_space(self);
    for (int32_t i = FIRST_SPRITE; i < self->length; i++)
        if (self->sprites[i].id != DA_NO_ID) da_atlas_remove(self, &self->sprites[i]);
    self->page_count = 0;
}

da_resident *da_atlas_find(const da_atlas *self, da_id id) {
    int32_t index = da_index_of(id);
    return id >= 0 && index < self->length && self->sprites[index].id == id ? &self->sprites[index]
                                                                            : NULL;
}

/* The sampler's own pages come first, and then those that are empty. */
static da_status take_free_place(da_atlas *self, da_addition addition, da_location *out) {
    da_size size = claim_size(self, addition.image.w, addition.image.h);
    for (int empty = 0; empty < 2; empty++)
        for (int32_t i = 0; i < self->page_count; i++) {
            da_atlas_page *page = &self->pages[i];
            if (empty ? page->sprite_count > 0
                      : page->sprite_count == 0 || page->sampler != addition.sampler)
                continue;
            DA_TRY(da_need_space(self, i, false));
            da_rect claim;
            da_status status = da_place(page->free, size.w, size.h, false, &claim);
            if (status == DA_FULL) continue;
            DA_TRY(status);
            da_take_space(&page->attainable, claim);
            *out = location_of(self, i, claim);
            return DA_OK;
        }
    return DA_FULL;
}

static da_status take_place(da_atlas *self, da_addition addition, da_location *out) {
    if (addition.at) {
        *out = *addition.at;
        if (out->page >= self->page_count) return DA_FULL;
        da_drop_space(&self->pages[out->page].free);
        da_drop_space(&self->pages[out->page].attainable);
        return DA_OK;
    }
    da_status status = take_free_place(self, addition, out);
    if (status != DA_FULL || self->page_count < self->options.max_pages) return status;
    return da_make_room(self, addition, out);
}

/* Makes sure of an unused entry and a bucket, so that nothing can fail once a place is taken. */
static da_status reserve_sprite(da_atlas *self) {
    if (self->unused == 0) {
        if (self->length == DA_MAX_IDS) return DA_NO_MEMORY;
        DA_TRY(da_reserve(&self->sprites, &self->sprite_capacity, (size_t)self->length + 1,
                          sizeof(da_resident)));
        self->unused = self->length++;
        self->sprites[self->unused] = (da_resident){.id = DA_NO_ID};
    }
    return da_reserve_bucket(self);
}

da_status da_atlas_add(da_atlas *self, da_addition addition, da_resident **out) {
    self->evicted_count = 0;
    uint32_t hash = da_hash_image(addition.image);
    *out = da_find_equal(self, addition.image, addition.sampler, hash);
    if (*out) {
        da_atlas_use(self, *out);
        return DA_OK;
    }
    da_location at;
    DA_TRY(reserve_sprite(self));
    DA_TRY(take_place(self, addition, &at));
    int32_t index = self->unused;
    da_resident *sprite = *out = &self->sprites[index];
    self->unused = sprite->next;
    self->clock++;
    *sprite = (da_resident){
        .id = da_make_id(self->clock, index), .at = at, .last_use = self->clock, .hash = hash};
    da_index_sprite(self, sprite);
    da_enqueue(self, sprite);
    da_draw_sprite(self, at, addition.image);
    self->pages[at.page].sampler = addition.sampler;
    self->pages[at.page].sprite_count++;
    self->sprite_count++;
    self->area += area_of(self, sprite);
    self->bare_area += (int64_t)at.rect.w * at.rect.h;
    return DA_OK;
}

void da_atlas_remove(da_atlas *self, da_resident *sprite) {
    da_atlas_page *page = &self->pages[sprite->at.page];
    da_rect claim = claim_of(self, sprite->at.rect);
    da_give_space(&page->free, claim);
    if (!sprite->expendable) da_give_space(&page->attainable, claim);
    da_erase_sprite(self, sprite->at);
    da_dequeue(self, sprite);
    da_unindex_sprite(self, sprite);
    page->expendable_count -= sprite->expendable;
    page->sprite_count--;
    self->sprite_count--;
    self->area -= area_of(self, sprite);
    self->bare_area -= (int64_t)sprite->at.rect.w * sprite->at.rect.h;
    sprite->next = self->unused;
    self->unused = da_index_of(sprite->id);
    sprite->id = DA_NO_ID;
}
