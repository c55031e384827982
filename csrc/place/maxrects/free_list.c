/* The memory of a free list, and carving a rectangle out of it. */
#include "place/maxrects/free_list.h"

#include "base/lanes.h"

#include <string.h>

da_status da_free_list_grow(da_free_list *list, int32_t extra) {
    size_t rows = (2 * ((size_t)list->count + extra) / DA_WIDEST_LANES + 4) * DA_WIDEST_LANES;
    int32_t *block = da_alloc_zeroed(rows, sizeof(int32_t) + 5 * sizeof(int16_t));
    if (!block) return DA_NO_MEMORY;
    int16_t *column = (int16_t *)(block + rows);
    int16_t **columns[] = {&list->x, &list->y, &list->w, &list->h, &list->keys};
    for (int i = 0; i < 5; i++, column += rows) {
        if (list->found) memcpy(column, *columns[i], list->count * sizeof(int16_t));
        *columns[i] = column;
    }
    if (list->found) memcpy(block, list->found, list->capacity * sizeof(int32_t));
    da_free(list->found);
    list->found = block;
    list->capacity = (int32_t)rows;
    return DA_OK;
}

void da_free_list_empty(da_free_list *list) {
    if (list->count) memset(list->w, 0, list->count * sizeof(int16_t));
    list->count = 0;
    list->scans = da_vectors_on() ? &da_vector_scans : &da_plain_scans;
}

da_status da_free_list_reset(da_free_list *list, int32_t width, int32_t height) {
    da_free_list_empty(list);
    DA_TRY(da_free_list_reserve(list, 1));
    da_free_list_add(list, (da_rect){0, 0, width, height});
    return DA_OK;
}

void da_free_list_destroy(da_free_list *list) {
    da_free(list->found);
    da_free(list->pieces);
    da_free(list->boxes);
}

size_t da_free_list_export(const da_free_list *list, da_rect *out) {
    for (int32_t row = 0; out && row < list->count; row++) out[row] = da_free_list_get(list, row);
    return (size_t)list->count;
}

static bool contains(da_rect outer, da_rect inner) {
    return (outer.x <= inner.x) & (outer.y <= inner.y) & (outer.x + outer.w >= inner.x + inner.w) &
           (outer.y + outer.h >= inner.y + inner.h);
}

/* What lies along one side of the carved rectangle. Only these can contain a piece on that side,
 * so pruning never looks at the rest of the list. */
typedef struct {
    da_rect *pieces, *neighbours;
    int32_t piece_count, neighbour_count;
} side;

static void add_maximal_pieces(da_free_list *list, const side *along) {
    for (int32_t i = 0; i < along->piece_count; i++) {
        da_rect piece = along->pieces[i];
        bool inside = false;
        for (int32_t j = 0; j < along->neighbour_count; j++)
            inside |= contains(along->neighbours[j], piece);
        for (int32_t j = 0; j < along->piece_count; j++)
            inside |= (j != i) & contains(along->pieces[j], piece);
        if (!inside) da_free_list_add(list, piece);
    }
}

da_status da_free_list_carve(da_free_list *list, da_rect rect, da_size smallest) {
    int32_t count = da_free_list_touching(list, rect);
    int32_t right = rect.x + rect.w, bottom = rect.y + rect.h;
    DA_TRY(da_free_list_reserve(list, 4 * count));
    if (list->piece_capacity < 8 * (size_t)count + 1)
        DA_TRY(da_reserve(&list->pieces, &list->piece_capacity, 8 * count + 1, sizeof(da_rect)));
    side sides[4];
    for (int s = 0; s < 4; s++)
        sides[s] = (side){list->pieces + 2 * s * count, list->pieces + (2 * s + 1) * count, 0, 0};

    /* Backwards, so that a removal moves no row that is still to come. Each entry is written and
     * then counted or not, because a branch here would be a coin toss. */
    for (int32_t k = count - 1; k >= 0; k--) {
        da_rect each = da_free_list_get(list, list->found[k]);
        int32_t each_right = each.x + each.w, each_bottom = each.y + each.h;
        bool abuts[4] = {each_right == rect.x, each.x == right, each_bottom == rect.y,
                         each.y == bottom};
        if (abuts[0] | abuts[1] | abuts[2] | abuts[3]) {
            for (int s = 0; s < 4; s++) {
                sides[s].neighbours[sides[s].neighbour_count] = each;
                sides[s].neighbour_count += abuts[s];
            }
            continue;
        }
        da_rect pieces[4] = {{each.x, each.y, rect.x - each.x, each.h},
                             {right, each.y, each_right - right, each.h},
                             {each.x, each.y, each.w, rect.y - each.y},
                             {each.x, bottom, each.w, each_bottom - bottom}};
        for (int s = 0; s < 4; s++) {
            sides[s].pieces[sides[s].piece_count] = pieces[s];
            sides[s].piece_count += (pieces[s].w >= smallest.w) & (pieces[s].h >= smallest.h);
        }
        da_free_list_remove(list, list->found[k]);
    }
    for (int s = 0; s < 4; s++) add_maximal_pieces(list, &sides[s]);
    return DA_OK;
}
