/* The `auto` strategy, from the outside in:
 *
 *   search.c      efforts, rotation and direction; keeps the best plan
 *   costs.c       what makes one plan better than another
 *   passes.c      plain MaxRects, as a floor and for pinned places
 *   pages.c       fills one page after another; groups.c does so with groups
 *   exchange.c    empties pages with traders, until page_bound.c says that none can be
 *   climb.c       improves one page with climbers; targets.c gives the next size to aim for
 *   dust.c        a page of a few giants among much dust
 *   beam/         makes one layout of one page
 *
 * Budgets are in units of work, each about a nanosecond of one core, and never in time. Work is
 * split into lanes by its budget alone, so the number of threads changes nothing.
 *
 * In a plan here, the items lie page by page, and each after all that are above it. */
#ifndef DA_SEARCH_H
#define DA_SEARCH_H

#include "pack/job.h"
#include "pack/search/random.h"

enum { DA_MOST_LANES = 16 };

/* A lane works no longer than this between two chances to poll. */
#define DA_LONGEST_ROUND 8000000

typedef struct da_climber da_climber;

typedef struct {
    const da_job *job;
    da_effort effort; /* of the stage that is running */
    da_random random;
    int64_t spent, planned, polled;
    bool overtime, out_of_time;
    da_climber *climbers[DA_MOST_LANES]; /* kept from page to page for their memory */
} da_searcher;

/* search.c */

/* Counts work that was done, and polls the caller now and then. */
da_status da_spend(da_searcher *searcher, int64_t work);

/* costs.c */

/* Lower is better, field by field. */
typedef struct {
    int64_t pages, area, long_sides;
} da_cost;

da_size da_extent_of(const da_item *items, int32_t count);
/* All the room on the page for content of this extent. */
da_size da_cells_of_page(const da_job *job, da_size extent);
da_cost da_page_cost(const da_job *job, da_size extent);
da_cost da_plan_cost(const da_job *job, const da_plan *plan);
bool da_is_cheaper(da_cost a, da_cost b);
/* How many items from `first` on lie on its page. */
int32_t da_page_length(const da_job *job, const da_plan *plan, int32_t first);
/* Copies `other` to `best` if it is cheaper. A plan of no pages is no plan. */
void da_keep_cheaper(const da_job *job, da_plan *best, const da_plan *other);
/* The same by swapping their memory. */
void da_take_cheaper(const da_job *job, da_plan *best, da_plan *other);
da_status da_keep_cheaper_page(const da_job *job, da_item *best, const da_item *other,
                               int32_t count);

/* climb.c */

/* Places as much area as it can on a page of `size`. The `placed` items come first afterwards. */
da_status da_fill_page(da_searcher *searcher, da_item *items, int32_t count, da_size size,
                       int64_t budget, int32_t *placed);
/* Rearranges the items of one page so that the page costs less. */
da_status da_tighten_page(da_searcher *searcher, da_item *items, int32_t count, int64_t budget);
void da_free_climbers(da_searcher *searcher);

/* dust.c */

/* If most of a page's items would vanish in its waste, tightens the page without them and then
 * puts them back. Takes the work that it does off the budget. */
da_status da_tighten_without_dust(da_searcher *searcher, da_item *items, int32_t count,
                                  int64_t *budget);

/* pages.c */

/* Makes a new plan of the items. DA_FULL, with a culprit, if a group found no page. */
da_status da_fill_pages(da_searcher *searcher, da_plan *plan, int64_t budget, int32_t *culprit);
da_status da_tighten_pages(da_searcher *searcher, da_plan *plan, int64_t budget);

/* groups.c */

/* Puts items in an order that da_fill_page_by_groups can take from, each group in one stretch. */
da_status da_queue_groups(da_searcher *searcher, da_item *items, int32_t count);
/* Like da_fill_page, but places a group wholly or not at all, and keeps the rest queued. */
da_status da_fill_page_by_groups(da_searcher *searcher, da_item *items, int32_t count,
                                 int64_t budget, int32_t *placed);

/* exchange.c */

/* Tries to bring a plan without groups down to `least_pages`. */
da_status da_exchange(da_searcher *searcher, da_plan *plan, int32_t least_pages, int64_t budget);

/* page_bound.c */

da_status da_raise_page_bound(const da_job *job, const da_item *items, int32_t *least_pages);

/* passes.c */

enum { DA_PASS_WORK = 200 }; /* for each item */

/* Places all but the first `kept` items of one page round those, in order. DA_FULL if one fails. */
da_status da_pass_within(da_searcher *searcher, const da_algorithm *algorithm, da_size size,
                         da_item *items, int32_t kept, int32_t count);
/* Tries each rule and order on a smaller page. That pays for sets of very few distinct sizes. */
da_status da_tighten_by_passes(da_searcher *searcher, da_item *items, int32_t count,
                               int64_t budget);
/* Makes plans with passes of MaxRects, and keeps any that is cheaper than `best`. */
da_status da_try_passes(const da_job *job, const da_item *items, da_plan *best, int32_t *culprit);

#endif
