/* Pages that change while a game runs: an allocator of places, and an atlas of pixels. */
#ifndef DA_DYNAMIC_H
#define DA_DYNAMIC_H

#include "pixel/pixel.h"
#include "place/place.h"

/* An id is an index into a table, below a serial number that shows when it has gone stale. */
typedef int64_t da_id;
#define DA_NO_ID ((da_id)(-1))
enum { DA_INDEX_BITS = 24, DA_MAX_IDS = 1 << DA_INDEX_BITS };

static inline int32_t da_index_of(da_id id) { return (int32_t)(id & (DA_MAX_IDS - 1)); }

static inline da_id da_make_id(uint64_t serial, int32_t index) {
    return (da_id)(serial << DA_INDEX_BITS & INT64_MAX) | index;
}

/* ---- The allocator: places on one page, under ids. ---- */

typedef struct {
    da_id id; /* negative while unused */
    da_rect rect;
} da_slot;

typedef struct {
    da_placer *placer;
    da_slot *slots;
    size_t capacity;
    int32_t length, unused; /* of the table; the first unused slot in it, or -1 */
    int32_t count;
    int64_t area;
    uint64_t serial;
} da_allocator;

/* The algorithm must be able to release. Allocators whose first serials lie far apart reject each
 * other's ids. Destroy it even if this fails. */
da_status da_allocator_init(da_allocator *self, const da_algorithm *algorithm, da_size size,
                            uint64_t first_serial);
void da_allocator_destroy(da_allocator *self);
da_status da_allocator_clear(da_allocator *self);

/* DA_FULL if there is no room. Sides are at least 1. On failure nothing changes. The pointer is
 * good until the next call. */
da_status da_allocate(da_allocator *self, da_size size, const da_slot **out);

/* NULL unless the id is live. */
const da_slot *da_find_slot(const da_allocator *self, da_id id);

/* DA_STALE unless the id is live. On failure nothing changes. */
da_status da_deallocate(da_allocator *self, da_id id);

/* Frees all, skipping DA_NO_ID. If one is stale or repeated, frees none and sets *culprit. */
da_status da_deallocate_many(da_allocator *self, const da_id *ids, size_t count, size_t *culprit);

/* Runs operations, two numbers each. {w, h} allocates, and {0, k} frees what operation k allocated,
 * if it found room. Each gets an id and becomes {x, y}; all three are -1 if it placed nothing.
 * DA_INVALID, with *culprit set and nothing done, if an operation is neither. If memory runs out,
 * the slots that the list made are freed. */
da_status da_replay(da_allocator *self, int32_t *rows, size_t count, da_id *ids, size_t *culprit);

/* ---- The atlas: images on pages, with sharing, eviction and compaction. ----
 *
 * A page holds its sprites, each inside its ring, and zeros everywhere else. */

typedef struct {
    da_size page;
    int32_t max_pages;
    int32_t extrude, padding; /* page plus padding is at most DA_MAX_SIDE */
    bool evict;
} da_atlas_options;

typedef struct {
    int32_t page;
    da_rect rect; /* without the ring */
} da_location;

typedef struct {
    da_id id; /* DA_NO_ID while unused */
    da_location at;
    int32_t pins;
    int64_t moves;    /* how often it has moved */
    int64_t last_use; /* on a clock that ticks with every use */
    /* The rest is private. */
    uint32_t hash;
    int32_t next;         /* with the same bucket, or unused */
    int32_t older, newer; /* in its queue */
    bool expendable;
} da_resident;

/* Beyond this many, a page's dirty rectangles merge into their bounding box. */
enum { DA_MAX_DIRTY = 1024 };

typedef struct {
    da_image image;
    int32_t sampler; /* any number; a page holds sprites of one sampler */
    int32_t sprite_count;
    int32_t dirty_count; /* set it to 0 after an upload */
    da_rect dirty[DA_MAX_DIRTY];
    /* The rest is private. */
    int32_t expendable_count;
    da_placer *free, *attainable;
} da_atlas_page;

typedef struct {
    da_atlas_options options;
    da_atlas_page *pages;
    int32_t page_count, sprite_count;
    int64_t area, bare_area; /* of all sprites, with and without their rings */
    int64_t frame_start;     /* a sprite whose last_use is above this is in use */
    da_id *evicted;          /* by the last add */
    int32_t evicted_count;
    /* The rest is private. */
    da_resident *sprites;
    int32_t *buckets;
    size_t page_capacity, sprite_capacity, evicted_capacity, bucket_count;
    int32_t pages_made, length, unused;
    int64_t clock;
} da_atlas;

/* Destroy it even if this fails. */
da_status da_atlas_init(da_atlas *self, da_atlas_options options);
void da_atlas_destroy(da_atlas *self);

/* Removes every sprite, and closes every page. */
void da_atlas_clear(da_atlas *self);

/* Opens a page on zeroed texels, which the caller owns and must keep while it is open. */
da_status da_atlas_open_page(da_atlas *self, uint8_t *texels);

/* The placer that knows a page's free space, or NULL if memory runs out. */
const da_placer *da_atlas_free_space(da_atlas *self, int32_t page);

typedef struct {
    da_image image; /* must fit a page with its ring, and lie outside the pages */
    int32_t sampler;
    da_id replaces;        /* DA_NO_ID, or a sprite that the caller will remove if this succeeds */
    const da_location *at; /* NULL, or a free place to take, for restoring a saved atlas */
} da_addition;

/* Finds an equal sprite, or adds one, and uses it. On failure nothing changes. After DA_FULL with
 * fewer than max_pages open, open another and try again. Older pointers to sprites go stale. */
da_status da_atlas_add(da_atlas *self, da_addition addition, da_resident **out);

/* NULL unless the id is live. */
da_resident *da_atlas_find(const da_atlas *self, da_id id);

void da_atlas_remove(da_atlas *self, da_resident *sprite);
void da_atlas_use(da_atlas *self, da_resident *sprite);
void da_atlas_next_frame(da_atlas *self);

/* Adds 1 or -1 to a sprite's pins. While it has any, it is neither evicted nor moved. */
void da_atlas_pin(da_atlas *self, da_resident *sprite, int32_t change);

typedef struct {
    da_id id;
    da_location from, to;
} da_move;

/* Moves sprites toward the top of the first page, at most `budget` texels of them with their
 * rings, and closes the pages at the end that are empty. `moves` has room for every sprite. The
 * moves happen all at once: one may land where another was. On failure nothing changes. */
da_status da_atlas_compact(da_atlas *self, int64_t budget, da_move *moves, int32_t *count);

#endif
