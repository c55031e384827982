/* Finds frames that overlap or bleed into one another, in one scan down the page. */
#include <stdlib.h>
#include <string.h>

#include "analysis/analysis.h"

typedef struct {
    int32_t left, top, right, bottom;
} box;

typedef struct {
    box bounds; /* holds all that the frame reads and all that it colours */
    int32_t frame;
} entry;

typedef struct search {
    da_image page;
    const da_rect *frames;
    int32_t level, ring;
    int32_t margin; /* frames that trouble each other meet when grown by this */
    bool (*troubles)(const struct search *search, da_rect frame, da_rect other);
} search;

static box grown(da_rect rect, int32_t by) {
    return (box){rect.x - by, rect.y - by, rect.x + rect.w + by, rect.y + rect.h + by};
}

static box intersection(box a, box b) {
    return (box){DA_MAX(a.left, b.left), DA_MAX(a.top, b.top), DA_MIN(a.right, b.right),
                 DA_MIN(a.bottom, b.bottom)};
}

static bool is_empty(box a) { return a.left >= a.right || a.top >= a.bottom; }

static bool overlaps(const search *s, da_rect frame, da_rect other) {
    (void)s;
    return !is_empty(intersection(grown(frame, 0), grown(other, 0)));
}

/* The texels that go into the blocks which a bilinear filter reads for a frame: those whose
 * centres lie less than a block from it. */
static box reach_of(const search *s, da_rect frame) {
    int32_t block = 1 << s->level, blocks = -block;
    box close = grown(frame, (block + 1) / 2);
    return (box){DA_MAX(close.left, 0) & blocks, DA_MAX(close.top, 0) & blocks,
                 DA_MIN((close.right + block - 1) & blocks, s->page.w),
                 DA_MIN((close.bottom + block - 1) & blocks, s->page.h)};
}

static int32_t clamp(int32_t value, int32_t start, int32_t length) {
    return DA_MIN(DA_MAX(value, start), start + length - 1);
}

static bool bleeds(const search *s, da_rect frame, da_rect other) {
    box read = intersection(reach_of(s, frame), grown(other, s->ring));
    if (is_empty(read) || overlaps(s, frame, other)) return false;
    if (!s->page.texels) return true;
    for (int32_t y = read.top; y < read.bottom; y++)
        for (int32_t x = read.left; x < read.right; x++) {
            const uint8_t *texel = da_texel(s->page, x, y);
            const uint8_t *own =
                da_texel(s->page, clamp(x, frame.x, frame.w), clamp(y, frame.y, frame.h));
            if (texel[3] != 0 && memcmp(texel, own, 4) != 0) return true;
        }
    return false;
}

static int by_top(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return a->bounds.top != b->bounds.top ? a->bounds.top - b->bounds.top : a->frame - b->frame;
}

static void try_pair(const search *s, int32_t frame, int32_t other, int32_t *partners) {
    if (partners[frame] < 0 && s->troubles(s, s->frames[frame], s->frames[other]))
        partners[frame] = other;
}

static da_status find_partners(const search *s, int32_t count, int32_t *partners) {
    entry *entries = da_alloc(count, sizeof *entries);
    if (!entries) return DA_NO_MEMORY;
    for (int32_t i = 0; i < count; i++) {
        entries[i] = (entry){grown(s->frames[i], s->margin), i};
        partners[i] = -1;
    }
    qsort(entries, count, sizeof *entries, by_top);
    for (const entry *a = entries, *end = entries + count; a < end; a++) {
        box bounds = a->bounds;
        for (const entry *b = a + 1; b < end && b->bounds.top < bounds.bottom; b++) {
            if (DA_MAX(bounds.left, b->bounds.left) >= DA_MIN(bounds.right, b->bounds.right))
                continue;
            try_pair(s, a->frame, b->frame, partners);
            try_pair(s, b->frame, a->frame, partners);
        }
    }
    da_free(entries);
    return DA_OK;
}

da_status da_find_overlaps(const da_rect *frames, int32_t count, int32_t *partners) {
    return find_partners(&(search){.frames = frames, .troubles = overlaps}, count, partners);
}

da_status da_find_bleeding(da_image page, const da_rect *frames, int32_t count, int32_t level,
                           int32_t ring, int32_t *partners) {
    search s = {page, frames, level, ring, (1 << level) + (ring + 1) / 2, bleeds};
    return find_partners(&s, count, partners);
}
