/* The analysis of a page whose frames lie anywhere, overlapping or not. */
#include "harness.h"

typedef struct {
    da_image page;
    da_rect *frames, *kept;
    int32_t count;
} subject;

static da_image upright(da_sprite sprite, da_rect kept) {
    da_size size = sprite.turns % 2 ? (da_size){kept.h, kept.w} : (da_size){kept.w, kept.h};
    da_image image = {scratch(area(kept), 4), 4 * size.w, size.w, size.h};
    da_blit(image, da_crop(sprite.page, kept), (4 - sprite.turns) % 4);
    return image;
}

static bool look_alike(da_image a, da_image b) {
    bool alike = a.w == b.w && a.h == b.h;
    for (int32_t i = 0; alike && i < a.w * a.h; i++) {
        const uint8_t *own = a.texels + 4 * i, *other = b.texels + 4 * i;
        alike = same_texel(own, other) || !(own[3] | other[3]);
    }
    return alike;
}

/* Fills `kept`, with nothing for a duplicate. */
static void find_originals(subject *self) {
    da_sprite *sprites = SCRATCH(da_sprite, self->count);
    int32_t *originals = SCRATCH(int32_t, self->count);
    for (int32_t i = 0; i < self->count; i++) {
        int32_t kind = take(0, 7);
        sprites[i] = (da_sprite){self->page, self->frames[i], kind & 3, kind & 4};
    }
    bool rings = one_in(2);
    SUCCEED(da_find_originals(sprites, self->count, rings, self->kept, originals));
    for (int32_t i = self->count - 1; i >= 0; i--) {
        int32_t first = originals[i];
        CHECK(contains(self->frames[i], self->kept[i]) && area(self->kept[i]) > 0);
        CHECK(first >= 0 && first <= i && originals[first] == first);
        note(first);
        if (first == i) continue;
        CHECK(look_alike(upright(sprites[i], self->kept[i]),
                         upright(sprites[first], self->kept[first])));
        self->kept[i] = (da_rect){0};
    }
}

/* DA_OPEN stands for holes too. */
static da_class class_at(const subject *self, da_gutter gutter, int32_t x, int32_t y) {
    da_rect inside = grown(whole(size_of(self->page)), -gutter.border, -gutter.border);
    bool clear = self->page.texels && da_texel(self->page, x, y)[3] == 0;
    da_class best = covers(inside, x, y) ? DA_OPEN : DA_GUTTER;
    for (int32_t i = 0; i < self->count; i++) {
        if (!covers(grown(self->frames[i], gutter.before, gutter.after), x, y)) continue;
        da_class own = !covers(self->frames[i], x, y) ? DA_GUTTER
                       : self->kept[i].w == 0         ? DA_DUPLICATE
                       : !covers(self->kept[i], x, y) ? DA_TRIMMABLE
                       : clear                        ? DA_CLEAR
                                                      : DA_VISIBLE;
        best = DA_MIN(best, own);
    }
    return best;
}

static void classify(const subject *self) {
    da_image page = self->page;
    da_gutter gutter = {.before = take_scaled(0, 6)};
    gutter.after = take_scaled(0, 6);
    gutter.border = one_in(4) ? take_scaled(0, 200) : 0;
    int32_t step = take_scaled(1, 5), columns = (page.w + step - 1) / step;
    size_t size = (size_t)columns * ((page.h + step - 1) / step);
    da_class_map map = {one_in(4) ? NULL : scratch(size, 1), step};
    da_tally tally;
    SUCCEED(da_classify(page, self->frames, self->kept, self->count, gutter, &tally, map));
    note_bytes(&tally, sizeof tally);

    tally.counts[DA_OPEN] += tally.counts[DA_HOLE];
    tally.counts[DA_HOLE] = 0;
    for (int32_t y = 0; y < page.h; y++)
        for (int32_t x = 0; x < page.w; x++) {
            da_class expected = class_at(self, gutter, x, y);
            tally.counts[expected]--;
            CHECK(expected == DA_OPEN || !covers(tally.largest_free, x, y));
            if (!map.classes || x % step || y % step) continue;
            da_class mapped = map.classes[y / step * columns + x / step];
            CHECK(expected == (mapped == DA_HOLE ? DA_OPEN : mapped));
        }
    for (int kind = 0; kind < DA_CLASS_COUNT; kind++) CHECK(tally.counts[kind] == 0);
}

static void find_neighbours(const subject *self) {
    const da_rect *frames = self->frames;
    int32_t *partners = SCRATCH(int32_t, self->count);
    SUCCEED(da_find_overlaps(frames, self->count, partners));
    for (int32_t i = 0; i < self->count; i++) {
        CHECK(partners[i] < 0 || (partners[i] != i && overlap(frames[i], frames[partners[i]])));
        for (int32_t k = 0; partners[i] < 0 && k < self->count; k++)
            CHECK(k == i || !overlap(frames[i], frames[k]));
    }
    int32_t level = take_scaled(0, 15), ring = take_scaled(0, one_in(8) ? DA_MAX_SIDE : 4);
    SUCCEED(da_find_bleeding(self->page, frames, self->count, level, ring, partners));
    for (int32_t i = 0; i < self->count; i++)
        CHECK(partners[i] < 0 || !overlap(frames[i], frames[partners[i]]));
    note_bytes(partners, self->count * sizeof *partners);
}

void fuzz_analysis(void) {
    subject self = {.page = take_image(take_size((da_size){100, 60}))};
    self.count = take_scaled(0, 70);
    self.frames = SCRATCH(da_rect, self.count);
    self.kept = SCRATCH(da_rect, self.count);
    for (int32_t i = 0; i < self.count; i++) self.frames[i] = take_rect(size_of(self.page));
    if (one_in(4)) {
        self.page = (da_image){NULL, 0, self.page.w, self.page.h};
        self.kept = self.frames;
    } else {
        find_originals(&self);
        for (int32_t i = 0; i < self.count; i++) {
            da_rim rim = da_measure_rim(self.page, self.frames[i]);
            CHECK(rim.dark >= 0 && rim.dark <= rim.length);
            CHECK(rim.length <= area(grown(self.frames[i], 1, 1)));
            note_bytes(&rim, sizeof rim);
        }
    }
    classify(&self);
    find_neighbours(&self);
}
