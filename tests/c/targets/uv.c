/* UV math, sampling and the avatar shaders, on tame numbers and on NaN, infinite and huge ones. */
#include "harness.h"

#include <math.h>

static bool wild;

static float number(int32_t low, int32_t high) {
    static const float odd[] = {NAN, INFINITY, -INFINITY, -1, 0, 1e-40F, 3e38F, -3e9F, 0.25F};
    if (wild && roll(16) == 0) return odd[roll(sizeof odd / sizeof *odd)];
    return (float)(low + (int32_t)roll(high - low + 1));
}

/* One row for each item, or one for all. */
static da_column column(size_t count, size_t row, size_t *rows) {
    *rows = one_in(3) ? 1 : count;
    return (da_column){scratch(*rows, row), *rows == 1 ? 0 : row};
}

static da_column floats(size_t count, size_t width, int32_t low, int32_t high, float unit) {
    size_t rows;
    da_column made = column(count, width * sizeof(float), &rows);
    for (size_t i = 0; i < rows * width; i++) ((float *)made.data)[i] = number(low, high) * unit;
    return made;
}

static da_column bytes(size_t count, uint32_t kinds) {
    size_t rows;
    da_column made = column(count, 1, &rows);
    for (size_t i = 0; i < rows; i++) ((uint8_t *)made.data)[i] = (uint8_t)roll(kinds);
    return made;
}

static da_places take_places(void) {
    da_places places = {.count = take_scaled(0, 300)};
    size_t rows;
    places.rect_type = (da_number)take(DA_INT32, DA_FLOAT64);
    places.rects =
        column(places.count,
               places.rect_type == DA_INT64 || places.rect_type == DA_FLOAT64 ? 32 : 16, &rows);
    for (size_t i = 0; i < 4 * rows; i++) {
        void *data = (void *)places.rects.data;
        float value = number(1, 500);
        int32_t integer = fabsf(value) < 1000 ? (int32_t)value : INT32_MAX;
        if (places.rect_type == DA_INT32) ((int32_t *)data)[i] = integer;
        if (places.rect_type == DA_INT64) ((int64_t *)data)[i] = integer;
        if (places.rect_type == DA_FLOAT32) ((float *)data)[i] = value;
        if (places.rect_type == DA_FLOAT64) ((double *)data)[i] = value;
    }
    places.page_sizes = floats(places.count, 2, 1000, 2048, 1);
    places.turns = bytes(places.count, 4);
    places.v_up = one_in(2);
    return places;
}

static bool near(float a, float b) { return fabsf(a - b) < 1e-4F; }

static void coordinates(void) {
    da_places places = take_places();
    size_t count = places.count;
    da_column flip_x = bytes(count, 2), flip_y = bytes(count, 2);
    da_column borders = floats(count, 4, 0, 9, 1), trims = floats(count, 4, 100, 600, 1);
    float inset = (float)take(0, 4) / 2;
    float *quads = SCRATCH(float, 8 * count), *grids = SCRATCH(float, 32 * count);
    size_t done = da_uv_quads(&places, flip_x, flip_y, inset, quads);
    CHECK(done == count || wild);
    CHECK(da_uv_nine_slice(&places, borders, inset, grids) == done);
    note_floats(grids, 32 * done);
    if (done == count) note_floats(quads, 8 * count);
    for (size_t i = 0; !wild && i < count; i++) {
        static const int corners[] = {0, 3, 12, 15};
        if (*DA_ROW(uint8_t, flip_x, i) || *DA_ROW(uint8_t, flip_y, i)) continue;
        for (int k = 0; k < 8; k++)
            CHECK(near(quads[8 * i + k], grids[32 * i + 2 * corners[k / 2] + k % 2]));
    }

    double *points = SCRATCH(double, 2 * count), *uvs = SCRATCH(double, 2 * count);
    float *mapped = SCRATCH(float, 2 * count);
    for (size_t i = 0; i < 2 * count; i++) points[i] = number(0, 16) / 16;
    CHECK(da_uv_map(&places, trims, (da_column){points, 16}, true, mapped) == done);
    for (size_t i = 0; i < 2 * done; i++) uvs[i] = mapped[i];
    CHECK(da_uv_map(&places, trims, (da_column){uvs, 16}, false, mapped) == done);
    for (size_t i = 0; !wild && i < 2 * count; i++) CHECK(near(mapped[i], (float)points[i]));
    note_floats(mapped, 2 * done);

    da_poses poses = {.fringe = inset};
    poses.positions = floats(count, 2, -99, 99, 1);
    poses.pivots = floats(count, 2, 0, 4, 0.25F);
    poses.scales = floats(count, 2, -2, 2, 1);
    poses.angles = floats(count, 1, -7, 7, 1);
    float *vertices = SCRATCH(float, 16 * count);
    uint32_t *indices = SCRATCH(uint32_t, 6 * count);
    CHECK(da_uv_mesh(&places, trims, &poses, vertices, indices) == done);
    for (size_t i = 0; i < 6 * done; i++) CHECK(indices[i] / 4 == i / 6);
    /* Positions are left out: C libraries round sines differently. */
    for (size_t i = 0; i < 4 * done; i++) note_floats(vertices + 4 * i + 2, 2);
}

static void sampling(const da_texture *texture) {
    size_t columns = take_scaled(0, 100), rows = take(0, 3), count = columns * rows;
    double *uvs = SCRATCH(double, 2 * columns), *shifts = SCRATCH(double, 2 * rows);
    float *colors = SCRATCH(float, 4 * count);
    for (size_t i = 0; i < 2 * columns; i++) uvs[i] = number(-16, 80) / 64;
    for (size_t i = 0; i < 2 * rows; i++) shifts[i] = number(-16, 16) / 64;
    da_sample(texture, uvs, columns, shifts, rows, one_in(2), colors);
    for (size_t i = 0; i < 4 * count; i++) CHECK(colors[i] >= 0 && colors[i] <= 1);
    note_floats(colors, 4 * count);
    size_t size = (size_t)4 * DA_MAX(texture->w / 2, 1) * DA_MAX(texture->h / 2, 1);
    uint8_t *level = scratch(size, 1);
    da_next_mipmap(texture, level);
    note_bytes(level, size);
}

static void avatars(const da_texture *page) {
    da_size size = take_size((da_size){20, 20});
    da_image picture = {scratch(area(whole(size)), 4), 4 * size.w, size.w, size.h};
    const float *quad = floats(1, 8, 0, 64, 1.0F / 64).data;
    const float *color = floats(1, 4, 0, 64, 1.0F / 64).data;
    const float *rects = floats(1, 8, 0, 40, 1).data, *shares = floats(1, 3, 0, 8, 0.125F).data;
    da_draw_published_avatar(page, quad, color, 2 * shares[0], size, picture.texels);
    note_image(picture);
    da_draw_exact_avatar(page, quad, rects, rects + 4, shares[1], shares[2], size, picture.texels);
    note_image(picture);
}

void fuzz_uv(void) {
    wild = one_in(3);
    coordinates();
    da_image image = take_image(take_size((da_size){40, 40}));
    da_texture texture = {image.texels, image.w, image.h, image.stride};
    sampling(&texture);
    avatars(&texture);
}
