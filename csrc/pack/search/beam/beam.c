/* Sets up a run of the beam: items become shapes, and the kept ones a skyline. Then reads the
 * winning moves back into items. */
#include "pack/search/beam/run.h"

#include <math.h>

/* Units of work, each about a nanosecond. */
enum { RUN_WORK = 600, ITEM_WORK = 25, KEPT_WORK = 4 };

/* Items of one size, as a stretch of the sorted ones. */
typedef struct {
    int32_t next, end;
} kind;

typedef struct {
    const da_beam_task *task;
    const da_item *items; /* those to place */
    int32_t count;
    int64_t area;
    const da_keyed *sorted;
    kind *kinds;
    int32_t kind_count;
    const da_keyed *shapes; /* by width; each index is twice its kind, plus 1 if turned */
    int32_t shape_count;
    int16_t *outline; /* the level of each column of the page */
} setup;

/* Hands out aligned pieces of one block. With no block it only adds up their sizes. */
typedef struct {
    char *block;
    size_t used;
} pieces;

static void *piece(pieces *from, size_t count, size_t size) {
    size_t start = from->used;
    from->used += (count * size + 15) / 16 * 16;
    return from->block ? from->block + start : NULL;
}

/* Items that may turn lie flat, so that 2x3 and 3x2 are one kind. */
static da_size lying(const da_item *item, bool turned) {
    bool swap = (item->may_turn && item->w < item->h) != turned;
    return swap ? (da_size){item->h, item->w} : (da_size){item->w, item->h};
}

static const da_item *example_of(const setup *self, int32_t kind_index) {
    return &self->items[self->sorted[self->kinds[kind_index].end - 1].index];
}

static da_status find_shapes(setup *self, da_beam *beam) {
    size_t count = self->count;
    int32_t tallest = 0, turning = 0;
    for (size_t i = 0; i < count; i++) {
        tallest = DA_MAX(tallest, self->items[i].h);
        turning |= self->items[i].may_turn;
        self->area += da_area(&self->items[i]);
    }
    size_t bytes = count * (sizeof(kind) + (turning ? 6 : 3) * sizeof(da_keyed)) +
                   self->task->page.w * sizeof(int16_t);
    DA_TRY(da_reserve(&beam->sorting, &beam->sorting_capacity, bytes, 1));
    da_keyed *entries = (da_keyed *)beam->sorting, *shapes = entries + 2 * count;
    self->kinds = (kind *)(shapes + (turning ? 4 : 1) * count);
    self->outline = (int16_t *)(self->kinds + count);

    for (int32_t i = 0; i < self->count; i++) {
        da_size size = lying(&self->items[i], false);
        uint32_t key = size.w * (tallest + 1) + size.h;
        entries[i] = (da_keyed){key << turning | self->items[i].may_turn, i};
    }
    const da_keyed *sorted = self->sorted = da_sort(entries, entries + count, count);
    for (int32_t first = 0, end = 1; first < self->count; first = end++) {
        int32_t limit = DA_MIN(self->count, first + INT16_MAX);
        while (end < limit && sorted[end].key == sorted[first].key) end++;
        const da_item *item = &self->items[sorted[first].index];
        for (int turned = 0; turned <= item->may_turn; turned++)
            shapes[self->shape_count++] =
                (da_keyed){lying(item, turned).w, 2 * self->kind_count + turned};
        self->kinds[self->kind_count++] = (kind){first, end};
    }
    self->shapes = turning ? da_sort(shapes, shapes + 2 * count, self->shape_count) : shapes;
    return DA_OK;
}

/* Each kept item lies beyond the earlier ones in its columns. Returns the number of steps. */
static int32_t trace_outline(const setup *self, const da_item *kept) {
    int32_t width = self->task->page.w, steps = 1;
    if (self->task->kept == 0) return 1;
    memset(self->outline, 0, width * sizeof(int16_t));
    for (const da_item *item = kept; item < kept + self->task->kept; item++) {
        int16_t *column = self->outline + item->x, level = (int16_t)(item->y + item->h);
        for (int32_t i = 0, w = item->w; i < w; i++) column[i] = level;
    }
    for (int32_t x = 1; x < width; x++) steps += self->outline[x] != self->outline[x - 1];
    return steps;
}

static void lay_out(da_run *run, const setup *self, pieces *from) {
    size_t width = run->width, shapes = run->padded_shapes;
    run->w = piece(from, shapes, sizeof(int16_t));
    run->h = piece(from, shapes, sizeof(int16_t));
    run->priority = piece(from, shapes, sizeof(int16_t));
    run->twin = piece(from, shapes + self->kind_count, sizeof(int32_t));
    run->layouts = piece(from, width, sizeof(da_partial *));
    run->next = piece(from, width, sizeof(da_partial *));
    run->spare = piece(from, width, sizeof(da_partial *));
    run->children = piece(from, width, sizeof(int32_t));
    run->choices = piece(from, width * DA_CHOICES, sizeof(da_choice));
    run->ranking = piece(from, 2 * width * DA_CHOICES, sizeof(da_keyed));
    run->moves = piece(from, width * self->count, sizeof(da_move));
    for (size_t i = 0; i < width; i++) {
        da_partial *layout = piece(from, 1, run->partial_size);
        if (!layout) continue;
        *(i == 0 ? run->layouts : run->spare + i - 1) = layout;
        layout->steps = run->step_capacity - 2; /* so that the first copy writes all the padding */
    }
}

static void describe_shapes(da_run *run, const setup *self) {
    da_partial *start = *run->layouts;
    int32_t *first_shape = run->twin + run->padded_shapes; /* of each kind */
    memset(first_shape, -1, self->kind_count * sizeof *first_shape);
    for (int32_t i = 0; i < self->shape_count; i++) {
        int32_t own = self->shapes[i].index / 2;
        da_size size = lying(example_of(self, own), self->shapes[i].index % 2);
        run->w[i] = (int16_t)size.w;
        run->h[i] = (int16_t)size.h;
        da_left(start)[i] = (int16_t)(self->kinds[own].end - self->kinds[own].next);
        if (first_shape[own] < 0) first_shape[own] = i;
        run->twin[i] = first_shape[own];
        run->twin[first_shape[own]] = i;
        run->tallest = DA_MAX(run->tallest, size.h);
        if (size.h >= DA_LOW_HEIGHTS) continue;
        start->shapes_of_height[size.h]++;
        start->heights[size.h >> 3] |= (uint8_t)(1 << (size.h & 7));
    }
    for (int32_t i = self->shape_count; i < run->padded_shapes; i++) {
        run->w[i] = run->w[i - 1];
        run->h[i] = run->priority[i] = da_left(start)[i] = 0;
    }
    start->widest = self->shape_count - 1;
}

static void weigh(da_run *run, const setup *self) {
    const float *weights = self->task->weights;
    float mean_area = (float)self->area / (float)self->count, page_width = (float)run->page.w;
    float to_fill = DA_MIN((float)self->area / page_width, (float)run->page.h);
    float tall_share = weights[DA_TALL_SHARE] / to_fill, bulk = weights[DA_BULK] / mean_area;
    float wide_share = weights[DA_WIDE_SHARE] / page_width, noise = weights[DA_NOISE] / 65536;
    uint32_t seed = (uint32_t)self->task->seed;
    for (int32_t i = 0; i < self->shape_count; i++) {
        float w = run->w[i], h = run->h[i];
        uint32_t mixed = (seed + (uint32_t)i) * 0x9E3779B1;
        mixed = (mixed ^ mixed >> 15) * 0x85EBCA77;
        float points = weights[DA_TALL] * da_rough_log2(h) + weights[DA_WIDE] * da_rough_log2(w) +
                       tall_share * h + (wide_share + bulk * w) * w +
                       noise * (float)(int32_t)(mixed >> 16);
        /* Giants are squeezed into the upper half of the range, and keep their order. */
        float half = DA_MOST_PRIORITY / 2.0F;
        float squeezed = 2 * half - half * half / DA_MAX(points, half);
        run->priority[i] = (int16_t)(DA_BASE_PRIORITY + DA_MIN(points, squeezed));
    }
    run->simpler = (int32_t)DA_MIN(weights[DA_SIMPLER], DA_MOST_BONUS);
    run->sliver = (int32_t)DA_MIN(weights[DA_SLIVER], (float)run->simpler);
    run->flush = (int32_t)DA_MIN(weights[DA_FLUSH], DA_MOST_BONUS);
    run->room_of_one = (int32_t)DA_MIN(weights[DA_ROOM_OF_ONE], DA_MOST_BONUS);
    run->low_pit = (int32_t)DA_MIN(weights[DA_LOW_PIT], INT16_MAX);
    run->waste = weights[DA_WASTE] / mean_area;
    run->typical_side = (int32_t)sqrtf(mean_area);
}

static void start_skyline(const da_run *run, const setup *self) {
    da_partial *start = *run->layouts;
    int16_t *y = da_levels(run, start), *x = da_edges(run, start);
    for (int32_t i = 0; i < run->step_capacity; i++) {
        y[i] = (int16_t)run->page.h;
        x[i] = (int16_t)run->page.w;
    }
    for (int32_t column = 0, end = 0; column < run->page.w; column = end) {
        int16_t level = (int16_t)(self->task->kept ? self->outline[column] : 0);
        if (!self->task->kept) end = run->page.w;
        while (end < run->page.w && self->outline[end] == level) end++;
        y[++start->steps] = level;
        x[start->steps] = (int16_t)column;
        start->open += (run->page.h - level) * (end - column);
    }
}

static int32_t read_moves(const da_run *run, const setup *self, da_item *out) {
    int32_t placed = 0;
    for (int32_t m = run->best_move; m >= 0; m = run->moves[m].previous) placed++;
    da_item *next = out + placed;
    for (int32_t m = run->best_move; m >= 0; m = run->moves[m].previous) {
        da_move move = run->moves[m];
        kind *own = &self->kinds[self->shapes[move.shape].index / 2];
        *--next = self->items[self->sorted[--own->end].index];
        da_put(next, 0, (da_rect){move.x, move.y, run->w[move.shape], run->h[move.shape]});
    }
    next = out + placed;
    for (const kind *each = self->kinds; each < self->kinds + self->kind_count; each++)
        for (int32_t i = each->next; i < each->end; i++)
            *next++ = self->items[self->sorted[i].index];
    return placed;
}

da_status da_beam_fill(da_beam *beam, const da_beam_task *task, const da_item *items, int32_t count,
                       da_item *out, da_beam_result *result) {
    setup self = {.task = task, .items = items + task->kept, .count = count - task->kept};
    DA_TRY(find_shapes(&self, beam));
    int32_t steps = trace_outline(&self, items);
    int32_t new_steps = DA_MIN(self.count, task->page.w / (int32_t)self.shapes[0].key * 2 + 1);
    da_run run = {
        .page = task->page,
        .width = task->width,
        .padded_shapes = (int32_t)da_divide_up(self.shape_count, DA_COLUMNS) * DA_COLUMNS,
        .step_capacity = steps + new_steps + DA_COLUMNS + 3,
        .best_move = -1,
        .least_unplaced = -1,
    };
    run.partial_size =
        sizeof(da_partial) + (run.padded_shapes + 2 * (size_t)run.step_capacity) * sizeof(int16_t);
    pieces memory = {0};
    lay_out(&run, &self, &memory);
    DA_TRY(da_reserve(&beam->searching, &beam->searching_capacity, memory.used, 1));
    memory = (pieces){.block = beam->searching};
    lay_out(&run, &self, &memory);

    /* More than a page of area can never be placed, so the run need not count it. */
    int32_t counted = (int32_t)DA_MIN(self.area, (int64_t)task->page.w * task->page.h + 1);
    int64_t uncounted = self.area - counted;
    run.most_left = (int32_t)DA_MAX(DA_MIN(task->most_left - uncounted, counted), -1);
    **run.layouts = (da_partial){.unplaced = counted, .last_move = -1};
    describe_shapes(&run, &self);
    weigh(&run, &self);
    start_skyline(&run, &self);
    (da_vectors_on() ? da_run_vector : da_run_plain)(&run);

    *result = (da_beam_result){
        .placed =
            run.least_unplaced < 0 ? -1 : task->kept + read_moves(&run, &self, out + task->kept),
        .left = run.least_unplaced + uncounted,
        .work =
            run.work + RUN_WORK + (int64_t)ITEM_WORK * self.count + (int64_t)KEPT_WORK * task->kept,
    };
    return DA_OK;
}

void da_beam_destroy(da_beam *beam) {
    da_free(beam->sorting);
    da_free(beam->searching);
}
