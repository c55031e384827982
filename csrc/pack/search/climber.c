#include "pack/search/climber.h"

#include <math.h>

/* Tuned on the sprites of six games, an icon theme and a font. The optimum is broad. */
static const float WEIGHTS[DA_WEIGHT_COUNT] = {
    [DA_TALL] = 290,   [DA_WIDE] = 90,         [DA_TALL_SHARE] = 600, [DA_WIDE_SHARE] = 2500,
    [DA_BULK] = 45,    [DA_NOISE] = 50,        [DA_SIMPLER] = 700,    [DA_SLIVER] = 400,
    [DA_FLUSH] = 2500, [DA_ROOM_OF_ONE] = 450, [DA_WASTE] = 8000,     [DA_LOW_PIT] = 22000,
};

/* How far a try strays from the usual, in doublings. */
static const float SHAKE = 1.2F, WILD_SHAKE = 3, WIDTH_SHAKE = 2.5F, WORK_SHAKE = 2;

static const float SHORTEST_END = 8; /* items */
enum { PATIENCE = 8 };               /* tries in vain, after which the stride halves */
enum { BEAM_STEP_WORK = 170 };       /* units of work, each about a nanosecond */

/* The cost that a target has to beat: less than the best so far, by the stride. */
static da_cost bar_for(const da_climb *self, const da_progress *now) {
    const da_job *job = self->searcher->job;
    da_cost bar = da_page_cost(job, now->extent);
    float waste = 1 - (float)self->area / ((float)now->extent.w * (float)now->extent.h);
    bar.area -= (int64_t)((float)bar.area * waste * now->stride);
    return bar;
}

/* Moves the placed items that end by `level` to the front, and returns how many they are. Whatever
 * lies above one of them ends earlier still, so each item keeps following those above it. */
static int32_t split_at_level(da_climber *lane, int32_t level) {
    int32_t kept = 0, beyond = 0;
    for (int32_t i = 0; i < lane->now.placed; i++) {
        da_item item = lane->attempt[i];
        *(item.y + item.h <= level ? &lane->attempt[kept++] : &lane->trial[beyond++]) = item;
    }
    memcpy(lane->attempt + kept, lane->trial, beyond * sizeof(da_item));
    lane->credit -= 2 * (int64_t)lane->now.placed;
    return kept;
}

void da_aim(const da_climb *self, da_climber *lane) {
    da_progress *now = &lane->now;
    now->target = da_target_at(self->targets, now->extent.w, bar_for(self, now));
    if (now->target.h == 0) {
        now->stride = 0;
        now->target =
            da_target_near(self->targets, now->extent.w, bar_for(self, now), &lane->credit);
    }
    now->finished = now->target.h == 0;
    now->tries = 0;
    memcpy(lane->attempt, lane->best, self->count * sizeof(da_item));
    now->placed = now->target.w < now->extent.w ? 0 : self->count;
    now->placed = split_at_level(lane, now->target.h);
    now->left = da_total_area(lane->attempt + now->placed, self->count - now->placed);
}

/* Runs the beam on the attempt, and takes its result if there is one. */
static da_status rebuild(const da_climb *self, da_climber *lane, const da_beam_task *task) {
    da_beam_result result;
    DA_TRY(da_beam_fill(&lane->beam, task, lane->attempt, self->count, lane->trial, &result));
    lane->credit -= result.work;
    if (result.placed < 0) return DA_OK;
    memcpy(lane->attempt + task->kept, lane->trial + task->kept,
           (self->count - task->kept) * sizeof(da_item));
    da_progress *now = &lane->now;
    now->target = task->page;
    now->placed = result.placed;
    now->left = result.left;
    now->finished =
        now->left == 0 || self->area - now->left == (int64_t)task->page.w * task->page.h;
    return DA_OK;
}

static da_beam_task random_task(const da_climb *self, da_climber *lane) {
    const da_progress *now = &lane->now;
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

static da_status try_to_tighten(const da_climb *self, da_climber *lane) {
    da_progress *now = &lane->now;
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
        memcpy(lane->best, lane->attempt, self->count * sizeof(da_item));
        now->extent = da_extent_of(lane->best, self->count);
        da_aim(self, lane);
    } else if (++now->tries > PATIENCE && now->stride > 0) {
        now->stride = now->stride > 0.03F ? now->stride / 2 : 0;
        da_size easier = da_target_at(self->targets, now->target.w, bar_for(self, now));
        now->target.h = DA_MAX(now->target.h, easier.h);
        now->tries = 0;
    }
    return DA_OK;
}

void da_run_climber(void *context, int index) {
    const da_climb *self = context;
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

/* One greedy pass over all but the first `kept` items. */
static da_status greedy_pass(const da_climb *self, da_climber *lane, da_size size, int32_t kept) {
    da_beam_task task = {.page = size, .kept = kept, .width = 1, .most_left = self->area};
    task.seed = da_random_bits(&lane->random);
    memcpy(task.weights, WEIGHTS, sizeof task.weights);
    lane->credit = 0;
    DA_TRY(rebuild(self, lane, &task));
    return da_spend(self->searcher, -lane->credit);
}

/* The beam ends a page flush only if it knows where the end is. So this guesses a height with next
 * to no waste, and while items are left out it adds a little and rebuilds the last rows. */
da_status da_first_attempt(const da_climb *self, da_climber *lane, da_size size) {
    const da_job *job = self->searcher->job;
    const da_progress *now = &lane->now;
    int64_t height = (self->area + self->area / 256) / size.w + 1;
    if (height < size.h) {
        int64_t least = da_least_height(lane->attempt, self->count, size.w);
        height = DA_MAX(height, least);
    }
    if (job->options->page.square) height = DA_MAX(height, size.w);
    if (!job->strip && !job->options->page.shrink) height = size.h;
    for (int32_t kept = 0, round = 0;; round++) {
        height = DA_MIN(da_cells_within(job, da_side_for(job, height)), size.h);
        DA_TRY(greedy_pass(self, lane, (da_size){size.w, (int32_t)height}, kept));
        if (now->left == 0 || height == size.h) return DA_OK;
        int32_t tallest = da_least_extent(lane->attempt + now->placed, self->count - now->placed).h;
        height += now->left / size.w + ((int64_t)1 << DA_MAX(round - 2, 0));
        kept = split_at_level(lane, (int32_t)DA_MIN(height, size.h) - 3 * tallest);
    }
}
