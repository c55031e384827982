/* Runs one case: its bytes, its scratch memory, its faults and its checksum. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LIST_TARGET(name, steady, cases) {#name, fuzz_##name, steady, cases},
const target targets[] = {TARGETS(LIST_TARGET){0}};

const target *find_target(const char *name) {
    for (const target *each = targets; name && each->name; each++)
        if (strcmp(each->name, name) == 0) return each;
    return NULL;
}

enum { MOST_BLOCKS = 4096 };

conditions current;

static struct {
    const uint8_t *next, *end;
    uint64_t random, checksum;
    int64_t refusals_reported;
    void *blocks[MOST_BLOCKS];
    int block_count;
} run;

uint64_t run_case(const target *chosen, const uint8_t *bytes, size_t size, conditions given) {
    current = given;
    da_set_vectors(given.vectors);
    da_faults = (fault_plan){.first = given.fail_at};
    da_faults.last = given.fail_at && given.lasting ? INT64_MAX : given.fail_at;
    run.next = bytes;
    run.end = bytes + size;
    run.checksum = run.refusals_reported = 0;
    run.random = take(0, 65535);
    chosen->run();
    while (run.block_count > 0) free(run.blocks[--run.block_count]);
    CHECK(da_faults.live == 0);
    return run.checksum;
}

bool has_more(void) { return run.next < run.end; }

int32_t take(int32_t low, int32_t high) {
    uint64_t span = (uint64_t)((int64_t)high - low), value = 0;
    CHECK(low <= high);
    for (uint64_t rest = span; rest > 0 && has_more(); rest >>= 8) value = value << 8 | *run.next++;
    return (int32_t)(low + (int64_t)(value % (span + 1)));
}

int32_t take_scaled(int32_t low, int32_t high) {
    int bits = 0;
    while (((int64_t)high - low) >> bits) bits++;
    bits = take(0, bits + 1);
    return take(low, (int32_t)DA_MIN(high, low + ((int64_t)1 << bits)));
}

bool one_in(int32_t odds) { return take(1, odds) == odds; }

da_size take_size(da_size largest) {
    int32_t w = take_scaled(1, largest.w);
    return (da_size){w, take_scaled(1, largest.h)};
}

da_rect take_rect(da_size within) {
    da_size size = take_size(within);
    int32_t x = take(0, within.w - size.w);
    return (da_rect){x, take(0, within.h - size.h), size.w, size.h};
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state) {
    uint64_t value = *state += 0x9E3779B97F4A7C15;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
}

uint32_t roll(uint32_t count) { return (uint32_t)(next_random(&run.random) % count); }

void *scratch(size_t count, size_t size) {
    void *block = calloc(DA_MAX(count * size, 1), 1);
    CHECK(block && run.block_count < MOST_BLOCKS);
    return run.blocks[run.block_count++] = block;
}

static void paint(da_image image, bool noisy, bool opaque) {
    uint64_t colour = next_random(&run.random);
    for (int32_t y = 0; y < image.h; y++)
        for (int32_t x = 0; x < image.w; x++) {
            uint8_t *texel = da_texel(image, x, y);
            if (noisy) colour = next_random(&run.random);
            memcpy(texel, &colour, 4);
            texel[3] = opaque ? 255 : colour >> 32 & 1 ? texel[3] : 0;
        }
}

da_image take_image(da_size size) {
    int32_t offset = take(0, 3), row = 4 * size.w, stride = row + take_scaled(0, 9);
    uint8_t *first = SCRATCH(uint8_t, offset + (size_t)stride * (size.h - 1) + row) + offset;
    da_image image = {first, stride, size.w, size.h};
    if (one_in(4)) image = (da_image){da_texel(image, 0, size.h - 1), -stride, size.w, size.h};
    for (int blots = take(0, 4); blots > 0; blots--) {
        int kind = take(0, 7);
        paint(kind & 4 ? image : da_crop(image, take_rect(size)), kind & 1, kind & 2);
    }
    return image;
}

da_image copy_of(da_image image) {
    da_image copy = {scratch((size_t)image.w * image.h, 4), 4 * image.w, image.w, image.h};
    for (int32_t y = 0; y < image.h; y++)
        memcpy(da_texel(copy, 0, y), da_texel(image, 0, y), 4 * (size_t)image.w);
    return copy;
}

bool same_image(da_image a, da_image b) {
    bool same = a.w == b.w && a.h == b.h;
    for (int32_t y = 0; same && y < a.h; y++)
        same = memcmp(da_texel(a, 0, y), da_texel(b, 0, y), 4 * (size_t)a.w) == 0;
    return same;
}

void fail(const char *what, const char *file, int line) {
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, what);
    fprintf(stderr, "vectors %s, %d threads, allocation %lld%s failing\n", da_vectors(),
            current.threads, (long long)current.fail_at, current.lasting ? " and later" : "");
    abort();
}

bool ran_out(da_status status) {
    if (status != DA_NO_MEMORY) return false;
    CHECK(da_faults.refused > run.refusals_reported);
    run.refusals_reported = da_faults.refused;
    da_faults.last = 0;
    return true;
}

/* FNV-1a. */
void note_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        run.checksum = (run.checksum ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3;
}

void note(int64_t value) { note_bytes(&value, sizeof value); }

void note_image(da_image image) {
    for (int32_t y = 0; y < image.h; y++) note_bytes(da_texel(image, 0, y), 4 * (size_t)image.w);
}

/* Processors differ in the sign of the NaN that they make. */
void note_floats(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        isnan(values[i]) ? note(-1) : note_bytes(&values[i], sizeof(float));
}
