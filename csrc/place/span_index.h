/* Finds a shelf's free spans by their ends, once they are too many to scan. */
#ifndef DA_SPAN_INDEX_H
#define DA_SPAN_INDEX_H

#include "place/maxrects/free_list.h"

/* A hash table of rows. A look-up checks each against the list, so an entry never has to be taken
 * out. Once stale ones crowd the table it is dropped, and built again when next needed.
 * It starts out zeroed. */
typedef struct {
    int32_t *rows; /* NULL while there is no table */
    uint32_t mask; /* its length, less 1 */
    uint32_t room; /* how many more rows it takes */
} da_span_index;

enum { DA_SPANS_TO_SCAN = 256 };

void da_span_index_drop(da_span_index *index);
void da_span_index_add(da_span_index *index, const da_free_list *spans, int32_t row);

/* As da_free_list_beside, which it falls back on if there is no memory for the table. */
da_neighbours da_span_index_beside(da_span_index *index, const da_free_list *spans, da_rect rect);

/* Call it after every change to a row, its removal included. */
static inline void da_span_changed(da_span_index *index, const da_free_list *spans, int32_t row) {
    if (index->rows && row < spans->count) da_span_index_add(index, spans, row);
}

#endif
