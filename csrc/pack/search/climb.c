/* Improves one page: climbers work side by side in rounds, and learn from the best between them. */
#include "pack/search/climber.h"

static const float FIRST_STRIDE = 0.25F;
static const float FOLLOWERS = 0.25F; /* the share of lanes that take up the leader's attempt */
enum { LEAST_TRIES = 12, TRIES_A_ROUND = 6 };

/* Units of work, each about a nanosecond. */
enum { TRY_WORK = 100000, LONG_TRY_WORK = 600000, ITEM_WORK = 30 };

static da_status prepare_lane(const da_climb *self, int index) {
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

static void follow(const da_climb *self, da_climber *lane, const da_climber *leader) {
    lane->now = leader->now;
    if (self->targets) memcpy(lane->best, leader->best, self->count * sizeof(da_item));
    memcpy(lane->attempt, leader->attempt, self->count * sizeof(da_item));
}

static bool has_smaller_page(const da_climb *self, const da_climber *a, const da_climber *b) {
    const da_job *job = self->searcher->job;
    return self->targets &&
           da_is_cheaper(da_page_cost(job, a->now.extent), da_page_cost(job, b->now.extent));
}

/* Makes the lane that is furthest ahead the first. Some of the others carry on from there. */
static void gather(const da_climb *self, int lanes) {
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
static da_status run_rounds(da_climb *self, int64_t budget) {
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
        da_parallel(da_run_climber, self, lanes, searcher->job->options->threads);
        for (int i = 0; i < lanes; i++) DA_TRY(all[i]->status);
        gather(self, lanes);
        DA_TRY(da_spend(searcher, budget / rounds));
    }
    return DA_OK;
}

da_status da_fill_page(da_searcher *searcher, da_item *items, int32_t count, da_size size,
                       int64_t budget, int32_t *placed) {
    da_climb self = {.searcher = searcher, .count = count, .area = da_total_area(items, count)};
    DA_TRY(prepare_lane(&self, 0));
    da_climber *lane = searcher->climbers[0];
    memcpy(lane->attempt, items, count * sizeof(da_item));
    DA_TRY(da_first_attempt(&self, lane, size));
    lane->credit = 0;
    if (lane->now.placed > 0) DA_TRY(run_rounds(&self, budget));
    memcpy(items, searcher->climbers[0]->attempt, count * sizeof(da_item));
    *placed = searcher->climbers[0]->now.placed;
    return DA_OK;
}

static da_status tighten(da_climb *self, da_item *items, int64_t budget) {
    DA_TRY(prepare_lane(self, 0));
    da_climber *lane = self->searcher->climbers[0];
    memcpy(lane->best, items, self->count * sizeof(da_item));
    lane->now = (da_progress){.extent = da_extent_of(items, self->count), .stride = FIRST_STRIDE};
    da_aim(self, lane);
    DA_TRY(run_rounds(self, budget));
    int32_t page = items->page;
    memcpy(items, self->searcher->climbers[0]->best, self->count * sizeof(da_item));
    for (int32_t i = 0; i < self->count; i++) items[i].page = page;
    return DA_OK;
}

da_status da_tighten_page(da_searcher *searcher, da_item *items, int32_t count, int64_t budget) {
    da_targets targets;
    da_status status = da_find_targets(&targets, searcher->job, items, count);
    da_climb self = {
        .searcher = searcher, .count = count, .area = targets.area, .targets = &targets};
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
