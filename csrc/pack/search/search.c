/* The `auto` strategy. */
#include "pack/job.h"

da_status da_search(const da_job *job, da_plan *plan, int32_t *culprit) {
    DA_TRY(da_sort_items(plan->items, job->count, DA_ORDER_HEIGHT, NULL));
    da_placer *placer = da_placer_new(&da_maxrects_bl, job->page.w, job->page.h);
    if (!placer) return DA_NO_MEMORY;
    da_status status = da_one_pass(job, placer, job->page, plan, culprit);
    da_placer_free(placer);
    return status;
}
