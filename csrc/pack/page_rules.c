/* Between texels and cells: which sizes a page may have. */
#include "pack/job.h"

static int64_t least_common_multiple(int32_t a, int32_t b) {
    int64_t multiple = a;
    while (multiple % b) multiple += a;
    return multiple;
}

int64_t da_side_for(const da_job *job, int64_t cells) {
    int64_t content = DA_MAX(cells - job->gap, 1) * job->options->align + 2 * job->margin;
    if (!job->options->page.power_of_two) return da_divide_up(content, job->step) * job->step;
    int64_t side = job->step;
    while (side < content) side *= 2;
    return side;
}

int32_t da_cells_within(const da_job *job, int64_t texels) {
    int64_t side = texels / job->step * job->step;
    if (job->options->page.power_of_two)
        while (side & (side - 1)) side &= side - 1;
    int64_t blocks = (side - 2 * job->margin) / job->options->align;
    return blocks > 0 ? (int32_t)DA_MIN(blocks + job->gap, DA_MAX_SIDE) : 0;
}

da_size da_page_for(const da_job *job, da_size extent) {
    const da_page_rules *rules = &job->options->page;
    if (job->strip || !rules->shrink) extent.w = job->page.w;
    if (!job->strip && !rules->shrink) extent.h = job->page.h;
    if (rules->square) extent.w = extent.h = DA_MAX(extent.w, extent.h);
    return (da_size){(int32_t)da_side_for(job, extent.w), (int32_t)da_side_for(job, extent.h)};
}

bool da_apply_page_rules(da_job *job) {
    const da_pack_options *options = job->options;
    da_size largest = options->page.largest;
    int64_t step = least_common_multiple(options->align, options->page.multiple_of);
    job->strip = largest.h == 0;
    if (step > DA_MAX_SIDE || (options->page.power_of_two && (step & (step - 1)))) return false;
    if (options->page.square) largest.w = largest.h = DA_MIN(largest.w, largest.h);
    job->step = (int32_t)step;
    job->gap = (int32_t)da_divide_up(options->padding, options->align);
    job->margin = (int32_t)da_divide_up(options->border, options->align) * options->align;
    job->page.w = da_cells_within(job, largest.w);
    job->page.h = job->strip ? DA_MAX_SIDE : da_cells_within(job, largest.h);
    return job->page.w > 0 && job->page.h > 0;
}
