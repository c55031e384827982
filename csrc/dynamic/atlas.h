/* What the files of the dynamic atlas share. */
#ifndef DA_DYNAMIC_ATLAS_H
#define DA_DYNAMIC_ATLAS_H

#include "dynamic/dynamic.h"

/* The first two entries of the sprite table are the heads of two circular queues, oldest first.
 * Each sprite is in one of them, unless it is pinned. Index 0 also ends a chain of `next`. */
enum { KEPT_QUEUE, EXPENDABLE_QUEUE, FIRST_SPRITE };

static inline da_rect with_ring(const da_atlas *self, da_rect rect) {
    int32_t ring = self->options.extrude;
    return (da_rect){rect.x - ring, rect.y - ring, rect.w + 2 * ring, rect.h + 2 * ring};
}

static inline int64_t area_of(const da_atlas *self, const da_resident *sprite) {
    da_rect block = with_ring(self, sprite->at.rect);
    return (int64_t)block.w * block.h;
}

/* What a sprite takes from a placer. The padding of the last ones hangs over the page's edge. */
static inline da_rect claim_of(const da_atlas *self, da_rect rect) {
    da_rect block = with_ring(self, rect);
    int32_t padding = self->options.padding;
    return (da_rect){block.x, block.y, block.w + padding, block.h + padding};
}

static inline da_size claim_size(const da_atlas *self, int32_t w, int32_t h) {
    da_rect claim = claim_of(self, (da_rect){0, 0, w, h});
    return (da_size){claim.w, claim.h};
}

static inline da_location location_of(const da_atlas *self, int32_t page, da_rect claim) {
    int32_t ring = self->options.extrude, extra = 2 * ring + self->options.padding;
    return (da_location){page, {claim.x + ring, claim.y + ring, claim.w - extra, claim.h - extra}};
}

/* pages.c. A page's two placers only mirror the sprite table: `free` knows what no sprite takes,
 * and `attainable` what only expendable ones do. Each is built when it is needed, and dropped if
 * memory runs out, so taking and giving cannot fail. */
da_placer *da_new_space(const da_atlas *self);
da_status da_need_space(da_atlas *self, int32_t page, bool attainable);
void da_take_space(da_placer **space, da_rect claim);
void da_give_space(da_placer **space, da_rect claim);
void da_drop_space(da_placer **space);
void da_draw_sprite(da_atlas *self, da_location at, da_image image);
void da_erase_sprite(da_atlas *self, da_location at);

/* contents.c: sprites by their texels. */
uint32_t da_hash_image(da_image image);
da_resident *da_find_equal(const da_atlas *self, da_image image, int32_t sampler, uint32_t hash);
da_status da_reserve_bucket(da_atlas *self);
void da_index_sprite(da_atlas *self, da_resident *sprite);
void da_unindex_sprite(da_atlas *self, const da_resident *sprite);

/* eviction.c */
void da_enqueue(da_atlas *self, da_resident *sprite);
void da_dequeue(da_atlas *self, da_resident *sprite);
/* Evicts what is in the way of a place, and takes the place in both placers. */
da_status da_make_room(da_atlas *self, da_addition addition, da_location *out);

#endif
