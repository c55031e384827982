/* The free rectangles of a page, as four 16-bit columns that vectors scan many at a time. */
#ifndef DA_FREE_LIST_H
#define DA_FREE_LIST_H

#include "base/base.h"

typedef struct da_scans da_scans;

/* It starts out zeroed. Rows past `count` have no width, so scans need no tail loop. */
typedef struct {
    int16_t *x, *y, *w, *h;
    int16_t *keys;  /* scratch for scans */
    int32_t *found; /* the rows that the last scan found, in rising order */
    int32_t count, capacity;
    const da_scans *scans;
    da_rect *pieces; /* scratch for carving */
    size_t piece_capacity;
    uint64_t *boxes; /* scratch for releasing */
    size_t box_capacity;
} da_free_list;

/* A 16-bit summary of a rule's score, so that a scan can pass over all but the best few rows. */
typedef enum { DA_BY_NOTHING, DA_BY_Y, DA_BY_SHORT_SIDE, DA_BY_LONG_SIDE, DA_BY_AREA } da_scan_key;

typedef struct {
    int32_t left, right;
} da_neighbours;

struct da_scans {
    int32_t (*fitting)(const da_free_list *list, da_size size, da_scan_key key);
    int32_t (*touching)(const da_free_list *list, da_rect rect);
    int32_t (*near_corner)(const da_free_list *list, da_size size, int32_t slack);
    int32_t (*lowest_fitting)(const da_free_list *list, da_size size);
    da_neighbours (*beside)(const da_free_list *list, da_rect rect);
    /* Copies the boxes of release.c that no other contains, and the first of equal ones. Returns
     * how many. `scratch` is as large as count + DA_WIDEST_LANES boxes. */
    size_t (*maximal)(uint64_t *kept, const uint64_t *boxes, size_t count, int16_t *scratch);
};
extern const da_scans da_plain_scans, da_vector_scans;

static inline bool da_covers(da_size a, da_size b) { return (a.w >= b.w) & (a.h >= b.h); }

/* For a placer that remembers the last size for which it had no room: no size covers this. */
#define DA_NOTHING_REFUSED ((da_size){INT32_MAX, INT32_MAX})

/* Leaves no rectangle, or only the whole page. */
void da_free_list_empty(da_free_list *list);
da_status da_free_list_reset(da_free_list *list, int32_t width, int32_t height);
void da_free_list_destroy(da_free_list *list);

/* Makes room for `extra` more rows. It keeps `found`. */
da_status da_free_list_grow(da_free_list *list, int32_t extra);
static inline da_status da_free_list_reserve(da_free_list *list, int32_t extra) {
    return list->count + extra <= list->capacity ? DA_OK : da_free_list_grow(list, extra);
}

/* Takes `rect` out of a list of maximal free rectangles, and keeps them maximal. New ones that
 * cannot hold `smallest` are dropped. On failure the list is unchanged. */
da_status da_free_list_carve(da_free_list *list, da_rect rect, da_size smallest);

/* Gives `rect`, which must overlap no row, back to a list of all maximal free rectangles, and
 * keeps it so. The rows from *first_new on are new. On failure the list is unchanged. */
da_status da_free_list_release(da_free_list *list, da_rect rect, int32_t *first_new);

/* Returns the number of rows, and writes them to `out` unless it is NULL. */
size_t da_free_list_export(const da_free_list *list, da_rect *out);

/* Finds the rows that hold `size` and have the least key among those. Returns how many. */
static inline int32_t da_free_list_fitting(da_free_list *list, da_size size, da_scan_key key) {
    return list->scans->fitting(list, size, key);
}

/* Finds the rows that overlap or touch `rect`, if only at a corner. Returns how many. */
static inline int32_t da_free_list_touching(da_free_list *list, da_rect rect) {
    return list->scans->touching(list, rect);
}

/* Finds the rows that hold `size` and whose distance is at most `slack` above the least. Returns
 * how many, and leaves each one's distance in `keys`. A distance is a quarter of x + y, plus half
 * of the spare length on the tighter side. */
static inline int32_t da_free_list_near_corner(da_free_list *list, da_size size, int32_t slack) {
    return list->scans->near_corner(list, size, slack);
}

/* Returns the first of the least tall rows that hold `size`, or -1. */
static inline int32_t da_free_list_lowest_fitting(const da_free_list *list, da_size size) {
    return list->scans->lowest_fitting(list, size);
}

/* Of the rows with the y of `rect`, the one that ends where it starts and the one that starts where
 * it ends. `count` stands for none. */
static inline da_neighbours da_free_list_beside(const da_free_list *list, da_rect rect) {
    return list->scans->beside(list, rect);
}

static inline da_rect da_free_list_get(const da_free_list *list, int32_t row) {
    return (da_rect){list->x[row], list->y[row], list->w[row], list->h[row]};
}

static inline void da_free_list_set(da_free_list *list, int32_t row, da_rect rect) {
    list->x[row] = (int16_t)rect.x;
    list->y[row] = (int16_t)rect.y;
    list->w[row] = (int16_t)rect.w;
    list->h[row] = (int16_t)rect.h;
}

/* Room must have been reserved. */
static inline void da_free_list_add(da_free_list *list, da_rect rect) {
    da_free_list_set(list, list->count++, rect);
}

/* The last row takes the removed one's place. */
static inline void da_free_list_remove(da_free_list *list, int32_t row) {
    da_free_list_set(list, row, da_free_list_get(list, --list->count));
    list->w[list->count] = 0;
}

#endif
