/* The steps of the beam, written once. steps_plain.c and steps_vector.c each compile them. */
#include "base/lanes.h"
#include "pack/search/beam/run.h"

enum { ROOMY = 3 }; /* widths of a shape */

/* Units of work, each about a nanosecond. */
enum { STEP_WORK = 70, REPEAT_WORK = 15, ROW_WORK = 2 };

/* The skyline */

LANE_OP void split_step(const da_run *run, da_partial *layout, int32_t step) {
    int16_t *y = da_levels(run, layout), *x = da_edges(run, layout);
    for (int32_t i = ++layout->steps + 1; i > step; i--) {
        y[i] = y[i - 1];
        x[i] = x[i - 1];
    }
}

LANE_OP void drop_step(const da_run *run, da_partial *layout, int32_t step) {
    int16_t *y = da_levels(run, layout), *x = da_edges(run, layout);
    for (int32_t i = step, last = layout->steps--; i <= last; i++) {
        y[i] = y[i + 1];
        x[i] = x[i + 1];
    }
    layout->points += run->simpler;
}

/* Lifts a step by `rise`, of which `wasted` holds nothing. Returns where the step is after it has
 * joined its level neighbours. */
LANE_OP int32_t lift(const da_run *run, da_partial *layout, int32_t step, int32_t rise,
                     int32_t wasted) {
    int16_t *y = da_levels(run, layout), *x = da_edges(run, layout);
    int32_t width = x[step + 1] - x[step];
    layout->open -= rise * width;
    layout->points -= (int64_t)((float)(wasted * width) * run->waste);
    y[step] = (int16_t)(y[step] + rise);
    if (step < layout->steps && y[step + 1] == y[step]) drop_step(run, layout, step + 1);
    if (step > 1 && y[step - 1] == y[step]) drop_step(run, layout, step--);
    return step;
}

LANE_OP void give_up_pit(const da_run *run, da_partial *layout, int32_t step) {
    const int16_t *y = da_levels(run, layout);
    int32_t depth = DA_MIN(y[step - 1], y[step + 1]) - y[step];
    lift(run, layout, step, depth, depth);
}

/* A narrow pit has few choices, so taking it first shows the price of a bad step at once. Returns
 * 0 if the page is closed. */
LANE_OP int32_t most_cramped_pit(const da_run *run, da_partial *layout) {
    const int16_t *y = da_levels(run, layout), *x = da_edges(run, layout);
    int32_t best = 0, least = UINT16_MAX;
    for (int32_t i = 1; i <= layout->steps; i += LANES) {
        lanes level = load(y + i), width = minus(load(x + i + 1), load(x + i));
        lanes is_pit = exceeds(lesser(load(y + i - 1), load(y + i + 1)), level);
        lanes key = plus(width, product_high(level, splat(run->low_pit)));
        key = either(key, unless(is_pit, splat(-1)));
        int32_t here = least_lane(key);
        if (here >= least) continue;
        least = here;
        best = i + first_lane(lane_bits(equals(key, splat(here))));
    }
    return best;
}

/* The shapes */

/* No shape that is left is lower than this. */
LANE_OP int32_t least_height(const da_partial *layout) {
    int32_t byte = 0, bit = 0;
    while (byte < DA_LOW_HEIGHTS / 8 && !layout->heights[byte]) byte++;
    while (byte < DA_LOW_HEIGHTS / 8 && !(layout->heights[byte] >> bit & 1)) bit++;
    return 8 * byte + bit;
}

LANE_OP void use_one(const da_run *run, da_partial *layout, int32_t shape) {
    int16_t *left = da_left(layout), h = run->h[shape];
    if (--left[shape] > 0) return;
    if (h < DA_LOW_HEIGHTS && --layout->shapes_of_height[h] == 0)
        layout->heights[h >> 3] &= (uint8_t) ~(1 << (h & 7));
    while (layout->narrowest < layout->widest && !left[layout->narrowest]) layout->narrowest++;
    while (layout->narrowest < layout->widest && !left[layout->widest]) layout->widest--;
}

/* Puts a shape in the pit, against the wall that it levels with, or else the higher one. What
 * is left of the pit becomes the layout's pit. */
LANE_OP da_move put(const da_run *run, da_partial *layout, int32_t shape) {
    int16_t *y = da_levels(run, layout), *x = da_edges(run, layout);
    int32_t step = layout->pit, w = run->w[shape], h = run->h[shape];
    int32_t rest = x[step + 1] - x[step] - w, top = y[step] + h, side = 0;
    if (rest > 0) {
        bool left = top == y[step - 1] || (top != y[step + 1] && y[step - 1] >= y[step + 1]);
        split_step(run, layout, step);
        layout->points -= run->simpler;
        x[step + 1] = (int16_t)(x[step] + (left ? w : rest));
        step += !left;
        side = left ? 1 : -1;
    }
    da_move move = {layout->last_move, shape, x[step], y[step]};
    use_one(run, layout, shape);
    if (run->twin[shape] != shape) use_one(run, layout, run->twin[shape]);
    layout->unplaced -= w * h;
    layout->points += run->priority[shape];

    int32_t above = run->page.h - top;
    bool closes = above <= DA_LOW_HEIGHTS && above < least_height(layout);
    if (closes) layout->points += run->flush;
    step = lift(run, layout, step, closes ? h + above : h, closes ? above : 0);
    layout->pit = step + side;
    if (rest > 0 && rest < run->w[layout->narrowest]) give_up_pit(run, layout, layout->pit);
    return move;
}

/* Scoring */

typedef struct {
    int32_t width, room, left_wall, right_wall;
    int32_t narrowest, lowest;       /* of the shapes left */
    int32_t side_sliver, top_sliver; /* points for each cell of a sliver's thickness */
} pit;

LANE_OP int32_t sliver_price(const da_run *run, int32_t length, int32_t thickest) {
    float price = run->waste * (float)DA_MIN(length, run->typical_side);
    return (int32_t)DA_MIN(price, (float)DA_MOST_SLIVER / (float)thickest);
}

/* What `put` would add to a layout's points, roughly, or 0 for a shape that is out of the question.
 * The flags are constants at each call, and leave out terms that are known to be zero. */
LANE_OP lanes scores(const da_run *run, da_partial *layout, const pit *at, int32_t row, bool snug,
                     bool near_end) {
    lanes h = load(run->h + row), usable = exceeds(load(da_left(layout) + row), splat(0));
    lanes left = equals(h, splat(at->left_wall)), right = equals(h, splat(at->right_wall));
    lanes score = plus(load(run->priority + row), both(either(left, right), splat(run->simpler)));
    if (snug) {
        lanes rest = minus(splat(at->width), load(run->w + row));
        lanes sliver = minus(splat(run->sliver), product(rest, splat(at->side_sliver)));
        lanes exact = equals(rest, splat(0));
        lanes closing = either(both(exact, splat(run->simpler)), unless(exact, sliver));
        closing = plus(closing, both(both(left, right), splat(run->simpler)));
        score = plus(score, both(exceeds(splat(at->narrowest), rest), closing));
        usable = both(usable, exceeds(rest, splat(-1)));
    }
    if (near_end) {
        lanes above = minus(splat(at->room), h);
        lanes flush = minus(splat(run->flush), product(above, splat(at->top_sliver)));
        lanes fillable = both(member(above, layout->heights), splat(run->room_of_one));
        score = plus(score, either(both(exceeds(splat(at->lowest), above), flush), fillable));
        usable = both(usable, exceeds(above, splat(-1)));
    }
    return both(usable, score);
}

typedef struct {
    lanes score, row, next_row;
} leader;

LANE_OP void challenge(leader *best, lanes score) {
    best->row = greater(best->row, both(exceeds(score, best->score), best->next_row));
    best->score = greater(best->score, score);
    best->next_row = plus(best->next_row, splat(1));
}

/* Finds the best shape of each column, then the best `wanted` of those. Returns how many. */
LANE_OP int32_t choose_shapes(da_run *run, da_partial *layout, const pit *at, bool near_end,
                              int32_t wanted, da_choice *out) {
    int16_t losses[DA_COLUMNS], rows[DA_COLUMNS];
    int32_t first = layout->narrowest / DA_COLUMNS * DA_COLUMNS, end = first, last = layout->widest;
    for (int32_t column = 0; column < DA_COLUMNS; column += LANES) {
        leader best = {splat(0), splat(0), splat(0)};
        int32_t loose = at->width - at->narrowest; /* up to this width, the pit stays open */
        for (end = first; end <= last && run->w[end + DA_COLUMNS - 1] <= loose; end += DA_COLUMNS)
            challenge(&best, scores(run, layout, at, end + column, false, near_end));
        for (; end <= last && run->w[end] <= at->width; end += DA_COLUMNS)
            challenge(&best, scores(run, layout, at, end + column, true, near_end));
        store(losses + column, minus(splat(INT16_MAX), best.score));
        store(rows + column, best.row);
    }
    run->work += STEP_WORK + ROW_WORK * (end - first) / DA_COLUMNS;

    /* Of equal scores only the first is taken, so each choice is worse than the last. */
    int32_t count = 0;
    for (int32_t taken = -1; count < wanted; count++) {
        int32_t least = INT16_MAX, best = 0;
        for (int32_t column = 0; column < DA_COLUMNS; column += LANES) {
            lanes loss = load(losses + column);
            int32_t here = least_lane(either(loss, exceeds(splat(taken + 1), loss)));
            if (here >= least) continue;
            least = here;
            best = column + first_lane(lane_bits(equals(loss, splat(here))));
        }
        if (least == INT16_MAX) break;
        taken = least;
        out[count].points = layout->points - least;
        out[count].shape = first + rows[best] * DA_COLUMNS + best;
    }
    return count;
}

/* Finds a layout's next pit and the choices for it. With none, the layout has come to its end. */
LANE_OP int32_t choices_for(da_run *run, da_partial *layout, int32_t wanted, da_choice *out) {
    const int16_t *y = da_levels(run, layout), *x = da_edges(run, layout);
    while (layout->unplaced - layout->open <= run->most_left) {
        int32_t step = layout->pit = layout->unplaced > 0 ? most_cramped_pit(run, layout) : 0;
        if (step == 0) {
            if (run->least_unplaced >= 0 && layout->unplaced >= run->least_unplaced) break;
            run->most_left = run->least_unplaced = layout->unplaced;
            run->best_move = layout->last_move;
            break;
        }
        pit at = {.width = x[step + 1] - x[step],
                  .room = run->page.h - y[step],
                  .left_wall = y[step - 1] - y[step],
                  .right_wall = y[step + 1] - y[step],
                  .narrowest = run->w[layout->narrowest]};
        at.side_sliver = sliver_price(run, DA_MIN(at.left_wall, at.right_wall), at.narrowest);
        int32_t count;
        if (at.room < run->tallest + DA_LOW_HEIGHTS) {
            at.lowest = least_height(layout);
            at.top_sliver = sliver_price(run, at.width, at.lowest);
            count = choose_shapes(run, layout, &at, true, wanted, out);
        } else {
            count = choose_shapes(run, layout, &at, false, wanted, out);
        }
        if (count > 0) return count;
        give_up_pit(run, layout, step);
    }
    return 0;
}

/* The beam */

/* Leaves the best choices at the start of the ranking, and returns how many. Equal points nearly
 * always mean the same rectangles in another order, so only one of those goes on. */
static int32_t rank(da_run *run, int32_t count) {
    int64_t most = INT64_MIN;
    for (int32_t i = 0; i < count; i++) most = DA_MAX(most, run->choices[i].points);
    for (int32_t i = 0; i < count; i++)
        run->ranking[i] = (da_keyed){(uint32_t)DA_MIN(most - run->choices[i].points, 65535), i};
    const da_keyed *sorted = da_sort(run->ranking, run->ranking + count, count);
    int32_t kept = 0;
    for (int32_t i = 0; i < count && kept < run->width; i++)
        if (kept == 0 || sorted[i].key != run->ranking[kept - 1].key)
            run->ranking[kept++] = sorted[i];
    return kept;
}

static void copy_layout(const da_run *run, da_partial *to, da_partial *from) {
    int32_t steps = DA_MAX(to->steps, from->steps) + 2; /* so that the padding stays right */
    memcpy(da_edges(run, to), da_edges(run, from), steps * sizeof(int16_t));
    memcpy(to, from, sizeof *to + (run->padded_shapes + steps) * sizeof(int16_t));
}

LANE_OP void make_move(da_run *run, da_partial *layout, int32_t shape) {
    run->moves[run->move_count] = put(run, layout, shape);
    layout->last_move = run->move_count++;
}

LANE_OP void run_greedily(da_run *run) {
    da_partial *layout = *run->layouts;
    const int16_t *x = da_edges(run, layout);
    for (da_choice best; choices_for(run, layout, 1, &best) > 0;) {
        /* While the pit stays roomy, the same shape would win again. */
        int32_t width = x[layout->pit + 1] - x[layout->pit], w = run->w[best.shape];
        do {
            make_move(run, layout, best.shape);
            width -= w;
            run->work += REPEAT_WORK;
        } while (width >= ROOMY * w && da_left(layout)[best.shape] > 0);
    }
}

LANE_OP void run_widely(da_run *run) {
    int32_t count = 1, spare_count = run->width - 1;
    while (count > 0 && run->least_unplaced != 0) {
        int32_t choice_count = 0;
        for (int32_t i = 0; i < count; i++) {
            da_choice *out = run->choices + choice_count;
            int32_t found = choices_for(run, run->layouts[i], DA_CHOICES, out);
            for (int32_t k = 0; k < found; k++) out[k].parent = i;
            choice_count += found;
            run->children[i] = 0;
        }
        int32_t kept = rank(run, choice_count);
        for (int32_t k = 0; k < kept; k++)
            run->children[run->choices[run->ranking[k].index].parent]++;
        for (int32_t i = 0; i < count; i++)
            if (run->children[i] == 0) run->spare[spare_count++] = run->layouts[i];
        /* A layout's last child takes over its memory; the others get copies. */
        for (int32_t k = 0; k < kept; k++) {
            da_choice choice = run->choices[run->ranking[k].index];
            da_partial *layout = run->layouts[choice.parent];
            if (--run->children[choice.parent] > 0) {
                copy_layout(run, run->spare[--spare_count], layout);
                layout = run->spare[spare_count];
            }
            make_move(run, layout, choice.shape);
            run->next[k] = layout;
        }
        run->work += (int64_t)kept * (STEP_WORK + run->padded_shapes / 64);
        memcpy(run->layouts, run->next, kept * sizeof *run->next);
        count = kept;
    }
}

KERNEL void run_beam(da_run *shared) {
    da_run run = *shared; /* a copy that the layouts cannot alias */
    if (run.width == 1)
        run_greedily(&run);
    else
        run_widely(&run);
    *shared = run;
}
