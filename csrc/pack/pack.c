/* The way in and the way out: sizes become cells, a packer makes a plan, and the plan becomes a
 * layout in texels. */
#include "pack/job.h"

#include <string.h>

da_pack_options da_default_pack_options(void) {
    return (da_pack_options){
        .page = {.largest = {2048, 2048}, .multiple_of = 1, .shrink = true},
        .align = 1,
        .order = DA_ORDER_HEIGHT,
        .effort = DA_GOOD,
        .threads = 1,
    };
}

static bool within(int64_t value, int64_t low, int64_t high) {
    return value >= low && value <= high;
}

static bool sound(const da_pack_options *options, int32_t count) {
    int64_t longest = (int64_t)DA_MAX_SIDE - options->padding;
    bool square_strip = options->page.square && options->page.largest.h == 0;
    return !square_strip && within(count, 0, DA_MAX_RECTS) &&
           within(options->padding, 0, DA_MAX_SIDE) &&
           within(options->page.largest.w, 1, longest) &&
           within(options->page.largest.h, 0, longest) && within(options->border, 0, DA_MAX_SIDE) &&
           within(options->align, 1, DA_MAX_SIDE) &&
           within(options->page.multiple_of, 1, DA_MAX_SIDE);
}

static int32_t cells_for(const da_job *job, int32_t texels) {
    int32_t align = job->options->align;
    return (align == 1 ? texels : (texels + align - 1) / align) + job->gap;
}

static bool fits(const da_job *job, int32_t w, int32_t h) {
    return (w <= job->page.w) & (h <= job->page.h);
}

/* A pinned rectangle takes every cell that it touches. */
static da_status pin_item(const da_job *job, da_size size, da_pin pin, da_item *item) {
    if (pin.rotated) size = (da_size){size.h, size.w};
    if (!within(pin.x, job->margin, DA_MAX_SIDE) || !within(pin.y, job->margin, DA_MAX_SIDE) ||
        pin.page >= DA_MAX_RECTS)
        return DA_FULL;
    int32_t x = pin.x - job->margin, y = pin.y - job->margin, align = job->options->align;
    int32_t right = cells_for(job, x + size.w), bottom = cells_for(job, y + size.h);
    if (!fits(job, right, bottom)) return DA_FULL;
    da_put(item, pin.page, (da_rect){x / align, y / align, right - x / align, bottom - y / align});
    return DA_OK;
}

static da_status make_item(const da_job *job, da_size size, int32_t id, da_item *item) {
    const da_pack_options *options = job->options;
    *item = (da_item){.id = id};
    if (!within(size.w, 1, DA_MAX_SIDE) || !within(size.h, 1, DA_MAX_SIDE)) return DA_FULL;
    if (da_is_pinned(job, item)) return pin_item(job, size, options->pins[id], item);
    int32_t w = cells_for(job, size.w), h = cells_for(job, size.h);
    bool upright = fits(job, w, h);
    bool turned = options->may_rotate && options->may_rotate[id] && w != h && fits(job, h, w);
    if (!upright && !turned) return DA_FULL;
    item->may_turn = upright && turned;
    da_put(item, -1, upright ? (da_rect){0, 0, w, h} : (da_rect){0, 0, h, w});
    return DA_OK;
}

/* An algorithm that does not fill from the top would string a strip out, so it gets the lowest
 * page that bisection finds to hold everything. */
static da_status lowest_strip(const da_job *job, da_plan *plan, int32_t *culprit) {
    size_t bytes = job->count * sizeof(da_item);
    da_item *given = da_alloc(job->count, sizeof(da_item));
    if (!given) return DA_NO_MEMORY;
    memcpy(given, plan->items, bytes);
    int64_t low = da_least_height(given, job->count, job->page.w), high = job->page.h;
    da_status status = DA_OK;
    for (bool last = false; status == DA_OK && !last;) {
        last = low >= high;
        int64_t height = last ? high : DA_MIN((low + high) / 2, low + low / 8);
        memcpy(plan->items, given, bytes);
        da_size size = {job->page.w, (int32_t)height};
        status = da_one_pass(job, job->options->placer, size, plan, culprit);
        if (status == DA_OK && plan->page_count <= 1)
            high = height;
        else
            low = height + 1;
        if (status == DA_FULL && !last) status = DA_OK;
    }
    da_free(given);
    return status;
}

static da_status make_plan(const da_job *job, da_plan *plan, int32_t *culprit) {
    const da_pack_options *options = job->options;
    if (job->count == 0) return DA_OK;
    if (!options->placer) return da_search(job, plan, culprit);
    DA_TRY(da_sort_items(plan->items, job->count, options->order, options->ranks));
    if (job->strip && !options->placer->algorithm->from_top && !options->pins)
        return lowest_strip(job, plan, culprit);
    return da_one_pass(job, options->placer, job->page, plan, culprit);
}

/* Turns each page's extent into the height of all the pages before it. */
static da_status stack_pages(const da_job *job, da_layout *layout) {
    int64_t height = 0;
    for (int32_t page = 0; page < layout->page_count; page++) {
        int32_t own = layout->page_sizes[page].h;
        layout->page_sizes[page].h = (int32_t)height;
        height += own;
        if (da_side_for(job, height) > INT32_MAX) return DA_INVALID;
    }
    for (int32_t i = 0; i < job->count; i++) {
        layout->rects[i].y += layout->page_sizes[layout->pages[i]].h * job->options->align;
        layout->pages[i] = 0;
    }
    layout->page_count = 1;
    layout->page_sizes[0].h = (int32_t)height;
    return DA_OK;
}

static da_status write_layout(const da_job *job, const da_size *sizes, const da_plan *plan,
                              da_layout *layout) {
    da_size *extents = layout->page_sizes = da_alloc_zeroed(plan->page_count, sizeof(da_size));
    if (!extents) return DA_NO_MEMORY;
    layout->page_count = plan->page_count;
    int32_t align = job->options->align;
    for (const da_item *item = plan->items; item != plan->items + job->count; item++) {
        da_size size = sizes[item->id], *extent = &extents[item->page];
        da_pin at = {item->page, job->margin + item->x * align, job->margin + item->y * align,
                     item->w != cells_for(job, size.w)};
        if (da_is_pinned(job, item)) at = job->options->pins[item->id];
        layout->rects[item->id] =
            (da_rect){at.x, at.y, at.rotated ? size.h : size.w, at.rotated ? size.w : size.h};
        layout->pages[item->id] = at.page;
        layout->rotated[item->id] = at.rotated != 0;
        extent->w = DA_MAX(extent->w, item->x + item->w);
        extent->h = DA_MAX(extent->h, item->y + item->h);
    }
    if (job->strip && plan->page_count > 1) DA_TRY(stack_pages(job, layout));
    for (int32_t page = 0; page < layout->page_count; page++)
        extents[page] = da_page_for(job, extents[page]);
    return DA_OK;
}

static da_status pack_items(const da_job *job, const da_size *sizes, da_plan *plan,
                            da_layout *layout) {
    for (int32_t i = 0; i < job->count; i++) {
        layout->culprit = i;
        DA_TRY(make_item(job, sizes[i], i, &plan->items[i]));
    }
    layout->culprit_fits_alone = true;
    DA_TRY(make_plan(job, plan, &layout->culprit));
    DA_TRY(write_layout(job, sizes, plan, layout));
    int32_t least_pages = da_least_pages(job, plan->items, job->count);
    layout->least_pages = DA_MAX(least_pages, plan->least_pages);
    layout->least_area =
        da_least_area(job, plan->items, job->count, layout->page_count, layout->least_pages);
    return DA_OK;
}

da_status da_pack(const da_size *sizes, int32_t count, const da_pack_options *options,
                  da_layout *layout) {
    *layout =
        (da_layout){.rects = layout->rects, .pages = layout->pages, .rotated = layout->rotated};
    da_job job = {.options = options, .count = count};
    if (!sound(options, count) || !da_apply_page_rules(&job)) return DA_INVALID;
    da_plan plan = {.items = da_alloc(count, sizeof(da_item))};
    da_status status = plan.items ? pack_items(&job, sizes, &plan, layout) : DA_NO_MEMORY;
    da_free(plan.items);
    return status;
}
