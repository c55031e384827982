/* Each pixel operation on views of odd shapes, against its definition texel by texel. */
#include "harness.h"

#include <stdlib.h>

#define EACH_TEXEL(image)                                                                          \
    for (int32_t y = 0; y < (image).h; y++)                                                        \
        for (int32_t x = 0; x < (image).w; x++)

static const da_size LARGEST = {90, 50};

static const uint8_t *clamped(da_image image, int32_t x, int32_t y) {
    return da_texel(image, clamp(x, 0, image.w - 1), clamp(y, 0, image.h - 1));
}

static void trim(da_image image) {
    int32_t left = image.w, top = image.h, right = 0, bottom = 0;
    EACH_TEXEL(image) {
        if (da_texel(image, x, y)[3] == 0) continue;
        left = DA_MIN(left, x), right = DA_MAX(right, x + 1);
        top = DA_MIN(top, y), bottom = y + 1;
    }
    da_rect expected = {left, top, right - left, bottom - top};
    CHECK(same_rect(da_trim(image), right ? expected : (da_rect){0, 0, 1, 1}));
}

static void blit(da_image from) {
    int turns = take(0, 3);
    da_image to = take_image(turns % 2 ? (da_size){from.h, from.w} : size_of(from));
    da_blit(to, from, turns);
    EACH_TEXEL(from) {
        int32_t ways[] = {x, from.h - 1 - y, from.w - 1 - x, y};
        CHECK(same_texel(da_texel(to, ways[turns], ways[(turns + 3) % 4]), da_texel(from, x, y)));
    }
}

static void extrude(da_image image) {
    da_rect inner = take_rect(size_of(image));
    da_image before = copy_of(da_crop(image, inner));
    da_extrude(image, inner);
    EACH_TEXEL(image)
    CHECK(same_texel(da_texel(image, x, y), clamped(before, x - inner.x, y - inner.y)));
}

static bool is_bled(da_image before, int32_t x, int32_t y, int32_t radius, const uint8_t *texel) {
    bool reached = false;
    for (int32_t down = -radius; down <= radius; down++)
        for (int32_t across = -radius; across <= radius; across++) {
            const uint8_t *near = clamped(before, x + across, y + down);
            if (near[3] > 0 && memcmp(near, texel, 3) == 0) return true;
            reached |= near[3] > 0;
        }
    return !reached && !(texel[0] | texel[1] | texel[2]);
}

static void bleed(da_image image) {
    int32_t radius = take(0, 3);
    da_image before = copy_of(image);
    da_status status;
    INSIST(status, da_bleed(image, radius)) CHECK(same_image(image, before));
    CHECK(status == DA_OK);
    EACH_TEXEL(image) {
        const uint8_t *old = da_texel(before, x, y), *texel = da_texel(image, x, y);
        CHECK(old[3] ? same_texel(old, texel) : !texel[3] && is_bled(before, x, y, radius, texel));
    }
}

static void premultiply(da_image image) {
    da_image before = copy_of(image);
    da_premultiply(image);
    EACH_TEXEL(image) {
        const uint8_t *old = da_texel(before, x, y), *texel = da_texel(image, x, y);
        for (int k = 0; k < 4; k++)
            CHECK(texel[k] == (k < 3 ? (old[k] * old[3] + 127) / 255 : old[3]));
    }
}

static void unpremultiply(da_image image) {
    da_image before = copy_of(image);
    da_unpremultiply(image);
    EACH_TEXEL(image) {
        const uint8_t *old = da_texel(before, x, y), *texel = da_texel(image, x, y);
        CHECK(texel[3] == old[3]);
        for (int k = 0; k < 3 && old[3] > 0; k++)
            CHECK(2 * abs(texel[k] * old[3] - 255 * DA_MIN(old[k], old[3])) <= old[3]);
    }
}

static double mean_alpha(da_image image) {
    double sum = 0;
    EACH_TEXEL(image) sum += da_texel(image, x, y)[3];
    return sum / image.w / image.h;
}

static void resize(da_image from) {
    da_image to = take_image(take_size(LARGEST));
    SUCCEED(da_resize(to, from));
    double drift = mean_alpha(to) - mean_alpha(from);
    CHECK(drift > -0.501 && drift < 0.501);
    note_image(to);
}

static void scanlines(da_image image) {
    int32_t top = take(0, image.h), bottom = take(top, image.h);
    size_t size = (size_t)(bottom - top) * (1 + 4 * image.w);
    bool predict = one_in(2);
    uint8_t *at = scratch(size, 1);
    da_scanlines(at, image, top, bottom, predict);
    for (int32_t y = top; y < bottom; y++) {
        int filter = *at++;
        CHECK(filter == 0 || (predict && (filter == 4 || (filter == 1 && y == 0))));
        const uint8_t *row = da_texel(image, 0, y), *above = clamped(image, 0, y - 1);
        for (int32_t i = 0; i < 4 * image.w; i++) {
            int a = i < 4 ? 0 : row[i - 4], b = y ? above[i] : 0,
                c = y && i >= 4 ? above[i - 4] : 0;
            int from_a = abs(b - c), from_b = abs(a - c), from_c = abs(a + b - 2 * c);
            int guess = from_a <= DA_MIN(from_b, from_c) ? a : from_b <= from_c ? b : c;
            CHECK((uint8_t)(*at++ + (filter ? guess : 0)) == row[i]);
        }
    }
}

static void cut(da_image source) {
    da_rect kept = one_in(2) ? da_trim(source) : whole(size_of(source));
    int32_t ring = take_scaled(0, 12), radius = take_scaled(0, INT32_MAX);
    da_alpha alpha = (da_alpha)take(DA_ALPHA_KEEP, DA_ALPHA_PREMULTIPLY);
    da_image block = take_image((da_size){kept.w + 2 * ring, kept.h + 2 * ring});
    SUCCEED(da_cut(block, source, kept, alpha, radius));
    EACH_TEXEL(block) {
        const uint8_t *old = clamped(source, kept.x + x - ring, kept.y + y - ring);
        const uint8_t *texel = da_texel(block, x, y);
        CHECK(alpha == DA_ALPHA_KEEP || old[3] == 255 ? same_texel(old, texel)
                                                      : old[3] == texel[3]);
    }
    note_image(block);
}

void fuzz_pixel(void) {
    static void (*const operations[])(da_image) = {
        trim, blit, extrude, bleed, premultiply, unpremultiply, resize, scanlines, cut};
    da_image image = take_image(take_size(LARGEST));
    for (int steps = take(1, 8); steps > 0; steps--) operations[take(0, 8)](image);
    note_image(image);
}
