/* Giving a rectangle back to a list of maximal free rectangles, exactly.
 *
 * Every new maximal rectangle overlaps the freed one. Whatever part of it sticks out on one side
 * was free before, so it lies within an old rectangle that abuts that side. Each side thus offers
 * a few bounds: stop at the edge, or reach into one neighbour and stay within its breadth. The new
 * rectangles are the maximal intersections of one bound from each side. */
#include "base/lanes.h"
#include "place/maxrects/free_list.h"

/* A box as its four 15-bit margins to the edges of the largest page, one in each 16-bit field.
 * Intersection is then a maximum, containment a comparison, and both take all fields at once. */
typedef uint64_t box;
enum { LEFT, RIGHT, TOP, BOTTOM };
#define SIGNS 0x8000800080008000U

static box field(int side) { return (box)0xFFFF << 16 * side; }
static int32_t margin(box a, int side) { return (int32_t)(a >> 16 * side & 0xFFFF); }

static box box_of(da_rect rect) {
    return (box)rect.x | (box)(DA_MAX_SIDE - rect.x - rect.w) << 16 | (box)rect.y << 32 |
           (box)(DA_MAX_SIDE - rect.y - rect.h) << 48;
}

static da_rect rect_of(box a) {
    int32_t x = margin(a, LEFT), y = margin(a, TOP);
    return (da_rect){x, y, DA_MAX_SIDE - margin(a, RIGHT) - x, DA_MAX_SIDE - margin(a, BOTTOM) - y};
}

/* The sign bit of each field in which `a` is at least `b`. */
static box at_least(box a, box b) { return ((a | SIGNS) - b) & SIGNS; }
static bool contains(box outer, box inner) { return at_least(inner, outer) == SIGNS; }

static box intersection(box a, box b) {
    box signs = at_least(a, b), from_a = signs - (signs >> 15);
    return (a & from_a) | (b & ~from_a);
}

static bool has_area(box a) {
    box sums = a + (a >> 16) + 0x0000000100000001U; /* of opposite margins */
    return (sums & 0x0000800000008000U) == 0;
}

/* Whether `a` overlaps the freed box and sticks out on that side. */
static bool reaches_out(box a, box freed, int side) {
    bool meets = has_area(intersection(a, freed));
    return (margin(a, side) < margin(freed, side)) & meets;
}

static da_status reserve_boxes(da_free_list *list, size_t count) {
    if (count <= list->box_capacity) return DA_OK;
    return da_reserve(&list->boxes, &list->box_capacity, count, sizeof(box));
}

/* Writes the intersections of each box with each bound of one side, and with the freed box's own
 * edge there, leaving out those that plainly add nothing. Returns how many. */
static size_t cross(box *out, const box *boxes, size_t count, const box *bounds, size_t bound_count,
                    box freed, int side) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        box stopped = intersection(boxes[i], freed & field(side));
        bool needed = true;
        for (size_t k = 0; k < bound_count; k++) {
            box reaching = out[found] = intersection(boxes[i], bounds[k]);
            bool useful = reaches_out(reaching, freed, side);
            found += useful;
            needed &= !(useful & contains(reaching, stopped));
        }
        out[found] = stopped;
        found += needed;
    }
    return found;
}

da_status da_free_list_release(da_free_list *list, da_rect rect, int32_t *first_new) {
    size_t touching = (size_t)da_free_list_touching(list, rect);
    box freed = box_of(rect);

    /* The scratch holds the touching boxes, the bounds of each side, and the results so far. */
    size_t results = 5 * touching, count = 1, bound_count[4] = {0};
    DA_TRY(reserve_boxes(list, results + 1));
    for (size_t k = 0; k < touching; k++) {
        box each = list->boxes[k] = box_of(da_free_list_get(list, list->found[k]));
        for (int side = 0; side < 4; side++) {
            box bound = each & ~field(side ^ 1);
            list->boxes[(side + 1) * touching + bound_count[side]] = bound;
            bound_count[side] += reaches_out(bound, freed, side);
        }
    }
    list->boxes[results] = 0;
    for (int side = 0; side < 4; side++)
        if (bound_count[side] == 0) list->boxes[results] |= freed & field(side);

    for (int side = 0; side < 4; side++) {
        if (bound_count[side] == 0) continue;
        size_t most = count * (bound_count[side] + 1);
        DA_TRY(reserve_boxes(list, results + 3 * most + DA_WIDEST_LANES));
        box *kept = list->boxes + results, *crossed = kept + most;
        const box *bounds = list->boxes + (side + 1) * touching;
        count = cross(crossed, kept, count, bounds, bound_count[side], freed, side);
        count = list->scans->maximal(kept, crossed, count, (int16_t *)(crossed + most));
    }

    DA_TRY(da_free_list_reserve(list, (int32_t)count));
    const box *joined = list->boxes + results;
    /* Backwards, so that a removal moves no row that is still to come. */
    for (size_t k = touching; k-- > 0;) {
        bool inside = false;
        for (size_t i = 0; i < count; i++) inside |= contains(joined[i], list->boxes[k]);
        if (inside) da_free_list_remove(list, list->found[k]);
    }
    *first_new = list->count;
    for (size_t i = 0; i < count; i++) da_free_list_add(list, rect_of(joined[i]));
    return DA_OK;
}
