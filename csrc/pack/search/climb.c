/* Improves one page by keeping the start of a layout and rebuilding its end with the beam, under
 * weights that are shaken each time. Nearly all waste arises in the last rows, so short ends are
 * tried most. To tighten a page it aims at a smaller one, and climbs until nothing is left out. */
#include "pack/search/beam/beam.h"
#include "pack/search/targets.h"

#include <math.h>

/* Tuned on the sprites of six games, an icon theme and a font. The optimum is broad. */
static const float WEIGHTS[DA_WEIGHT_COUNT] = {
    [DA_TALL] = 290,   [DA_WIDE] = 90,         [DA_TALL_SHARE] = 600, [DA_WIDE_SHARE] = 2500,
    [DA_BULK] = 45,    [DA_NOISE] = 50,        [DA_SIMPLER] = 700,    [DA_SLIVER] = 400,
    [DA_FLUSH] = 2500, [DA_ROOM_OF_ONE] = 450, [DA_WASTE] = 8000,     [DA_LOW_PIT] = 22000,
};

/* How far a try strays from the usual, in doublings. */
static const float SHAKE = 1.2F, WILD_SHAKE = 3, WIDTH_SHAKE = 2.5F, WORK_SHAKE = 2;

static const float SHORTEST_END = 8;     /* items */
static const float FIRST_STRIDE = 0.25F; /* it halves after PATIENCE tries in vain */
static const float FOLLOWERS = 0.25F;    /* the share of lanes that take up the leader's attempt */
enum { PATIENCE = 8, LEAST_TRIES = 12, TRIES_A_ROUND = 6 };

/* Units of work, each about a nanosecond. */
enum { BEAM_STEP_WORK = 170, TRY_WORK = 100000, LONG_TRY_WORK = 600000, ITEM_WORK = 30 };

/* How far a lane has come. */
typedef struct {
    da_size extent; /* of its best complete layout */
    bool finished;  /* nothing can be better */
    da_size target; /* the page of its attempt */
    int32_t placed;
    int64_t left; /* the area that the attempt leaves out */
    float stride; /* the share of the remaining waste that a new target cuts off */
    int32_t tries;
} progress;

struct da_climber {
    progress now;
    da_item *best, *attempt, *trial; /* in one block */
    size_t capacity;
    da_beam beam;
    da_random random;
    int64_t credit; /* the work that it may still do */
    da_status status;
};

typedef struct {
    da_searcher *searcher;
    int32_t count;
    int64_t area;
    const da_targets *targets; /* NULL to fill a page of a given size */
    int64_t try_work;
} climb;

static size_t bytes_of(int32_t count) { return count * sizeof(da_item); }

/* The cost that a target has to beat: less than the best so far, by the stride. */
static da_cost bar_for(const climb *self, const progress *now) {
    const da_job *job = self->searcher->job;
    da_cost bar = da_page_cost(job, now->extent);
    float waste = 1 - (float)self->area / ((float)now->extent.w * (float)now->extent.h);
    bar.area -= (int64_t)((float)bar.area * waste * now->stride);
    return bar;
}

/* Moves the placed items that end by `level` to the front, and returns how many they are. All that
 * lie above one of them end earlier still, so the order stays one that could have made the layout.
 */
static int32_t split_at_level(da_climber *lane, int32_t level) {
    int32_t kept = 0, beyond = 0;
    for (int32_t i = 0; i < lane->now.placed; i++) {
        da_item item = lane->attempt[i];
        *(item.y + item.h <= level ? &lane->attempt[kept++] : &lane->trial[beyond++]) = item;
    }
    memcpy(lane->attempt + kept, lane->trial, bytes_of(beyond));
    lane->credit -= 2 * (int64_t)lane->now.placed;
    return kept;
}

/* Starts an attempt at a smaller page, from as much of the best layout as lies within it. */
static void aim(const climb *self, da_climber *lane) {
    progress *now = &lane->now;
    now->target = da_target_at(self->targets, now->extent.w, bar_for(self, now));
    if (now->target.h == 0) {
        now->stride = 0;
        now->target =
            da_target_near(self->targets, now->extent.w, bar_for(self, now), &lane->credit);
    }
    now->finished = now->target.h == 0;
    now->tries = 0;
    memcpy(lane->attempt, lane->best, bytes_of(self->count));
    now->placed = now->target.w < now->extent.w ? 0 : self->count;
    now->placed = split_at_level(lane, now->target.h);
    now->left = da_total_area(lane->attempt + now->placed, self->count - now->placed);
}

/* Runs the beam on the attempt, and takes its result if there is one. */
static da_status rebuild(const climb *self, da_climber *lane, const da_beam_task *task) {
    da_beam_result result;
    DA_TRY(da_beam_fill(&lane->beam, task, lane->attempt, self->count, lane->trial, &result));
    lane->credit -= result.work;
    if (result.placed < 0) return DA_OK;
    memcpy(lane->attempt + task->kept, lane->trial + task->kept,
           bytes_of(self->count - task->kept));
    progress *now = &lane->now;
    now->target = task->page;
    now->placed = result.placed;
    now->left = result.left;
    now->finished =
        now->left == 0 || self->area - now->left == (int64_t)task->page.w * task->page.h;
    return DA_OK;
}

static da_beam_task random_task(const climb *self, da_climber *lane) {
    const progress *now = &lane->now;
    da_beam_task task = {.page = now->target, .most_left = now->left};
    task.seed = da_random_bits(&lane->random);
    for (int i = 0; i < DA_WEIGHT_COUNT; i++) {
        bool wild = i == DA_TALL_SHARE || i == DA_NOISE;
        task.weights[i] = WEIGHTS[i] * da_random_factor(&lane->random, wild ? WILD_SHAKE : SHAKE);
    }
    /* An end longer than the layout is a fresh start. */
    float longest = DA_MAX(1.5F * (float)now->placed, SHORTEST_END);
    float octaves = da_rough_log2(longest / SHORTEST_END) * da_random_unit(&lane->random);
    task.kept = DA_MAX(now->placed - (int32_t)(SHORTEST_END * da_rough_exp2(octaves)), 0);
    int32_t steps = self->count - task.kept;
    if (!self->targets) steps = DA_MIN(steps, now->placed - task.kept + 4);
    int64_t most_width = steps < 12 ? (int64_t)1 << steps / 2 : 1024; /* few items, few layouts */
    float work = (float)self->try_work * da_random_factor(&lane->random, WORK_SHAKE);
    task.width = (int32_t)DA_MAX(DA_MIN((int64_t)work / BEAM_STEP_WORK / steps, most_width), 1);
    return task;
}

static da_status try_to_tighten(const climb *self, da_climber *lane) {
    progress *now = &lane->now;
    da_beam_task task = random_task(self, lane);
    /* Taking a slightly worse attempt now and then leads out of dead ends. */
    task.most_left += (int64_t)((float)now->left * da_random_unit(&lane->random));
    if (task.kept == 0 && !self->searcher->job->strip) {
        float width = sqrtf((float)self->area) * da_random_factor(&lane->random, WIDTH_SHAKE);
        da_size other =
            da_target_near(self->targets, (int32_t)width, bar_for(self, now), &lane->credit);
        if (other.h > 0) task.page = other;
    }
    DA_TRY(rebuild(self, lane, &task));
    if (now->left == 0) {
        memcpy(lane->best, lane->attempt, bytes_of(self->count));
        now->extent = da_extent_of(lane->best, self->count);
        aim(self, lane);
    } else if (++now->tries > PATIENCE && now->stride > 0) {
        now->stride = now->stride > 0.03F ? now->stride / 2 : 0;
        da_size easier = da_target_at(self->targets, now->target.w, bar_for(self, now));
        now->target.h = DA_MAX(now->target.h, easier.h);
        now->tries = 0;
    }
    return DA_OK;
}

static void run_lane(void *context, int index) {
    const climb *self = context;
    da_climber *lane = self->searcher->climbers[index];
    while (lane->status == DA_OK && lane->credit > 0 && !lane->now.finished) {
        if (self->targets) {
            lane->status = try_to_tighten(self, lane);
        } else {
            da_beam_task task = random_task(self, lane);
            lane->status = rebuild(self, lane, &task);
        }
    }
}

static da_status prepare_lane(const climb *self, int index) {
    da_searcher *searcher = self->searcher;
    if (!searcher->climbers[index])
        searcher->climbers[index] = da_alloc_zeroed(1, sizeof(da_climber));
    da_climber *lane = searcher->climbers[index];
    if (!lane) return DA_NO_MEMORY;
    DA_TRY(da_reserve(&lane->best, &lane->capacity, self->count, 3 * sizeof(da_item)));
    lane->attempt = lane->best + self->count;
    lane->trial = lane->attempt + self->count;
    lane->random = da_random_bits(&searcher->random);
    lane->credit = 0;
    return DA_OK;
}

static void follow(const climb *self, da_climber *lane, const da_climber *leader) {
    if (lane == leader) return;
    lane->now = leader->now;
    if (self->targets) memcpy(lane->best, leader->best, bytes_of(self->count));
    memcpy(lane->attempt, leader->attempt, bytes_of(self->count));
}

static bool has_smaller_page(const climb *self, const da_climber *a, const da_climber *b) {
    const da_job *job = self->searcher->job;
    return self->targets &&
           da_is_cheaper(da_page_cost(job, a->now.extent), da_page_cost(job, b->now.extent));
}

/* Makes the lane that is furthest ahead the first. Some of the others carry on from there. */
static void gather(const climb *self, int lanes) {
    da_climber **all = self->searcher->climbers;
    for (int i = 1; i < lanes; i++) {
        da_climber *lane = all[i];
        if (has_smaller_page(self, all[0], lane)) continue;
        if (!has_smaller_page(self, lane, all[0]) && lane->now.left >= all[0]->now.left) continue;
        all[i] = all[0];
        all[0] = lane;
    }
    for (int i = 1; i < lanes; i++)
        if (da_random_unit(&self->searcher->random) < FOLLOWERS ||
            has_smaller_page(self, all[0], all[i]))
            follow(self, all[i], all[0]);
}

/* Spends the budget, starting from the first lane and leaving the result there. */
static da_status run_rounds(climb *self, int64_t budget) {
    da_searcher *searcher = self->searcher;
    da_climber **all = searcher->climbers;
    if (budget <= 0 || all[0]->now.finished) return DA_OK;
    self->try_work = searcher->effort == DA_BEST ? LONG_TRY_WORK : TRY_WORK;
    self->try_work = DA_MIN(self->try_work, budget / LEAST_TRIES / 4);
    int64_t usual_try = DA_MAX(TRY_WORK, self->try_work) + ITEM_WORK * (int64_t)self->count;
    int lanes = 1;
    while (lanes < DA_MOST_LANES && budget / usual_try / lanes / lanes >= 2 * LEAST_TRIES)
        lanes *= 2;
    for (int i = 1; i < lanes; i++) {
        DA_TRY(prepare_lane(self, i));
        follow(self, all[i], all[0]);
    }
    int64_t rounds = lanes == 1 ? 1 : DA_MAX(budget / lanes / usual_try / TRIES_A_ROUND, 1);
    rounds = DA_MAX(rounds, budget / lanes / DA_LONGEST_ROUND + 1);
    for (int64_t round = 0; round < rounds; round++) {
        if (all[0]->now.finished || searcher->out_of_time) break;
        for (int i = 0; i < lanes; i++) all[i]->credit += budget / lanes / rounds;
        da_parallel(run_lane, self, lanes, searcher->job->options->threads);
        for (int i = 0; i < lanes; i++) DA_TRY(all[i]->status);
        gather(self, lanes);
        DA_TRY(da_spend(searcher, budget / rounds));
    }
    return DA_OK;
}

/* One greedy pass over all but the first `kept` items. */
static da_status greedy_pass(const climb *self, da_climber *lane, da_size size, int32_t kept) {
    da_beam_task task = {.page = size, .kept = kept, .width = 1, .most_left = self->area};
    task.seed = da_random_bits(&lane->random);
    memcpy(task.weights, WEIGHTS, sizeof task.weights);
    lane->credit = 0;
    DA_TRY(rebuild(self, lane, &task));
    return da_spend(self->searcher, -lane->credit);
}

/* The beam ends a page flush only if it knows where the end is. So this guesses a height with next
 * to no waste, and while items are left out it adds a little and rebuilds the last rows. */
static da_status grow_to_fit(const climb *self, da_climber *lane, da_size size) {
    const da_job *job = self->searcher->job;
    const progress *now = &lane->now;
    int64_t height = da_least_height(lane->attempt, self->count, size.w);
    height = DA_MAX(height, (self->area + self->area / 200) / size.w + 1);
    if (job->options->page.square) height = DA_MAX(height, size.w);
    if (!job->strip && !job->options->page.shrink) height = size.h;
    for (int32_t kept = 0, round = 0;; round++) {
        height = DA_MIN(da_cells_within(job, da_side_for(job, height)), size.h);
        DA_TRY(greedy_pass(self, lane, (da_size){size.w, (int32_t)height}, kept));
        if (now->left == 0 || height == size.h) return DA_OK;
        int32_t tallest = da_least_extent(lane->attempt + now->placed, self->count - now->placed).h;
        height += now->left * 3 / 2 / size.w + ((int64_t)1 << DA_MAX(round - 1, 0));
        kept = split_at_level(lane, (int32_t)DA_MIN(height, size.h) - tallest * 5 / 2);
    }
}

da_status da_fill_page(da_searcher *searcher, da_item *items, int32_t count, da_size size,
                       int64_t budget, int32_t *placed) {
    climb self = {.searcher = searcher, .count = count, .area = da_total_area(items, count)};
    DA_TRY(prepare_lane(&self, 0));
    da_climber *lane = searcher->climbers[0];
    memcpy(lane->attempt, items, bytes_of(count));
    DA_TRY(grow_to_fit(&self, lane, size));
    lane->credit = 0;
    if (lane->now.placed > 0) DA_TRY(run_rounds(&self, budget));
    memcpy(items, searcher->climbers[0]->attempt, bytes_of(count));
    *placed = searcher->climbers[0]->now.placed;
    return DA_OK;
}

static da_status tighten(climb *self, da_item *items, int64_t budget) {
    DA_TRY(prepare_lane(self, 0));
    da_climber *lane = self->searcher->climbers[0];
    memcpy(lane->best, items, bytes_of(self->count));
    lane->now = (progress){.extent = da_extent_of(items, self->count), .stride = FIRST_STRIDE};
    aim(self, lane);
    DA_TRY(run_rounds(self, budget));
    int32_t page = items->page;
    memcpy(items, self->searcher->climbers[0]->best, bytes_of(self->count));
    for (int32_t i = 0; i < self->count; i++) items[i].page = page;
    return DA_OK;
}

da_status da_tighten_page(da_searcher *searcher, da_item *items, int32_t count, int64_t budget) {
    da_targets targets;
    da_status status = da_find_targets(&targets, searcher->job, items, count);
    climb self = {.searcher = searcher, .count = count, .area = targets.area, .targets = &targets};
    if (status == DA_OK) status = tighten(&self, items, budget);
    da_free_targets(&targets);
    return status;
}

void da_free_climbers(da_searcher *searcher) {
    for (int i = 0; i < DA_MOST_LANES && searcher->climbers[i]; i++) {
        da_beam_destroy(&searcher->climbers[i]->beam);
        da_free(searcher->climbers[i]->best);
        da_free(searcher->climbers[i]);
    }
}
