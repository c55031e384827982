/* A radix sort: on the sets that atlases bring, qsort alone would take longer than packing. */
#include "base/base.h"

#include <string.h>

enum { FEW = 48, WIDEST_DIGIT = 11 };

static void insertion_sort(da_keyed *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        da_keyed entry = entries[i];
        size_t j = i;
        for (; j > 0 && entries[j - 1].key > entry.key; j--) entries[j] = entries[j - 1];
        entries[j] = entry;
    }
}

da_keyed *da_sort(da_keyed *entries, da_keyed *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(entries, count);
        return entries;
    }
    uint64_t all_keys = 1;
    for (size_t i = 0; i < count; i++) all_keys |= entries[i].key;
    int bits = 0, widest = count < 1024 ? 8 : WIDEST_DIGIT;
    while (all_keys >> bits) bits++;
    int passes = (bits + widest - 1) / widest, digit = (bits + passes - 1) / passes;
    uint32_t mask = (1U << digit) - 1;

    for (int shift = 0; shift < bits; shift += digit) {
        uint32_t starts[1 << WIDEST_DIGIT];
        memset(starts, 0, (mask + 1) * sizeof *starts);
        for (size_t i = 0; i < count; i++) starts[entries[i].key >> shift & mask]++;
        for (uint32_t value = 0, sum = 0; value <= mask; value++) {
            uint32_t here = starts[value];
            starts[value] = sum;
            sum += here;
        }
        for (size_t i = 0; i < count; i++)
            spare[starts[entries[i].key >> shift & mask]++] = entries[i];
        da_keyed *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}
