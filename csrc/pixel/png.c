/* stb_image, with the checks that it leaves out. */
#include "pixel/png.h"

#include <limits.h>
#include <string.h>

#if defined(_MSC_VER)
#define _Thread_local __declspec(thread)
#endif

/* stb_image loses some of its blocks when it cannot get another, so they are listed here. */
enum { MOST_BLOCKS = 8 };
static _Thread_local void *held[MOST_BLOCKS];

static void *hold(size_t size) {
    for (int i = 0; i < MOST_BLOCKS; i++)
        if (!held[i]) return held[i] = da_alloc(size, 1);
    return NULL;
}

static void release(void *block) {
    for (int i = 0; i < MOST_BLOCKS; i++)
        if (held[i] == block) held[i] = NULL;
    da_free(block);
}

static void release_all_but(const void *result) {
    for (int i = 0; i < MOST_BLOCKS; i++) {
        if (held[i] != result) da_free(held[i]);
        held[i] = NULL;
    }
}

/* stb_image would grow its buffers for as long as the data inflates. */
static _Thread_local uint64_t largest_buffer;

static void *grow(void *block, size_t old_size, size_t size) {
    void *moved = size <= largest_buffer ? hold(size) : NULL;
    if (!moved || !block) return moved;
    memcpy(moved, block, DA_MIN(old_size, size));
    release(block);
    return moved;
}

#define STBI_MALLOC hold
#define STBI_REALLOC_SIZED grow
#define STBI_FREE release
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STB_IMAGE_IMPLEMENTATION
#if __has_include(<stb/stb_image.h>)
#include <stb/stb_image.h>
#else
#include <stb_image.h>
#endif

enum { SIGNATURE = 8, CHUNK_FRAME = 12, HEAD = SIGNATURE + CHUNK_FRAME + 13, SLICES = 8 };

/* Row n holds the CRC of each byte followed by n zeros, so that eight bytes are taken at once. */
static uint32_t crc_table[SLICES][256];

void da_prepare_png(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int slice = 0; slice < SLICES; slice++) {
            for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
            crc_table[slice][byte] = crc;
        }
    }
}

static uint32_t crc_of(const uint8_t *data, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (; size >= SLICES; data += SLICES, size -= SLICES) {
        uint64_t before = crc;
        crc = 0;
        for (int i = 0; i < SLICES; i++)
            crc ^= crc_table[SLICES - 1 - i][data[i] ^ (before >> 8 * i & 255)];
    }
    for (; size > 0; size--) crc = crc >> 8 ^ crc_table[0][(crc ^ *data++) & 255];
    return ~crc;
}

static uint32_t big_endian(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static bool is_sound(const uint8_t *file, size_t size) {
    /* A CgBI file has that chunk first, and so fails here. */
    if (size < HEAD || memcmp(file, "\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16) != 0) return false;
    /* stb_image also takes depths that the colour type does not allow. */
    uint8_t depth = file[24], colour = file[25];
    if (depth < 8 && colour != 0 && colour != 3) return false;
    bool has_colours = colour != 3, has_data = false;
    for (size_t at = SIGNATURE; size - at >= CHUNK_FRAME;) {
        size_t length = big_endian(file + at);
        const uint8_t *kind = file + at + 4;
        if (length > size - at - CHUNK_FRAME) return false;
        if (crc_of(kind, 4 + length) != big_endian(kind + 4 + length)) return false;
        if (memcmp(kind, "CgBI", 4) == 0) return false;
        if (memcmp(kind, "IEND", 4) == 0) return has_colours;
        /* On an empty first IDAT, stb_image copies to a null pointer. */
        bool is_data = memcmp(kind, "IDAT", 4) == 0;
        if (is_data && length == 0 && !has_data) return false;
        has_data |= is_data;
        has_colours |= memcmp(kind, "PLTE", 4) == 0;
        at += CHUNK_FRAME + length;
    }
    return false;
}

da_status da_decode_png(uint8_t *file, size_t size, uint64_t most_texels, da_image *image) {
    if (size > INT_MAX - DA_PNG_HEADROOM || !is_sound(file, size)) return DA_CORRUPT;
    uint64_t texels = (uint64_t)big_endian(file + 16) * big_endian(file + 20);
    if (texels > most_texels) return DA_CORRUPT;
    /* A texel takes at most 8 bytes and a filter's, and buffers grow by doubling. */
    largest_buffer = 2 * (9 * texels + size) + 8192;

    /* An index past the palette would read uninitialized memory, so a black palette goes first. */
    uint8_t *start = memmove(file - DA_PNG_HEADROOM, file, HEAD);
    static const uint8_t black_palette[DA_PNG_HEADROOM] = {0, 0, 3, 0, 'P', 'L', 'T', 'E'};
    memcpy(start + HEAD, black_palette, sizeof black_palette);

    int w = 0, h = 0;
    uint8_t *rgba = stbi_load_from_memory(start, (int)size + DA_PNG_HEADROOM, &w, &h, NULL, 4);
    release_all_but(rgba);
    *image = (da_image){rgba, (ptrdiff_t)w * 4, w, h};
    return rgba ? DA_OK : DA_CORRUPT;
}
