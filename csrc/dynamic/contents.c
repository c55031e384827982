/* Finds sprites by their texels. A hash only picks what to compare, so it never merges two. */
#include "dynamic/atlas.h"

#include <string.h>

/* A sum of scrambled texels, each salted by its position. No term waits for another. */
DA_INLINE uint32_t sum_texels(da_image image) {
    uint32_t sum = (uint32_t)image.w * 0x85EBCA6BU, salt = 0;
    for (int32_t y = 0; y < image.h; y++) {
        const uint8_t *row = da_texel(image, 0, y);
        for (ptrdiff_t x = 0; x < image.w; x++) {
            uint32_t term;
            memcpy(&term, row + 4 * x, 4);
            term += salt += 0x9E3779B9U;
            term = (term ^ term >> 16) * 0x7FEB352DU;
            sum += term ^ term >> 15;
        }
    }
    return sum;
}

#ifdef DA_X86_64
static DA_AVX2 uint32_t sum_texels_avx2(da_image image) { return sum_texels(image); }
#endif

uint32_t da_hash_image(da_image image) {
#ifdef DA_X86_64
    if (da_vectors_on()) return sum_texels_avx2(image);
#endif
    return sum_texels(image);
}

static bool same_texels(da_image a, da_image b) {
    if (a.w != b.w || a.h != b.h) return false;
    for (int32_t y = 0; y < a.h; y++)
        if (memcmp(da_texel(a, 0, y), da_texel(b, 0, y), (size_t)a.w * 4) != 0) return false;
    return true;
}

static int32_t *bucket_of(const da_atlas *self, uint32_t hash) {
    return &self->buckets[hash & (self->bucket_count - 1)];
}

da_resident *da_find_equal(const da_atlas *self, da_image image, int32_t sampler, uint32_t hash) {
    if (self->sprite_count == 0) return NULL;
    for (int32_t i = *bucket_of(self, hash); i != 0; i = self->sprites[i].next) {
        da_resident *each = &self->sprites[i];
        const da_atlas_page *page = &self->pages[each->at.page];
        if (each->hash == hash && page->sampler == sampler &&
            same_texels(da_crop(page->image, each->at.rect), image))
            return each;
    }
    return NULL;
}

void da_index_sprite(da_atlas *self, da_resident *sprite) {
    int32_t *bucket = bucket_of(self, sprite->hash);
    sprite->next = *bucket;
    *bucket = da_index_of(sprite->id);
}

void da_unindex_sprite(da_atlas *self, const da_resident *sprite) {
    int32_t *link = bucket_of(self, sprite->hash);
    while (*link != da_index_of(sprite->id)) link = &self->sprites[*link].next;
    *link = sprite->next;
}

da_status da_reserve_bucket(da_atlas *self) {
    if ((size_t)self->sprite_count < self->bucket_count) return DA_OK;
    size_t count = DA_MAX(2 * self->bucket_count, 256);
    int32_t *buckets = da_alloc_zeroed(count, sizeof(int32_t));
    if (!buckets) return DA_NO_MEMORY;
    da_free(self->buckets);
    self->buckets = buckets;
    self->bucket_count = count;
    for (int32_t i = FIRST_SPRITE; i < self->length; i++)
        if (self->sprites[i].id != DA_NO_ID) da_index_sprite(self, &self->sprites[i]);
    return DA_OK;
}
