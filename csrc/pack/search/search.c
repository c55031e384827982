/* Runs the search in stages, one for each effort up to the one asked for.
 *
 * Two promises follow from how the stages are arranged. More effort is never worse, because a
 * higher effort starts with the very stages of the lower ones. Rotation is never worse, because the
 * search without it always runs too, on a plan and with random numbers of its own. */
#include "pack/search/search.h"

enum {
    POLL_WORK = 20000000,
    FEW_ITEMS_A_PAGE = 40, /* up to here, trading between pages beats refilling them */
};

/* A search with rotation, or without. */
typedef struct {
    da_plan best; /* it has no pages until a plan is found */
    bool turning, sideways;
    int32_t least_pages;
} line;

typedef struct {
    da_job job;
    bool transposed;
    da_searcher searcher;
    const da_item *given;
    da_plan scratch;
    int32_t *culprit;
} search;

static int64_t budget_for(da_effort effort, int64_t count) {
    if (effort == DA_FAST) return 0;
    /* A handful of rectangles has few layouts to try. */
    int64_t good = DA_MAX(DA_MIN(30000 * count * count, 15000000), 11000 * count);
    if (effort == DA_GOOD) return DA_MIN(good, 60000000 + 2000 * count);
    return DA_MAX(DA_MIN(2000000 * count * count, 1600000000), 40000 * count);
}

da_status da_spend(da_searcher *searcher, int64_t work) {
    const da_pack_options *options = searcher->job->options;
    searcher->spent += work;
    if (!options->poll || searcher->spent - searcher->polled < POLL_WORK) return DA_OK;
    searcher->polled = searcher->spent;
    double progress = (double)searcher->spent / (double)searcher->planned;
    da_verdict verdict = options->poll(options->context, progress);
    searcher->out_of_time = searcher->overtime && verdict == DA_CARRY_ON;
    return verdict == DA_ABORT ? DA_STOPPED : DA_OK;
}

static void transpose_item(da_item *item) {
    da_put(item, item->page, (da_rect){item->y, item->x, item->h, item->w});
}

static void start_afresh(search *self, const line *own) {
    for (int32_t i = 0; i < self->job.count; i++) {
        da_item item = self->given[i];
        item.may_turn &= own->turning;
        if (self->transposed) transpose_item(&item);
        self->scratch.items[i] = item;
    }
}

/* Fills pages from nothing and tightens them. A group that finds no page may yet find one in a
 * later stage, or turned. */
static da_status new_plan(search *self, line *own, int64_t filling, int64_t tightening) {
    start_afresh(self, own);
    da_status status = da_fill_pages(&self->searcher, &self->scratch, filling, self->culprit);
    if (status == DA_FULL) return DA_OK;
    DA_TRY(status);
    if (own->best.page_count == 0 || self->scratch.page_count <= own->best.page_count)
        DA_TRY(da_tighten_pages(&self->searcher, &self->scratch, tightening));
    da_take_cheaper(&self->job, &own->best, &self->scratch);
    return DA_OK;
}

static da_status save_pages(search *self, line *own, int64_t budget) {
    const da_job *job = &self->job;
    memcpy(self->scratch.items, own->best.items, job->count * sizeof(da_item));
    self->scratch.page_count = own->best.page_count;
    DA_TRY(da_exchange(&self->searcher, &self->scratch, own->least_pages, budget));
    da_take_cheaper(job, &own->best, &self->scratch);
    return DA_OK;
}

static bool meets_bounds(const search *self, const line *own) {
    const da_job *job = &self->job;
    return own->best.page_count > 1 && own->best.page_count == own->least_pages &&
           da_plan_cost(job, &own->best).area <=
               da_least_area(job, own->best.items, job->count, own->least_pages, own->least_pages);
}

static bool has_few_items_a_page(const search *self, const line *own) {
    return self->job.count <= (int64_t)FEW_ITEMS_A_PAGE * own->best.page_count;
}

static da_status improve(search *self, line *own, int64_t budget) {
    const da_job *job = &self->job;
    da_searcher *searcher = &self->searcher;
    const da_plan *best = &own->best;
    int64_t half = searcher->spent + budget / 2, end = searcher->spent + budget;
    bool few = has_few_items_a_page(self, own);
    bool trading = few && !job->strip && !job->options->groups;

    /* With few items a page, each new plan is cheap and shares them out differently. */
    int plans = few ? 4 : 1;
    int64_t share = budget / (trading && best->page_count > own->least_pages ? 48 : 3 * plans);
    for (; plans > 0 && best->page_count != 1 && !meets_bounds(self, own); plans--)
        if (searcher->spent < half && !searcher->out_of_time)
            DA_TRY(new_plan(self, own, share, share));
    if (trading && best->page_count > own->least_pages)
        DA_TRY(save_pages(self, own, DA_MAX(end - searcher->spent, budget / 2) - budget / 16));
    if (best->page_count == 0 || meets_bounds(self, own)) return DA_OK;
    return da_tighten_pages(searcher, &own->best, DA_MAX(end - searcher->spent, budget / 16));
}

/* Mirrors the job and the line's plan in the diagonal. Doing it twice changes nothing. */
static da_status transpose(search *self, line *own) {
    da_job *job = &self->job;
    job->page = (da_size){job->page.h, job->page.w};
    self->transposed = !self->transposed;
    if (own->best.page_count == 0) return DA_OK;
    for (int32_t i = 0; i < job->count; i++) transpose_item(&own->best.items[i]);
    return da_sort_by_place(own->best.items, job->count);
}

/* The beam is better at widths than at heights, so tall, thin items pack best from the side. But
 * equal sizes then lie in columns, which deflate worse than rows, so it takes a clear gain. */
static da_status choose_direction(search *self, line *own) {
    const da_job *job = &self->job;
    da_cost bar = da_plan_cost(job, &own->best);
    if (own->best.page_count > 0) {
        int32_t pages = own->best.page_count;
        bar.area -= (bar.area - da_least_area(job, own->best.items, job->count, pages, pages)) / 4;
    }
    DA_TRY(transpose(self, own));
    DA_TRY(new_plan(self, own, 0, 0));
    own->sideways = da_is_cheaper(da_plan_cost(job, &own->best), bar);
    return transpose(self, own);
}

static da_status try_passes(search *self, line *own) {
    start_afresh(self, own);
    return da_try_passes(&self->job, self->scratch.items, &own->best, self->culprit);
}

static da_status find_page_bound(search *self, line *own) {
    start_afresh(self, own);
    own->least_pages = da_least_pages(&self->job, self->scratch.items, self->job.count);
    if (own->best.page_count <= own->least_pages) return DA_OK;
    return da_raise_page_bound(&self->job, self->scratch.items, &own->least_pages);
}

static da_status run_stage(search *self, line *own) {
    da_effort effort = self->searcher.effort;
    if (self->job.options->pins) return try_passes(self, own);
    if (effort == DA_FAST) {
        DA_TRY(new_plan(self, own, 0, 0));
        /* MaxRects sees all items at once, and that matters when a page holds few. */
        bool passing = own->best.page_count > 1 && has_few_items_a_page(self, own);
        return passing ? try_passes(self, own) : DA_OK;
    }
    if (effort == DA_GOOD) {
        if (!self->job.strip) DA_TRY(choose_direction(self, own));
        DA_TRY(try_passes(self, own));
        DA_TRY(find_page_bound(self, own));
    }
    if (own->sideways) DA_TRY(transpose(self, own));
    DA_TRY(improve(self, own, budget_for(effort, self->job.count)));
    return own->sideways ? transpose(self, own) : DA_OK;
}

/* Lets the turning line go on from the upright one's plan, if that is the better. */
static void share(const search *self, line *turning, const line *upright) {
    const da_job *job = &self->job;
    da_keep_cheaper(job, &turning->best, &upright->best);
    for (int32_t i = 0; i < job->count && turning->best.page_count > 0; i++)
        turning->best.items[i].may_turn = self->given[turning->best.items[i].id].may_turn;
}

static da_status run_lines(search *self, line *lines, int line_count, int stage) {
    da_searcher *searcher = &self->searcher;
    searcher->effort = (da_effort)DA_MIN(stage, DA_BEST);
    for (int i = 0; i < line_count; i++) {
        searcher->random = 2 * (uint64_t)stage + i;
        if (i > 0) share(self, &lines[i], &lines[0]);
        DA_TRY(run_stage(self, &lines[i]));
    }
    return DA_OK;
}

static da_status run_stages(search *self, line *lines, int line_count) {
    da_searcher *searcher = &self->searcher;
    const da_pack_options *options = searcher->job->options;
    if (options->pins) return run_lines(self, lines, line_count, DA_FAST);
    int stage = DA_FAST;
    int64_t count = self->job.count;
    for (int i = DA_FAST; i <= (int)options->effort; i++)
        searcher->planned += line_count * (budget_for(i, count) + DA_PASS_WORK * count);
    for (; stage <= (int)options->effort; stage++)
        DA_TRY(run_lines(self, lines, line_count, stage));

    /* A stage that spends next to nothing has met a lower bound. */
    searcher->overtime = true;
    for (int64_t before = -POLL_WORK; options->poll && searcher->spent - before >= POLL_WORK / 100;
         stage++) {
        before = searcher->spent;
        searcher->polled = before - POLL_WORK;
        DA_TRY(da_spend(searcher, 0));
        if (searcher->out_of_time) break;
        DA_TRY(run_lines(self, lines, line_count, stage));
    }
    return DA_OK;
}

da_status da_search(const da_job *job, da_plan *plan, int32_t *culprit) {
    bool turning = false;
    for (int32_t i = 0; i < job->count; i++) turning |= plan->items[i].may_turn;
    int line_count = 1 + turning;
    search self = {.job = *job, .given = plan->items, .culprit = culprit};
    self.searcher.job = &self.job;
    self.scratch.items = da_alloc(job->count, sizeof(da_item));
    line lines[2] = {{.turning = false}, {.turning = true}};
    for (int i = 0; i < line_count; i++)
        lines[i].best.items = da_alloc(job->count, sizeof(da_item));
    line *last = &lines[line_count - 1];
    bool allocated = self.scratch.items && lines[0].best.items && last->best.items;
    da_status status = allocated ? run_stages(&self, lines, line_count) : DA_NO_MEMORY;
    if (status == DA_OK && last->best.page_count == 0) status = DA_FULL;
    if (status == DA_OK) {
        da_take_cheaper(job, plan, &last->best);
        plan->least_pages = last->least_pages;
    }
    da_free_climbers(&self.searcher);
    da_free(self.scratch.items);
    for (int i = 0; i < line_count; i++) da_free(lines[i].best.items);
    return status;
}
