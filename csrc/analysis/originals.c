/* Finds sprites that look the same, however they are turned: a hash, then an exact comparison. */
#include "analysis/analysis.h"
#include "pixel/texel.h"

/* A view of turned texels in which x and y run along the upright sprite. */
typedef struct {
    const uint8_t *origin;
    ptrdiff_t across, down;
    int32_t w, h;
} upright;

typedef struct {
    upright look;  /* its origin is NULL in an empty slot */
    uint64_t hash; /* the low four bits are the extruded sides */
    int32_t sprite;
} entry;

static upright stand_up(da_image image, int32_t turns) {
    int32_t w = image.w, h = image.h;
    switch (turns) {
    case 1:
        return (upright){da_texel(image, w - 1, 0), image.stride, -4, h, w};
    case 2:
        return (upright){da_texel(image, w - 1, h - 1), -4, -image.stride, w, h};
    case 3:
        return (upright){da_texel(image, 0, h - 1), -image.stride, 4, h, w};
    default:
        return (upright){image.texels, 4, image.stride, w, h};
    }
}

/* The colour under alpha 0 is no part of how a sprite looks. */
DA_INLINE uint32_t look_of(const uint8_t *texel) {
    uint32_t value = load_texel(texel);
    return value & alpha_bits() ? value : 0;
}

static bool look_alike(upright a, upright b) {
    if (a.w != b.w || a.h != b.h) return false;
    for (ptrdiff_t y = 0; y < a.h; y++) {
        const uint8_t *row_a = a.origin + y * a.down, *row_b = b.origin + y * b.down;
        if (a.across == 4 && b.across == 4 && memcmp(row_a, row_b, 4 * (size_t)a.w) == 0) continue;
        for (ptrdiff_t x = 0; x < a.w; x++)
            if (look_of(row_a + x * a.across) != look_of(row_b + x * b.across)) return false;
    }
    return true;
}

DA_INLINE uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    return value ^ value >> 32;
}

/* The weight of a column or row, which depends only on where it lies in the upright sprite. */
DA_INLINE uint32_t weight(int32_t index, int32_t count, bool reversed, bool is_column) {
    return (uint32_t)scramble(2 * (uint64_t)(reversed ? count - index : index + 1) + is_column) | 1;
}

/* A sum of texels times their weights, so the page can be read along its rows for any turn. */
DA_INLINE void hash_texels_body(da_image image, int32_t turns, uint32_t *weights, uint64_t *hash) {
    for (int32_t x = 0; x < image.w; x++)
        weights[x] = weight(x, image.w, turns == 1 || turns == 2, turns % 2 == 0);
    for (int32_t y = 0; y < image.h; y++) {
        const uint8_t *row = da_texel(image, 0, y);
        uint64_t sum = 0;
        for (ptrdiff_t x = 0; x < image.w; x++) sum += (uint64_t)look_of(row + 4 * x) * weights[x];
        *hash += sum * weight(y, image.h, turns >= 2, turns % 2 == 1);
    }
}

VECTORIZED(hash_texels, (da_image image, int32_t turns, uint32_t *weights, uint64_t *hash),
           (image, turns, weights, hash))

static bool any_visible(da_image page, da_rect strip) {
    if (strip.x < 0 || strip.y < 0 || strip.x >= page.w || strip.y >= page.h) return false;
    for (int32_t y = strip.y; y < strip.y + strip.h; y++)
        for (int32_t x = strip.x; x < strip.x + strip.w; x++)
            if (da_texel(page, x, y)[3] != 0) return true;
    return false;
}

/* A bit for each side of the upright sprite that has something visible just outside it. */
static uint32_t extruded_sides(da_sprite sprite, da_rect kept) {
    da_rect clockwise[] = {{kept.x, kept.y - 1, kept.w, 1},
                           {kept.x + kept.w, kept.y, 1, kept.h},
                           {kept.x, kept.y + kept.h, kept.w, 1},
                           {kept.x - 1, kept.y, 1, kept.h}};
    uint32_t sides = 0;
    for (int side = 0; side < 4; side++)
        sides |= (uint32_t)any_visible(sprite.page, clockwise[(side + sprite.turns) % 4]) << side;
    return sides;
}

static da_rect kept_part(da_sprite sprite) {
    if (!sprite.may_trim) return sprite.frame;
    da_rect part = da_trim(da_crop(sprite.page, sprite.frame));
    return (da_rect){sprite.frame.x + part.x, sprite.frame.y + part.y, part.w, part.h};
}

da_status da_find_originals(const da_sprite *sprites, int32_t count, bool rings, da_rect *kept,
                            int32_t *originals) {
    int32_t widest = 0;
    for (int32_t i = 0; i < count; i++) widest = DA_MAX(widest, sprites[i].frame.w);
    size_t capacity = 2 * (size_t)count + 1;
    entry *table = da_alloc_zeroed(capacity, sizeof *table);
    uint32_t *weights = da_alloc(widest, sizeof *weights);
    bool allocated = table && weights;
    for (int32_t i = 0; allocated && i < count; i++) {
        kept[i] = kept_part(sprites[i]);
        originals[i] = i;
        da_image image = da_crop(sprites[i].page, kept[i]);
        if (image.w == 1 && image.h == 1 && look_of(image.texels) == 0) continue;
        upright look = stand_up(image, sprites[i].turns);
        uint64_t hash = scramble((uint64_t)look.w << 32 | (uint32_t)look.h);
        hash_texels(image, sprites[i].turns, weights, &hash);
        hash = scramble(hash) << 4 | (rings ? extruded_sides(sprites[i], kept[i]) : 0);
        size_t slot = hash % capacity;
        while (table[slot].look.origin &&
               (table[slot].hash != hash || !look_alike(table[slot].look, look)))
            slot = (slot + 1) % capacity;
        if (!table[slot].look.origin) table[slot] = (entry){look, hash, i};
        originals[i] = table[slot].sprite;
    }
    da_free(table);
    da_free(weights);
    return allocated ? DA_OK : DA_NO_MEMORY;
}
