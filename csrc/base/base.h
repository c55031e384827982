/* What every part of the core shares. */
#ifndef DA_BASE_H
#define DA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The longest side of a page. Free rectangles are held in 16-bit vector lanes. */
#define DA_MAX_SIDE 32767

#define DA_STATUSES(X)                                                                             \
    X(DA_OK, "no error")                                                                           \
    X(DA_FULL, "there is no room")                                                                 \
    X(DA_NO_MEMORY, "out of memory")                                                               \
    X(DA_INVALID, "an argument is out of range")                                                   \
    X(DA_STALE, "the slot was freed already, or belongs to another allocator")                     \
    X(DA_CORRUPT, "the data is corrupt")                                                           \
    X(DA_STOPPED, "a callback stopped the work")

#define DA_STATUS_NAME(name, message) name,
typedef enum { DA_STATUSES(DA_STATUS_NAME) } da_status;

const char *da_status_message(da_status status);

/* Returns from the calling function with the status of a call that failed. */
#define DA_TRY(call)                                                                               \
    do {                                                                                           \
        da_status da_tried = (call);                                                               \
        if (da_tried != DA_OK) return da_tried;                                                    \
    } while (0)

typedef struct {
    int32_t w, h;
} da_size;

typedef struct {
    int32_t x, y, w, h;
} da_rect;

#define DA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DA_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Memory. The core allocates through these alone, so a test can make any allocation fail.
 * They return NULL on failure or overflow, and never for a count of 0. */
void *da_alloc(size_t count, size_t size);
void *da_alloc_zeroed(size_t count, size_t size);
void da_free(void *block);

/* Makes the array at *array (a pointer to any T *) hold at least `needed` elements, growing it
 * geometrically. On failure the array and *capacity are unchanged. */
da_status da_reserve(void *array, size_t *capacity, size_t needed, size_t size);

typedef struct {
    uint32_t key;
    int32_t index;
} da_keyed;

/* Sorts by rising key and keeps equals in order. `spare` holds `count` entries too, and the result
 * is in whichever of the two arrays is returned. */
da_keyed *da_sort(da_keyed *entries, da_keyed *spare, size_t count);

/* Runs task(context, 0) to task(context, count - 1) on up to `threads` threads, the caller's among
 * them, and waits for all. Where a thread cannot be started, the caller does its share. */
void da_parallel(void (*task)(void *context, int index), void *context, int count, int threads);

/* The vector path in use: "avx2", "neon" or "off". Results never depend on it. */
const char *da_vectors(void);
bool da_vectors_on(void);

/* Turns the vector path on or off for the process. Call it while nothing else runs. */
void da_set_vectors(bool on);

/* Marks a function that may use AVX2. Call it only while da_vectors_on(). */
#if defined(__x86_64__) || defined(_M_X64)
#define DA_X86_64 1
#if defined(__GNUC__) || defined(__clang__)
#define DA_AVX2 __attribute__((target("avx2")))
#else
#define DA_AVX2
#endif
#endif

/* For a loop body that is written once and compiled into both a plain and a DA_AVX2 function. */
#if defined(__GNUC__) || defined(__clang__)
#define DA_INLINE static inline __attribute__((always_inline))
#else
#define DA_INLINE static __forceinline
#endif

#endif
