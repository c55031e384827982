/* Sweeps a page from the top, in bands of rows between which no rectangle starts or ends. */
#include "analysis/analysis.h"
#include "pixel/texel.h"

typedef enum { KEPT, FRAME, COPY, GUTTER, LAYER_COUNT } layer;

typedef struct {
    int32_t left, right, bottom;
    int32_t next; /* the next span that starts on the same row, or 0 */
    layer layer;
} span;

typedef struct {
    int32_t x, top;
} stair;

typedef struct {
    da_image page;
    int32_t border;
    span *spans; /* numbered from 1 */
    int32_t span_count;
    /* By row: its first span, and whether a band begins there. */
    int32_t *starts;
    uint8_t *breaks;
    /* By column: where the spans met so far end, and where the lowest gutter of all ends. */
    int32_t *until[LAYER_COUNT], *last;
    uint8_t *row; /* the band's classes, with DA_CLEAR for visible texels too */
    stair *stairs;
} sweep;

static void lower_to(int32_t *columns, span item) {
    for (int32_t x = item.left; x < item.right; x++) columns[x] = DA_MAX(columns[x], item.bottom);
}

static void add_span(sweep *s, da_rect rect, layer layer) {
    int32_t top = DA_MAX(rect.y, 0);
    span item = {DA_MAX(rect.x, 0), DA_MIN(rect.x + rect.w, s->page.w),
                 DA_MIN(rect.y + rect.h, s->page.h), s->starts[top], layer};
    s->starts[top] = ++s->span_count;
    s->spans[s->span_count] = item;
    s->breaks[top] = s->breaks[item.bottom] = 1;
    if (layer == GUTTER) lower_to(s->last, item);
}

DA_INLINE void classify_columns_body(const sweep *s, int32_t y, uint8_t *restrict row) {
    const int32_t *kept = s->until[KEPT], *frame = s->until[FRAME], *copy = s->until[COPY];
    const int32_t *gutter = s->until[GUTTER], *last = s->last;
    for (int32_t x = 0, width = s->page.w; x < width; x++) {
        int32_t kind = ((gutter[x] > 0) & (last[x] > y)) ? DA_HOLE : DA_OPEN;
        kind = gutter[x] > y ? DA_GUTTER : kind;
        kind = copy[x] > y ? DA_DUPLICATE : kind;
        kind = frame[x] > y ? DA_TRIMMABLE : kind;
        row[x] = (uint8_t)(kept[x] > y ? DA_CLEAR : kind);
    }
}

VECTORIZED(classify_columns, (const sweep *s, int32_t y, uint8_t *row), (s, y, row))

static void claim_for_border(uint8_t *row, int32_t count) {
    for (int32_t x = 0; x < count; x++) row[x] = DA_MIN(row[x], DA_GUTTER);
}

static void classify_row(const sweep *s, int32_t y) {
    int32_t width = s->page.w, left = 0, right = width;
    classify_columns(s, y, s->row);
    while (left < right && s->row[left] >= DA_HOLE) left++;
    while (left < right && s->row[right - 1] >= DA_HOLE) right--;
    memset(s->row, DA_OPEN, left);
    memset(s->row + right, DA_OPEN, width - right);
    int32_t edge = y < s->border || y >= s->page.h - s->border ? width : DA_MIN(s->border, width);
    claim_for_border(s->row, edge);
    claim_for_border(s->row + width - edge, edge);
}

static int32_t end_of_run(const uint8_t *row, int32_t x, int32_t width) {
    uint8_t kind = row[x];
    uint64_t eight = kind * UINT64_C(0x0101010101010101);
    while (width - x >= 8 && memcmp(row + x, &eight, 8) == 0) x += 8;
    while (x < width && row[x] == kind) x++;
    return x;
}

DA_INLINE void count_visible_body(da_image image, int64_t *count) {
    for (int32_t y = 0; y < image.h; y++) {
        const uint8_t *row = da_texel(image, 0, y);
        int32_t visible = 0;
        for (ptrdiff_t x = 0; x < image.w; x++)
            visible += (load_texel(row + 4 * x) & alpha_bits()) != 0;
        *count += visible;
    }
}

VECTORIZED(count_visible, (da_image image, int64_t *count), (image, count))

static void count_band(const sweep *s, int32_t top, int32_t bottom, int64_t *counts) {
    for (int32_t x = 0, end; x < s->page.w; x = end) {
        end = end_of_run(s->row, x, s->page.w);
        da_rect run = {x, top, end - x, bottom - top};
        int64_t area = (int64_t)run.w * run.h, visible = 0;
        if (s->row[x] == DA_CLEAR && s->page.texels)
            count_visible(da_crop(s->page, run), &visible);
        else if (s->row[x] == DA_CLEAR)
            visible = area;
        counts[DA_VISIBLE] += visible;
        counts[s->row[x]] += area - visible;
    }
}

/* The largest rectangle under a histogram, whose bars are the free columns that end at `bottom`. */
static void find_largest_free(const sweep *s, int32_t bottom, da_rect *largest) {
    int32_t depth = 0, width = s->page.w;
    for (int32_t x = 0; x <= width; x++) {
        bool vacant = x < width && s->row[x] >= DA_HOLE;
        stair next = {x, vacant ? DA_MAX(s->until[GUTTER][x], s->border) : bottom};
        while (depth > 0 && s->stairs[depth - 1].top < next.top) {
            stair done = s->stairs[--depth];
            da_rect rect = {done.x, done.top, x - done.x, bottom - done.top};
            if ((int64_t)rect.w * rect.h > (int64_t)largest->w * largest->h) *largest = rect;
            next.x = done.x;
        }
        if (vacant && (depth == 0 || s->stairs[depth - 1].top > next.top))
            s->stairs[depth++] = next;
        if (!vacant && x < width) x = end_of_run(s->row, x, width) - 1;
    }
}

static void map_band(const sweep *s, int32_t top, int32_t bottom, da_class_map map) {
    ptrdiff_t step = map.step, width = (s->page.w + step - 1) / step;
    for (ptrdiff_t y = (top + step - 1) / step; y * step < bottom; y++)
        for (ptrdiff_t x = 0; x < width; x++) {
            uint8_t kind = s->row[x * step];
            bool visible = kind == DA_CLEAR &&
                           (!s->page.texels || da_texel(s->page, x * step, y * step)[3] != 0);
            map.classes[y * width + x] = visible ? DA_VISIBLE : kind;
        }
}

static void add_frames(sweep *s, const da_rect *frames, const da_rect *kept, int32_t count,
                       da_gutter gutter) {
    int32_t spacing = gutter.before + gutter.after;
    for (int32_t i = 0; i < count; i++) {
        da_rect frame = frames[i];
        bool duplicate = kept[i].w == 0 || kept[i].h == 0;
        if (!duplicate) add_span(s, kept[i], KEPT);
        add_span(s, frame, duplicate ? COPY : FRAME);
        add_span(s,
                 (da_rect){frame.x - gutter.before, frame.y - gutter.before, frame.w + spacing,
                           frame.h + spacing},
                 GUTTER);
    }
    int32_t border = DA_MIN(s->border, s->page.h);
    s->breaks[border] = s->breaks[s->page.h - border] = s->breaks[s->page.h] = 1;
}

static void sweep_bands(sweep *s, da_tally *tally, da_class_map map) {
    for (int32_t top = 0, bottom; top < s->page.h; top = bottom) {
        for (bottom = top + 1; !s->breaks[bottom];) bottom++;
        for (int32_t i = s->starts[top]; i != 0; i = s->spans[i].next)
            lower_to(s->until[s->spans[i].layer], s->spans[i]);
        classify_row(s, top);
        count_band(s, top, bottom, tally->counts);
        find_largest_free(s, bottom, &tally->largest_free);
        if (map.classes) map_band(s, top, bottom, map);
    }
}

da_status da_classify(da_image page, const da_rect *frames, const da_rect *kept, int32_t count,
                      da_gutter gutter, da_tally *tally, da_class_map map) {
    size_t width = page.w, height = page.h;
    sweep s = {
        .page = page,
        .border = gutter.border,
        .spans = da_alloc(3 * (size_t)count + 1, sizeof(span)),
        .starts = da_alloc_zeroed(height, sizeof(int32_t)),
        .breaks = da_alloc_zeroed(height + 1, 1),
        .last = da_alloc_zeroed(width, (1 + LAYER_COUNT) * sizeof(int32_t)),
        .row = da_alloc(width, 1),
        .stairs = da_alloc(width, sizeof(stair)),
    };
    bool allocated = s.spans && s.starts && s.breaks && s.last && s.row && s.stairs;
    if (allocated) {
        for (size_t i = 0; i < LAYER_COUNT; i++) s.until[i] = s.last + (i + 1) * width;
        *tally = (da_tally){{0}, {0}};
        add_frames(&s, frames, kept, count, gutter);
        sweep_bands(&s, tally, map);
    }
    da_free(s.spans);
    da_free(s.starts);
    da_free(s.breaks);
    da_free(s.last);
    da_free(s.row);
    da_free(s.stairs);
    return allocated ? DA_OK : DA_NO_MEMORY;
}
