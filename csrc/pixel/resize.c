/* Resizing by area: each new texel is the mean of what it covers. Nothing rings or overshoots. */
#include "pixel/texel.h"

/* The sums kept for a texel: three weighted colours, their weight, and alpha. */
enum { WEIGHT = 3, ALPHA = 4, SUMS = 5 };

/* How much of old texel `i` lies under new texel `at`, if a line of `from` texels becomes `to`. */
static double cover(int64_t i, int64_t at, int64_t from, int64_t to) {
    return (double)(DA_MIN((i + 1) * to, (at + 1) * from) - DA_MAX(i * to, at * from));
}

static void add_row(double *sums, const uint8_t *row, int32_t count, double share) {
    for (int32_t x = 0; x < count; x++, sums += SUMS, row += 4) {
        /* The trace of weight lets colour under alpha 0 survive where nothing is visible. */
        double weight = (row[3] + 1e-9) * share;
        for (int channel = 0; channel < 3; channel++) sums[channel] += row[channel] * weight;
        sums[WEIGHT] += weight;
        sums[ALPHA] += row[3] * share;
    }
}

static void narrow_row(uint8_t *row, int64_t to, const double *sums, int64_t from, double area) {
    for (int64_t x = 0; x < to; x++, row += 4) {
        double total[SUMS] = {0};
        for (int64_t i = x * from / to; i * to < (x + 1) * from; i++)
            for (int sum = 0; sum < SUMS; sum++)
                total[sum] += sums[i * SUMS + sum] * cover(i, x, from, to);
        /* Twice the mean, plus one, halved: the nearest whole number. */
        for (int channel = 0; channel < 3; channel++)
            row[channel] = (uint8_t)(((int)(2 * total[channel] / total[WEIGHT]) + 1) / 2);
        row[3] = (uint8_t)(((int)(2 * total[ALPHA] / area) + 1) / 2);
    }
}

da_status da_resize(da_image to, da_image from) {
    double *sums = da_alloc((size_t)from.w, SUMS * sizeof *sums);
    if (!sums) return DA_NO_MEMORY;
    for (int64_t y = 0; y < to.h; y++) {
        memset(sums, 0, (size_t)from.w * SUMS * sizeof *sums);
        for (int64_t i = y * from.h / to.h; i * to.h < (y + 1) * from.h; i++)
            add_row(sums, da_texel(from, 0, i), from.w, cover(i, y, from.h, to.h));
        narrow_row(da_texel(to, 0, y), to.w, sums, from.w, (double)from.w * from.h);
    }
    da_free(sums);
    return DA_OK;
}
