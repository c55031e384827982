/* The scans of a free list, written once. scans_plain.c and scans_vector.c each compile them,
 * and every width of vector finds the same rows in the same order. */
#include "base/lanes.h"
#include "place/maxrects/free_list.h"

static const int16_t lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

LANE_OP int32_t note_rows(int32_t *found, int32_t count, int32_t first_row, lanes mask) {
    for (uint64_t bits = lane_bits(mask); bits; bits &= bits - 1)
        found[count++] = first_row + first_lane(bits);
    return count;
}

LANE_OP lanes key_of(const da_free_list *list, int32_t row, da_size size, da_scan_key key) {
    lanes w = load(list->w + row), h = load(list->h + row);
    lanes spare_w = minus(w, splat(size.w)), spare_h = minus(h, splat(size.h));
    lanes short_side = lesser(spare_w, spare_h);
    lanes value = splat(0);
    if (key == DA_BY_Y) value = load(list->y + row);
    if (key == DA_BY_SHORT_SIDE) value = short_side;
    if (key == DA_BY_LONG_SIDE) value = greater(spare_w, spare_h);
    if (key == DA_BY_AREA) value = product_high(w, h);
    lanes too_small = exceeds(splat(0), short_side);
    return both(either(value, too_small), splat(INT16_MAX));
}

LANE_OP int32_t fitting_by(const da_free_list *shared, da_size size, da_scan_key key) {
    const da_free_list list = *shared; /* a copy that the stores below cannot alias */
    lanes least = splat(INT16_MAX);
    for (int32_t row = 0; row < list.count; row += LANES) {
        lanes keys = key_of(&list, row, size, key);
        store(list.keys + row, keys);
        least = lesser(least, keys);
    }
    int32_t best = least_lane(least), count = 0;
    if (best == INT16_MAX) return 0;
    for (int32_t row = 0; row < list.count; row += LANES)
        count = note_rows(list.found, count, row, equals(load(list.keys + row), splat(best)));
    return count;
}

/* Each case gets a loop of its own, with no test of the key inside it. */
KERNEL int32_t fitting(const da_free_list *list, da_size size, da_scan_key key) {
    if (size.w > DA_MAX_SIDE || size.h > DA_MAX_SIDE) return 0;
    switch (key) {
    case DA_BY_Y:
        return fitting_by(list, size, DA_BY_Y);
    case DA_BY_SHORT_SIDE:
        return fitting_by(list, size, DA_BY_SHORT_SIDE);
    case DA_BY_LONG_SIDE:
        return fitting_by(list, size, DA_BY_LONG_SIDE);
    case DA_BY_AREA:
        return fitting_by(list, size, DA_BY_AREA);
    default:
        return fitting_by(list, size, DA_BY_NOTHING);
    }
}

/* Two spans touch if one's end, less the other's start, is at most their lengths together. Read as
 * unsigned, a negative difference is huge; adding INT16_MIN makes a signed comparison do that. */
LANE_OP lanes apart(const int16_t *starts, const int16_t *lengths, int32_t start, int32_t length) {
    return exceeds(minus(splat(start + length + INT16_MIN), load(starts)),
                   plus(splat(length + INT16_MIN), load(lengths)));
}

KERNEL int32_t touching(const da_free_list *shared, da_rect rect) {
    const da_free_list list = *shared;
    int32_t count = 0;
    for (int32_t row = 0; row < list.count; row += LANES) {
        lanes away = either(apart(list.x + row, list.w + row, rect.x, rect.w),
                            apart(list.y + row, list.h + row, rect.y, rect.h));
        if (lane_bits(away) == lane_bits(splat(-1))) continue;
        lanes real = exceeds(load(list.w + row), splat(0));
        count = note_rows(list.found, count, row, unless(away, real));
    }
    return count;
}

KERNEL int32_t near_corner(const da_free_list *shared, da_size size, int32_t slack) {
    const da_free_list list = *shared;
    lanes least = splat(INT16_MAX), quarter = splat(1 << 14);
    for (int32_t row = 0; row < list.count; row += LANES) {
        lanes spare = lesser(minus(load(list.w + row), splat(size.w)),
                             minus(load(list.h + row), splat(size.h)));
        lanes distance = plus(product_high(plus(load(list.x + row), spare), quarter),
                              product_high(plus(load(list.y + row), spare), quarter));
        lanes keys = both(either(distance, exceeds(splat(0), spare)), splat(INT16_MAX));
        store(list.keys + row, keys);
        least = lesser(least, keys);
    }
    int32_t best = least_lane(least), count = 0;
    if (best == INT16_MAX) return 0;
    lanes limit = splat(DA_MIN(best + slack + 1, INT16_MAX));
    for (int32_t row = 0; row < list.count; row += LANES)
        count = note_rows(list.found, count, row, exceeds(limit, load(list.keys + row)));
    return count;
}

KERNEL int32_t lowest_fitting(const da_free_list *list, da_size size) {
    enum { RUN = 1 << 14 }; /* rows whose numbers fit a lane */
    int32_t best = INT16_MAX, found = -1;
    for (int32_t first = 0; first < list->count; first += RUN) {
        lanes least = splat(INT16_MAX), where = splat(0), numbers = load(lane_numbers);
        for (int32_t row = first; row < DA_MIN(list->count, first + RUN); row += LANES) {
            lanes spare_w = minus(load(list->w + row), splat(size.w));
            lanes spare_h = minus(load(list->h + row), splat(size.h));
            lanes too_small = exceeds(splat(0), either(spare_w, spare_h));
            lanes keys = both(either(spare_h, too_small), splat(INT16_MAX));
            where = greater(where, both(exceeds(least, keys), numbers));
            least = lesser(least, keys);
            numbers = plus(numbers, splat(LANES));
        }
        if (least_lane(least) >= best) continue;
        best = least_lane(least);
        found = first + least_lane(either(where, exceeds(least, splat(best))));
    }
    return found;
}

/* The first row that `mask` marks, or else `fallback`. The lists of shelves are short, so a wrongly
 * guessed branch would cost as much as their whole scan. */
LANE_OP int32_t row_or(int32_t fallback, int32_t first_row, lanes mask) {
    uint64_t bits = lane_bits(mask);
    int32_t row = first_row + first_lane(bits | (uint64_t)1 << 63);
    return fallback ^ ((fallback ^ row) & -(int32_t)(bits != 0));
}

KERNEL da_neighbours beside(const da_free_list *shared, da_rect rect) {
    const da_free_list list = *shared;
    da_neighbours found = {list.count, list.count};
    for (int32_t row = 0; row < list.count; row += LANES) {
        lanes x = load(list.x + row), w = load(list.w + row);
        lanes level = both(equals(load(list.y + row), splat(rect.y)), exceeds(w, splat(0)));
        found.left = row_or(found.left, row, both(level, equals(plus(x, w), splat(rect.x))));
        found.right = row_or(found.right, row, both(level, equals(x, splat(rect.x + rect.w))));
    }
    return found;
}

KERNEL size_t maximal(uint64_t *kept, const uint64_t *boxes, size_t count, int16_t *scratch) {
    int16_t *margins[4];
    for (int side = 0; side < 4; side++) {
        margins[side] = scratch + side * (count + LANES);
        store(margins[side] + count, splat(INT16_MAX));
    }
    for (size_t i = 0; i < count; i++)
        for (int side = 0; side < 4; side++)
            margins[side][i] = (int16_t)(boxes[i] >> 16 * side & INT16_MAX);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        lanes inside = splat(0);
        for (size_t row = 0; row < count; row += LANES) {
            lanes larger = splat(0); /* above 0 for a box that contains this one, 0 for an equal */
            for (int side = 0; side < 4; side++)
                larger = either(larger, minus(splat(margins[side][i]), load(margins[side] + row)));
            int before = i < row ? 0 : (int)DA_MIN(i - row, LANES);
            inside = either(inside, exceeds(larger, exceeds(splat(before), load(lane_numbers))));
        }
        kept[total] = boxes[i];
        total += !lane_bits(inside);
    }
    return total;
}
