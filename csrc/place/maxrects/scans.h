/* The two scans of a free list, written once. scans_plain.c and scans_vector.c each compile them,
 * and every width of vector finds the same rows in the same order. */
#include "base/lanes.h"
#include "place/maxrects/free_list.h"

LANE_OP int32_t note_rows(int32_t *found, int32_t count, int32_t first_row, lanes mask) {
    for (uint64_t bits = lane_bits(mask); bits; bits &= bits - 1)
        found[count++] = first_row + first_lane(bits);
    return count;
}

LANE_OP lanes key_of(const da_free_list *list, int32_t row, da_size size, da_scan_key key) {
    lanes w = load(list->w + row), h = load(list->h + row);
    lanes spare_w = minus(w, splat(size.w)), spare_h = minus(h, splat(size.h));
    lanes short_side = lesser(spare_w, spare_h);
    lanes value = key == DA_BY_Y            ? load(list->y + row)
                  : key == DA_BY_SHORT_SIDE ? short_side
                  : key == DA_BY_LONG_SIDE  ? greater(spare_w, spare_h)
                  : key == DA_BY_AREA       ? product_high(w, h)
                                            : splat(0);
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

KERNEL int32_t touching(const da_free_list *shared, da_rect rect) {
    const da_free_list list = *shared;
    int32_t count = 0;
    for (int32_t row = 0; row < list.count; row += LANES) {
        lanes x = load(list.x + row), y = load(list.y + row), w = load(list.w + row);
        lanes right = plus(x, w), bottom = plus(y, load(list.h + row));
        lanes beside = either(exceeds(x, splat(rect.x + rect.w)), exceeds(splat(rect.x), right));
        lanes beyond = either(exceeds(y, splat(rect.y + rect.h)), exceeds(splat(rect.y), bottom));
        count =
            note_rows(list.found, count, row, unless(either(beside, beyond), exceeds(w, splat(0))));
    }
    return count;
}
