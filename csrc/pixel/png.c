/* stb_image reads whole files only, so the scanlines are handed to it as a file whose deflate
 * blocks are stored. Its own inflate is slow, has no bound on its output and checks no sum. */
#include "pixel/png.h"

#include <limits.h>
#include <string.h>

static void *reallocate(void *block, size_t old_size, size_t size) {
    void *moved = da_alloc(size, 1);
    if (!moved || !block) return moved;
    memcpy(moved, block, DA_MIN(old_size, size));
    da_free(block);
    return moved;
}

#define STBI_MALLOC(size) da_alloc(size, 1)
#define STBI_REALLOC_SIZED reallocate
#define STBI_FREE da_free
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#ifndef __clang_analyzer__ /* The analyzer's job is our code. */
#define STB_IMAGE_IMPLEMENTATION
#endif
#if __has_include(<stb/stb_image.h>)
#include <stb/stb_image.h>
#else
#include <stb_image.h>
#endif

enum { BLOCK = 65535, BLOCK_HEADER = 5, ZLIB_HEADER = 2, ZLIB_SUM = 4, CHUNK_FRAME = 12 };

static uint8_t *put(uint8_t *to, const void *from, size_t size) {
    memcpy(to, from, size);
    return to + size;
}

/* Leaves the checksums 0: stb_image reads past them. */
static void write_file(uint8_t *to, da_bytes head, da_bytes scanlines, size_t stream) {
    const uint8_t length[] = {stream >> 24 & 255, stream >> 16 & 255, stream >> 8 & 255,
                              stream & 255};
    to = put(to, head.data, head.size);
    to = put(to, length, sizeof length);
    to = put(to, "IDAT\x78\x01", 4 + ZLIB_HEADER);
    for (size_t done = 0; done < scanlines.size; done += BLOCK) {
        size_t size = DA_MIN(scanlines.size - done, (size_t)BLOCK);
        const uint8_t header[] = {done + size == scanlines.size, size & 255, size >> 8 & 255,
                                  ~size & 255, ~size >> 8 & 255};
        to = put(put(to, header, BLOCK_HEADER), scanlines.data + done, size);
    }
    put(to, "\0\0\0\0\0\0\0\0\0\0\0\0IEND\0\0\0\0", ZLIB_SUM + 4 + CHUNK_FRAME);
}

da_status da_decode_png(da_bytes head, da_bytes scanlines, da_image *image, const char **reason) {
    size_t blocks = (scanlines.size + BLOCK - 1) / BLOCK;
    size_t stream = ZLIB_HEADER + blocks * BLOCK_HEADER + scanlines.size + ZLIB_SUM;
    size_t size = head.size + stream + 2 * (size_t)CHUNK_FRAME;
    *reason = "too large";
    if (size > INT_MAX) return DA_CORRUPT;
    uint8_t *file = da_alloc(size, 1);
    if (!file) return DA_NO_MEMORY;
    write_file(file, head, scanlines, stream);

    int w = 0, h = 0;
    uint8_t *texels = stbi_load_from_memory(file, (int)size, &w, &h, NULL, 4);
    da_free(file);
    *image = (da_image){texels, (ptrdiff_t)w * 4, w, h};
    if (texels) return DA_OK;
    /* One of its allocations fails without giving a reason. */
    *reason = stbi_failure_reason();
    return !*reason || strcmp(*reason, "outofmem") == 0 ? DA_NO_MEMORY : DA_CORRUPT;
}
