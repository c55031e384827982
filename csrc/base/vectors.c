/* Chooses the vector path: AVX2 at run time on x86-64, NEON at compile time on 64-bit ARM. */
#include "base/base.h"

#if defined(DA_X86_64)
#define PATH "avx2"

#if defined(_MSC_VER)
#include <intrin.h>
static void cpuid(int leaf, int out[4]) { __cpuidex(out, leaf, 0); }
static uint64_t saved_state(void) { return _xgetbv(0); }
#else
#include <cpuid.h>
static void cpuid(int leaf, int out[4]) { __cpuid_count(leaf, 0, out[0], out[1], out[2], out[3]); }
static uint64_t saved_state(void) {
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static bool supported(void) {
    enum { OSXSAVE_AND_AVX = 3 << 27, XMM_AND_YMM = 6, AVX2 = 1 << 5 };
    int registers[4];
    cpuid(1, registers);
    if ((registers[2] & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX) return false;
    if ((saved_state() & XMM_AND_YMM) != XMM_AND_YMM) return false;
    cpuid(7, registers);
    return registers[1] & AVX2;
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#define PATH "neon"
static bool supported(void) { return true; }
#else
#define PATH "off"
static bool supported(void) { return false; }
#endif

/* Threads that race through the first call all store the same answer. */
static enum { UNKNOWN, OFF, ON } state;

void da_set_vectors(bool on) { state = on && supported() ? ON : OFF; }

bool da_vectors_on(void) {
    if (state == UNKNOWN) da_set_vectors(true);
    return state == ON;
}

const char *da_vectors(void) { return da_vectors_on() ? PATH : "off"; }
