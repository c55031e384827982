/* A texel as one 32-bit word, whatever its alignment and the machine's byte order. */
#ifndef DA_TEXEL_H
#define DA_TEXEL_H

#include "pixel/pixel.h"

#include <string.h>

DA_INLINE uint32_t load_texel(const uint8_t *from) {
    uint32_t texel;
    memcpy(&texel, from, sizeof texel);
    return texel;
}

DA_INLINE void store_texel(uint8_t *to, uint32_t texel) { memcpy(to, &texel, sizeof texel); }

DA_INLINE uint32_t alpha_bits(void) { return load_texel((const uint8_t[]){0, 0, 0, 255}); }

DA_INLINE uint32_t alpha_of(uint32_t texel) {
    return (texel & alpha_bits()) / (alpha_bits() / 255);
}

/* Defines `name`, which runs the inline function `name##_body` as AVX2 code where it may.
 * Elsewhere the compiler vectorizes the body for the baseline: SSE2 or NEON. */
#if defined(DA_X86_64)
#define VECTORIZED(name, parameters, arguments)                                                    \
    static DA_AVX2 void name##_avx2 parameters { name##_body arguments; }                          \
    static void name parameters {                                                                  \
        if (da_vectors_on())                                                                       \
            name##_avx2 arguments;                                                                 \
        else                                                                                       \
            name##_body arguments;                                                                 \
    }
#else
#define VECTORIZED(name, parameters, arguments)                                                    \
    static void name parameters { name##_body arguments; }
#endif

#endif
