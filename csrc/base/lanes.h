/* A small vocabulary of 16-bit lanes, so that a kernel is written once for AVX2, NEON and plain C.
 *
 * A file that defines DA_VECTOR_LANES before including this gets the machine's vectors; any other
 * gets one plain lane. A comparison gives -1 in each lane where it holds, and 0 elsewhere. */
#ifndef DA_LANES_H
#define DA_LANES_H

#include "base/base.h"

/* Columns are padded to a multiple of this, which every vector width divides. */
#define DA_WIDEST_LANES 16

#if defined(DA_VECTOR_LANES) && defined(DA_X86_64)
#include <immintrin.h>
#define LANES 16
#define BITS_PER_LANE 2
#define KERNEL static DA_AVX2
#define LANE_OP DA_INLINE DA_AVX2
typedef __m256i lanes;
LANE_OP lanes splat(int value) { return _mm256_set1_epi16((int16_t)value); }
LANE_OP lanes load(const int16_t *from) { return _mm256_loadu_si256((const __m256i *)from); }
LANE_OP void store(int16_t *to, lanes a) { _mm256_storeu_si256((__m256i *)to, a); }
LANE_OP lanes plus(lanes a, lanes b) { return _mm256_add_epi16(a, b); }
LANE_OP lanes minus(lanes a, lanes b) { return _mm256_sub_epi16(a, b); }
LANE_OP lanes product_high(lanes a, lanes b) { return _mm256_mulhi_epi16(a, b); }
LANE_OP lanes lesser(lanes a, lanes b) { return _mm256_min_epi16(a, b); }
LANE_OP lanes greater(lanes a, lanes b) { return _mm256_max_epi16(a, b); }
LANE_OP lanes exceeds(lanes a, lanes b) { return _mm256_cmpgt_epi16(a, b); }
LANE_OP lanes equals(lanes a, lanes b) { return _mm256_cmpeq_epi16(a, b); }
LANE_OP lanes both(lanes a, lanes b) { return _mm256_and_si256(a, b); }
LANE_OP lanes either(lanes a, lanes b) { return _mm256_or_si256(a, b); }
LANE_OP lanes unless(lanes mask, lanes a) { return _mm256_andnot_si256(mask, a); }
LANE_OP uint64_t lane_bits(lanes mask) { return (uint32_t)_mm256_movemask_epi8(mask) & 0x55555555; }
LANE_OP lanes product(lanes a, lanes b) { return _mm256_mullo_epi16(a, b); }
/* Whether each lane is a member of a set of the numbers 0 to 127, held as 16 bytes of bits. */
LANE_OP lanes member(lanes a, const uint8_t *set) {
    lanes bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)set));
    lanes powers = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    lanes bit = _mm256_shuffle_epi8(powers, either(both(a, splat(7)), splat(INT16_MIN)));
    lanes found = both(bit, _mm256_shuffle_epi8(bytes, _mm256_srli_epi16(a, 3)));
    return both(equals(found, bit), equals(both(a, splat(~127)), splat(0)));
}
/* The least lane, read as unsigned. */
LANE_OP int least_lane(lanes a) {
    __m128i half = _mm_min_epu16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return _mm_cvtsi128_si32(_mm_minpos_epu16(half)) & 0xFFFF;
}

#elif defined(DA_VECTOR_LANES) && (defined(__aarch64__) || defined(_M_ARM64))
#include <arm_neon.h>
#define LANES 8
#define BITS_PER_LANE 8
#define KERNEL static
#define LANE_OP DA_INLINE
typedef int16x8_t lanes;
LANE_OP lanes splat(int value) { return vdupq_n_s16((int16_t)value); }
LANE_OP lanes load(const int16_t *from) { return vld1q_s16(from); }
LANE_OP void store(int16_t *to, lanes a) { vst1q_s16(to, a); }
LANE_OP lanes plus(lanes a, lanes b) {
    return vreinterpretq_s16_u16(vaddq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)));
}
LANE_OP lanes minus(lanes a, lanes b) {
    return vreinterpretq_s16_u16(vsubq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)));
}
LANE_OP lanes product_high(lanes a, lanes b) {
    int32x4_t low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
    return vuzp2q_s16(vreinterpretq_s16_s32(low), vreinterpretq_s16_s32(vmull_high_s16(a, b)));
}
LANE_OP lanes lesser(lanes a, lanes b) { return vminq_s16(a, b); }
LANE_OP lanes greater(lanes a, lanes b) { return vmaxq_s16(a, b); }
LANE_OP lanes exceeds(lanes a, lanes b) { return vreinterpretq_s16_u16(vcgtq_s16(a, b)); }
LANE_OP lanes equals(lanes a, lanes b) { return vreinterpretq_s16_u16(vceqq_s16(a, b)); }
LANE_OP lanes both(lanes a, lanes b) { return vandq_s16(a, b); }
LANE_OP lanes either(lanes a, lanes b) { return vorrq_s16(a, b); }
LANE_OP lanes unless(lanes mask, lanes a) { return vbicq_s16(a, mask); }
LANE_OP uint64_t lane_bits(lanes mask) {
    return vget_lane_u64(vreinterpret_u64_s8(vmovn_s16(mask)), 0) & 0x0101010101010101;
}
LANE_OP lanes product(lanes a, lanes b) {
    return vreinterpretq_s16_u16(vmulq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)));
}
LANE_OP lanes member(lanes a, const uint8_t *set) {
    uint8x16_t bytes = vqtbl1q_u8(vld1q_u8(set), vreinterpretq_u8_s16(vshrq_n_s16(a, 3)));
    lanes bit = vshlq_s16(splat(1), both(a, splat(7)));
    lanes found = both(bit, vreinterpretq_s16_u8(bytes));
    return both(equals(found, bit), equals(both(a, splat(~127)), splat(0)));
}
LANE_OP int least_lane(lanes a) { return vminvq_u16(vreinterpretq_u16_s16(a)); }

#else
#define LANES 1
#define BITS_PER_LANE 1
#define KERNEL static
#define LANE_OP DA_INLINE
typedef int16_t lanes;
LANE_OP lanes splat(int value) { return (lanes)value; }
LANE_OP lanes load(const int16_t *from) { return *from; }
LANE_OP void store(int16_t *to, lanes a) { *to = a; }
LANE_OP lanes plus(lanes a, lanes b) { return (lanes)(a + b); }
LANE_OP lanes minus(lanes a, lanes b) { return (lanes)(a - b); }
LANE_OP lanes product_high(lanes a, lanes b) { return (lanes)(a * b >> 16); }
LANE_OP lanes lesser(lanes a, lanes b) { return (lanes)DA_MIN(a, b); }
LANE_OP lanes greater(lanes a, lanes b) { return (lanes)DA_MAX(a, b); }
LANE_OP lanes exceeds(lanes a, lanes b) { return (lanes)(a > b ? -1 : 0); }
LANE_OP lanes equals(lanes a, lanes b) { return (lanes)(a == b ? -1 : 0); }
LANE_OP lanes both(lanes a, lanes b) { return (lanes)(a & b); }
LANE_OP lanes either(lanes a, lanes b) { return (lanes)(a | b); }
LANE_OP lanes unless(lanes mask, lanes a) { return (lanes)(~mask & a); }
LANE_OP uint64_t lane_bits(lanes mask) { return mask & 1; }
LANE_OP lanes product(lanes a, lanes b) { return (lanes)(a * b); }
LANE_OP lanes member(lanes a, const uint8_t *set) {
    return (lanes)(a >= 0 && a < 128 && (set[a >> 3] >> (a & 7) & 1) ? -1 : 0);
}
LANE_OP int least_lane(lanes a) { return (uint16_t)a; }
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#endif

/* The first lane that is set in a result of lane_bits. `bits &= bits - 1` moves on to the next. */
DA_INLINE int first_lane(uint64_t bits) {
#if defined(_MSC_VER)
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index / BITS_PER_LANE;
#else
    return __builtin_ctzll(bits) / BITS_PER_LANE;
#endif
}

#endif
