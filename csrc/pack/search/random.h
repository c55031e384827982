/* Seeded random numbers and a logarithm that give the same bits on every machine, which the C
 * library's do not. Draw one number per statement: C leaves the order within one open. */
#ifndef DA_RANDOM_H
#define DA_RANDOM_H

#include <stdint.h>
#include <string.h>

typedef uint64_t da_random;

/* SplitMix64, by Steele, Lea and Flood (2014). */
static inline uint64_t da_random_bits(da_random *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

static inline int32_t da_random_below(da_random *state, int32_t limit) {
    return (int32_t)((da_random_bits(state) >> 32) * (uint64_t)limit >> 32);
}

/* From 0 up to, but not including, 1. */
static inline float da_random_unit(da_random *state) {
    return (float)(int32_t)(da_random_bits(state) >> 40) / (float)(1 << 24);
}

/* A float's bits, read as a number, are its logarithm to within 0.09. */
static inline float da_rough_log2(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (float)bits / (float)(1 << 23) - 127;
}

static inline float da_rough_exp2(float exponent) {
    int32_t bits = (int32_t)((exponent + 127) * (float)(1 << 23));
    memcpy(&exponent, &bits, sizeof bits);
    return exponent;
}

/* A factor within `octaves` doublings of 1, and most likely near it. */
static inline float da_random_factor(da_random *state, float octaves) {
    float first = da_random_unit(state);
    return da_rough_exp2(octaves * (first - da_random_unit(state)));
}

#endif
