/* da_pack with every option, judged pair by pair, and its bounds against other packers' layouts. */
#include "harness.h"

typedef struct {
    da_size *sizes;
    int32_t count;
    da_pack_options options;
    const da_algorithm *algorithm; /* NULL to search */
    int32_t patience;              /* polls until it aborts; below 0 for ever */
} job;

static da_verdict poll(void *context, double progress) {
    int32_t *patience = context;
    CHECK(progress >= 0);
    return (*patience)-- == 0 ? DA_ABORT : DA_CARRY_ON;
}

static da_status pack_once(const job *self, da_layout *layout) {
    da_pack_options options = self->options;
    int32_t patience = self->patience;
    options.poll = poll;
    options.context = &patience;
    if (self->algorithm && !(options.placer = da_placer_new(self->algorithm, 1, 1)))
        return DA_NO_MEMORY;
    da_status status = da_pack(self->sizes, self->count, &options, layout);
    da_size *page_sizes = layout->page_sizes;
    if (status == DA_OK)
        layout->page_sizes = memcpy(SCRATCH(da_size, layout->page_count), page_sizes,
                                    layout->page_count * sizeof(da_size));
    da_free(page_sizes);
    da_placer_free(options.placer);
    return status;
}

static da_status pack(const job *self, da_layout *layout) {
    *layout = (da_layout){.rects = SCRATCH(da_rect, self->count),
                          .pages = SCRATCH(int32_t, self->count),
                          .rotated = SCRATCH(uint8_t, self->count)};
    da_status status;
    INSIST(status, pack_once(self, layout));
    note(status);
    if (status == DA_FULL) CHECK(layout->culprit >= 0 && layout->culprit < self->count);
    return status;
}

static int64_t page_area(const da_layout *layout) {
    int64_t sum = 0;
    for (int32_t i = 0; i < layout->page_count; i++) sum += area(whole(layout->page_sizes[i]));
    return sum;
}

static void check_pages(const job *self, const da_layout *layout) {
    da_page_rules rules = self->options.page;
    CHECK(rules.largest.h > 0 || layout->page_count <= 1);
    for (int32_t i = 0; i < layout->page_count; i++) {
        da_size page = layout->page_sizes[i], first = layout->page_sizes[0];
        CHECK(page.w > 0 && page.w <= rules.largest.w);
        CHECK(page.h > 0 && (page.h <= rules.largest.h || rules.largest.h == 0));
        CHECK(page.w % rules.multiple_of == 0 && page.h % rules.multiple_of == 0);
        CHECK(!rules.power_of_two || !((page.w & (page.w - 1)) | (page.h & (page.h - 1))));
        CHECK(!rules.square || page.w == page.h);
        CHECK(rules.shrink || (page.w == first.w && page.h == first.h));
    }
}

static bool is_pinned(const job *self, int32_t i) {
    return self->options.pins && self->options.pins[i].page >= 0;
}

static da_rect blocks_of(da_rect rect, int32_t align) {
    int32_t x = rect.x / align, y = rect.y / align;
    return (da_rect){x, y, (rect.x + rect.w - 1) / align + 1 - x,
                     (rect.y + rect.h - 1) / align + 1 - y};
}

static void check_rect(const job *self, const da_layout *layout, int32_t i) {
    const da_pack_options *options = &self->options;
    da_rect rect = layout->rects[i];
    da_size size = self->sizes[i];
    bool rotated = layout->rotated[i];
    CHECK(rect.w == (rotated ? size.h : size.w) && rect.h == (rotated ? size.w : size.h));
    CHECK(layout->pages[i] >= 0 && layout->pages[i] < layout->page_count);
    da_rect page = whole(layout->page_sizes[layout->pages[i]]);
    CHECK(contains(page, grown(rect, options->border, options->border)));
    if (is_pinned(self, i)) {
        da_pin pin = options->pins[i];
        CHECK(layout->pages[i] == pin.page && rect.x == pin.x && rect.y == pin.y);
        CHECK(rotated == pin.rotated);
    } else {
        CHECK(!rotated || (options->may_rotate && options->may_rotate[i]));
        CHECK(rect.x % options->align == 0 && rect.y % options->align == 0);
    }
}

/* Pinned rectangles are the caller's: they may clash with each other, and split their group. */
static void check_layout(const job *self, const da_layout *layout) {
    const da_pack_options *options = &self->options;
    bool clash = false;
    check_pages(self, layout);
    for (int32_t i = 0; i < self->count; i++) {
        check_rect(self, layout, i);
        for (int32_t k = 0; k < i; k++) {
            da_rect a = layout->rects[i], b = layout->rects[k];
            bool together = layout->pages[i] == layout->pages[k];
            bool near =
                together && overlap(grown(a, 0, options->padding), grown(b, 0, options->padding));
            clash |= near;
            if (is_pinned(self, i) && is_pinned(self, k)) continue;
            CHECK(!near);
            CHECK(!together ||
                  !overlap(blocks_of(a, options->align), blocks_of(b, options->align)));
            if (options->groups && options->groups[i] >= 0)
                CHECK(together || options->groups[i] != options->groups[k]);
        }
    }
    int32_t pair[2];
    da_status status;
    INSIST(status,
           da_find_overlap(layout->rects, layout->pages, self->count, options->padding, pair));
    CHECK(status == (clash ? DA_CORRUPT : DA_OK));
    CHECK(clash || layout->least_pages <= layout->page_count);
    CHECK(clash || layout->least_area <= page_area(layout));
    note_bytes(layout->rects, self->count * sizeof(da_rect));
    note_bytes(layout->pages, self->count * sizeof(int32_t));
    note_bytes(layout->page_sizes, layout->page_count * sizeof(da_size));
    note(layout->least_pages);
    note(layout->least_area);
}

static void take_options(da_pack_options *options) {
    *options = da_default_pack_options();
    da_page_rules *page = &options->page;
    int32_t longest = one_in(8) ? DA_MAX_SIDE : one_in(2) ? 40 : 600;
    page->largest.w = take(1, longest);
    page->largest.h = one_in(6) ? 0 : take(1, longest);
    if (one_in(32)) page->largest.w = DA_MAX_SIDE - take(0, 4);
    if (one_in(32)) page->largest.h = DA_MAX_SIDE - take(0, 4);
    page->shrink = !one_in(5);
    page->power_of_two = one_in(6);
    page->square = one_in(6);
    if (one_in(6)) page->multiple_of = take_scaled(1, longest / 8);
    if (one_in(3)) options->padding = take_scaled(0, longest / 16);
    if (one_in(5)) options->border = take_scaled(0, longest / 16);
    if (one_in(6)) options->align = take_scaled(1, longest / 16);
    options->order = (da_order)take(DA_ORDER_INPUT, DA_ORDER_SHORT_SIDE);
    options->effort = one_in(4) ? DA_GOOD : DA_FAST;
    options->threads = current.threads;
}

/* The first sizes are the case's own, and the rest are random or repeat an earlier one. */
static void take_sizes(job *self) {
    da_size page = self->options.page.largest;
    int32_t parts = take_scaled(1, 24), spelled = take_scaled(0, 40), repeats = take(0, 3);
    da_size most = {DA_MAX(page.w / parts, 1), DA_MAX((page.h ? page.h : page.w) / parts, 1)};
    self->count = take_scaled(0, one_in(16) ? 1500 : 120);
    self->sizes = SCRATCH(da_size, self->count);
    for (int32_t i = 0; i < self->count; i++) {
        self->sizes[i].w = 1 + (int32_t)roll(most.w);
        self->sizes[i].h = 1 + (int32_t)roll(most.h);
        if (i > 0 && (int32_t)roll(3) < repeats) self->sizes[i] = self->sizes[roll(i)];
        if (i < spelled && one_in(2)) self->sizes[i] = take_size(most);
    }
    if (self->count > 0 && one_in(16)) self->sizes[0] = take_size((da_size){INT32_MAX, INT32_MAX});
}

static int32_t *numbers(int32_t count, int32_t low, int32_t kinds) {
    int32_t *values = SCRATCH(int32_t, count);
    for (int32_t i = 0; i < count; i++) values[i] = low + (int32_t)roll(kinds);
    return values;
}

static void take_pins(job *self) {
    da_size page = self->options.page.largest;
    da_pin *pins = SCRATCH(da_pin, self->count);
    for (int32_t i = 0; i < self->count; i++) pins[i].page = -1;
    for (int32_t i = take_scaled(0, DA_MIN(self->count, 8)) - 1; i >= 0; i--) {
        pins[i].page = page.h == 0 || self->options.groups ? 0 : take(0, 3);
        pins[i].x = take(0, page.w * 3 / 4);
        pins[i].y = take(0, (page.h ? page.h : page.w) * 3 / 4);
        pins[i].rotated = one_in(4);
    }
    self->options.pins = pins;
}

static void take_ties(job *self) {
    int32_t count = self->count;
    if (one_in(2)) {
        uint8_t *flags = SCRATCH(uint8_t, count);
        for (int32_t i = 0, odds = take(1, 2); i < count; i++) flags[i] = roll(odds) == 0;
        self->options.may_rotate = flags;
    }
    if (one_in(4) && self->options.page.largest.h > 0) {
        int32_t members = take_scaled(1, 8);
        int32_t *groups = numbers(count, 0, DA_MAX(count / members, 1));
        for (int32_t i = 0, odds = take(1, 4); i < count; i++)
            if (roll(odds)) groups[i] = -1;
        self->options.groups = groups;
    }
    if (one_in(8)) self->options.ranks = numbers(count, 0, count);
    if (one_in(6)) take_pins(self);
}

static const da_algorithm *take_algorithm(bool pinned) {
    int32_t count = 0;
    while (da_algorithms[count]) count++;
    const da_algorithm *algorithm = da_algorithms[take(0, count - 1)];
    return !pinned || algorithm->occupy ? algorithm : &da_maxrects_bl;
}

void fuzz_pack(void) {
    job self = {.patience = -1};
    take_options(&self.options);
    take_sizes(&self);
    take_ties(&self);
    if (self.count <= 12 && one_in(32)) self.options.effort = DA_BEST, self.patience = 8;
    if (one_in(16)) self.patience = take(0, 2);
    job rival = self;
    rival.algorithm = take_algorithm(self.options.pins);

    da_layout searched, passed;
    da_status search_status = pack(&self, &searched), pass_status = pack(&rival, &passed);
    CHECK((search_status == DA_INVALID) == (pass_status == DA_INVALID));
    CHECK(search_status != DA_STOPPED || self.patience >= 0);
    if (search_status == DA_OK) check_layout(&self, &searched);
    if (pass_status == DA_OK) check_layout(&rival, &passed);
    if (search_status != DA_OK || pass_status != DA_OK || self.options.pins) return;
    CHECK(searched.least_pages <= passed.page_count && passed.least_pages <= searched.page_count);
    if (searched.page_count != passed.page_count) return;
    CHECK(searched.least_area <= page_area(&passed) && passed.least_area <= page_area(&searched));
}
