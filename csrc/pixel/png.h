/* PNG decoding by stb_image, built as an extension of its own where that header is installed.
 *
 * It takes sound, standard files only. Any other is DA_CORRUPT, for a slower reader to take or to
 * explain: one that is cut short, fails a CRC, inflates past its size, or is Apple's CgBI. */
#ifndef DA_PNG_H
#define DA_PNG_H

#include "pixel/pixel.h"

/* The bytes of scratch space that must precede a file in memory. */
#define DA_PNG_HEADROOM 780

/* Call this once, before any decoding. */
void da_prepare_png(void);

/* Decodes the `size` bytes at `file`, whose start it may overwrite, unless the image has more than
 * `most_texels`. On success the caller passes image->texels to da_free. */
da_status da_decode_png(uint8_t *file, size_t size, uint64_t most_texels, da_image *image);

#endif
