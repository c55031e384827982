/* PNG decoding by stb_image. It is built as an extension of its own, and only where the header is
 * installed. The caller has checked the file's chunks and inflated its image data. */
#ifndef DA_PNG_H
#define DA_PNG_H

#include "pixel/pixel.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} da_bytes;

/* `head` is a file's signature and its IHDR, PLTE and tRNS chunks; `scanlines` is the inflated
 * content of its IDAT chunks. On success the caller passes image->texels to da_free. On DA_CORRUPT,
 * *reason says why. */
da_status da_decode_png(da_bytes head, da_bytes scanlines, da_image *image, const char **reason);

#endif
