/* What the fuzz targets share. A target reads one case from some bytes, runs it through the core,
 * checks the results by its own means, and notes them in a checksum.
 *
 * seeded.c feeds the targets fixed cases, and libfuzzer.c lets libFuzzer choose. Any allocation of
 * the core may fail in a run, and the target must then be able to carry on. */
#ifndef HARNESS_H
#define HARNESS_H

#include "dynatlas.h"
#include "faults.h"

#include <string.h>

/* A target is `steady` if a failed allocation never changes what it goes on to compute. */
#define TARGETS(X)                                                                                 \
    /* name, steady, seeded cases */                                                               \
    X(pack, true, 800)                                                                             \
    X(allocator, false, 500)                                                                       \
    X(atlas, false, 300)                                                                           \
    X(pixel, true, 1500)                                                                           \
    X(png, true, 1500)                                                                             \
    X(analysis, true, 1000)                                                                        \
    X(uv, true, 500)                                                                               \
    X(batch, true, 500)

#define DECLARE_TARGET(name, steady, cases) void fuzz_##name(void);
TARGETS(DECLARE_TARGET)

typedef struct {
    const char *name;
    void (*run)(void);
    bool steady;
    int cases;
} target;

extern const target targets[]; /* ends with a NULL name */
const target *find_target(const char *name);

/* How to run a case. The checksum must depend on neither the vectors nor the threads. */
typedef struct {
    bool vectors;
    int threads;
    int64_t fail_at; /* the allocation that fails, from 1; 0 for none */
    bool lasting;    /* so do all after it, until the core reports it */
} conditions;

extern conditions current;

/* Runs one case and returns its checksum. It aborts on any fault or leak. */
uint64_t run_case(const target *chosen, const uint8_t *bytes, size_t size, conditions given);

/* ---- Reading a case. C leaves the order of operands and arguments open, and checksums must be
 * the same from every compiler: read only once in an expression. ---- */

/* From low to high, and low once the bytes run out. */
int32_t take(int32_t low, int32_t high);
/* The same, but each power of two above `low` is about as likely as the next. */
int32_t take_scaled(int32_t low, int32_t high);
bool one_in(int32_t odds);
bool has_more(void);
da_size take_size(da_size largest);
/* Not empty, and within the size. */
da_rect take_rect(da_size within);
/* Bulk data comes from a generator that the case seeds. */
uint32_t roll(uint32_t count);
uint64_t next_random(uint64_t *state);

/* Zeroed, of exactly this size so that the sanitizers guard it, and freed when the case ends. */
void *scratch(size_t count, size_t size);
#define SCRATCH(type, count) ((type *)scratch(count, sizeof(type)))

/* Misaligned, with rows that may lie apart or run upward. Some blots of colour, or noise. */
da_image take_image(da_size size);
da_image copy_of(da_image image);

/* ---- Judging. ---- */

void fail(const char *what, const char *file, int line);
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))

/* Whether to call again. It checks that memory ran out only by plan, and ends the shortage. */
bool ran_out(da_status status);
/* Calls until memory suffices. */
#define INSIST(status, call) while (ran_out((status) = (call)))
#define SUCCEED(call)                                                                              \
    do {                                                                                           \
        da_status outcome;                                                                         \
        INSIST(outcome, call);                                                                     \
        CHECK(outcome == DA_OK);                                                                   \
    } while (0)

void note_bytes(const void *bytes, size_t size);
void note(int64_t value);
void note_image(da_image image);
void note_floats(const float *values, size_t count);

static inline da_size size_of(da_image image) { return (da_size){image.w, image.h}; }
static inline da_rect whole(da_size size) { return (da_rect){0, 0, size.w, size.h}; }
static inline int64_t area(da_rect rect) { return (int64_t)rect.w * rect.h; }
static inline int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return DA_MAX(low, DA_MIN(value, high));
}
static inline bool same_rect(da_rect a, da_rect b) { return memcmp(&a, &b, sizeof a) == 0; }
static inline bool same_texel(const uint8_t *a, const uint8_t *b) { return memcmp(a, b, 4) == 0; }
static inline da_rect grown(da_rect rect, int32_t before, int32_t after) {
    return (da_rect){rect.x - before, rect.y - before, rect.w + before + after,
                     rect.h + before + after};
}
static inline bool overlap(da_rect a, da_rect b) {
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}
static inline bool contains(da_rect outer, da_rect inner) {
    return inner.x >= outer.x && inner.x + inner.w <= outer.x + outer.w && inner.y >= outer.y &&
           inner.y + inner.h <= outer.y + outer.h;
}
static inline bool covers(da_rect rect, int32_t x, int32_t y) {
    return contains(rect, (da_rect){x, y, 1, 1});
}
bool same_image(da_image a, da_image b);

#endif
