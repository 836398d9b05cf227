// The few vector operations that GCC's generic vectors cannot express well. All else is written once.
#pragma once

#include "renderer/scalar.h"

#if defined(__AVX512F__)
#include <immintrin.h>
constexpr int lanes = 16;
#define ZIP(n) ZIP4(n), ZIP4((n) + 2), ZIP4((n) + 4), ZIP4((n) + 6)
#elif defined(__AVX2__)
#include <immintrin.h>
constexpr int lanes = 8;
#define ZIP(n) ZIP4(n), ZIP4((n) + 2)
#else
constexpr int lanes = 4;
#define ZIP(n) ZIP4(n)
#endif
#define ZIP4(n) (n), (n) + lanes, (n) + 1, (n) + lanes + 1

typedef float floats [[gnu::vector_size(lanes * sizeof(float))]];
typedef int32_t ints [[gnu::vector_size(lanes * sizeof(int32_t))]];

SW_INLINE ints load_ints(const void *from) {
    ints values;
    memcpy(&values, from, sizeof values);
    return values;
}

SW_INLINE void store_ints(void *to, ints values) { memcpy(to, &values, sizeof values); }

SW_INLINE ints lane_numbers(void) {
    return load_ints((const int32_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

// a[0], b[0], a[1], b[1] and so on, through their lower halves or through their upper ones.
SW_INLINE ints interleave(ints a, ints b, bool upper) {
    return upper ? __builtin_shufflevector(a, b, ZIP(lanes / 2)) : __builtin_shufflevector(a, b, ZIP(0));
}

// 2^x for x in [0, 1), to 1e-4.
SW_INLINE floats exp2_of_fraction(floats x) {
    return 0.99992522f + x * (0.69583356f + x * (0.22606716f + x * 0.07802452f));
}

#if defined(__AVX512F__)

typedef __mmask16 mask;

SW_INLINE mask above(floats a, float b) { return _mm512_cmp_ps_mask(a, _mm512_set1_ps(b), _CMP_GT_OQ); }
SW_INLINE mask below(ints a, int32_t b) { return _mm512_cmplt_epi32_mask((__m512i)a, _mm512_set1_epi32(b)); }
SW_INLINE unsigned bits_of_mask(mask which) { return which; }
SW_INLINE floats pick(mask which, floats yes, floats no) { return _mm512_mask_blend_ps(which, no, yes); }
SW_INLINE floats lesser(floats a, float b) { return _mm512_min_ps(a, _mm512_set1_ps(b)); }
SW_INLINE floats greater(floats a, float b) { return _mm512_max_ps(a, _mm512_set1_ps(b)); }

// 2^x in the chosen lanes, where x is above -126, and 0 in the others.
SW_INLINE floats exp2_where(mask which, floats x) {
    return _mm512_maskz_scalef_ps(which, exp2_of_fraction(_mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF)), x);
}

// Moves the lanes that `bits` names to the front.
SW_INLINE ints gather_lanes(unsigned bits, ints values) {
    return (ints)_mm512_mask_compress_epi32((__m512i)values, (mask)bits, (__m512i)values);
}

#else

typedef ints mask;

SW_INLINE mask above(floats a, float b) { return a > b; }
SW_INLINE mask below(ints a, int32_t b) { return a < b; }
SW_INLINE floats pick(mask which, floats yes, floats no) {
    return (floats)((which & (ints)yes) | (~which & (ints)no));
}

#if defined(__AVX2__)
SW_INLINE floats lesser(floats a, float b) { return _mm256_min_ps(a, _mm256_set1_ps(b)); }
SW_INLINE floats greater(floats a, float b) { return _mm256_max_ps(a, _mm256_set1_ps(b)); }
#else
SW_INLINE floats lesser(floats a, float b) { return pick(a < b, a, (floats){} + b); }
SW_INLINE floats greater(floats a, float b) { return pick(a > b, a, (floats){} + b); }
#endif

// Adding a large number leaves the whole part of x in the low bits, ready to shift into an exponent.
SW_INLINE floats exp2_where(mask which, floats x) {
    typedef uint32_t words [[gnu::vector_size(sizeof(ints))]];
    constexpr float shifter = 0x1.8p23f;
    const floats shifted = x + shifter, rest = x - (shifted - shifter);
    const floats power = 0.99992807f + rest * (0.69326099f + rest * (0.24261112f + rest * 0.05517167f));
    return (floats)((ints)((words)power + ((words)shifted << 23)) & which);
}

#if defined(__AVX2__)

SW_INLINE unsigned bits_of_mask(mask which) { return (unsigned)_mm256_movemask_ps((__m256)which); }

SW_INLINE ints gather_lanes(unsigned bits, ints values) {
    // For four bits, the numbers of those that are set, a byte each.
    static const uint32_t set[16] = {0,    0,      0x01,   0x0100,   0x02,   0x0200,   0x0201,   0x020100,
                                     0x03, 0x0300, 0x0301, 0x030100, 0x0302, 0x030200, 0x030201, 0x03020100};
    const uint64_t order = set[bits & 15] | (uint64_t)(set[bits >> 4 & 15] + 0x04040404)
                                                << 8 * __builtin_popcount(bits & 15);
    return (ints)_mm256_permutevar8x32_epi32((__m256i)values,
                                             _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)order)));
}

#else

SW_INLINE unsigned bits_of_mask(mask which) {
    which &= (ints){1, 2, 4, 8};
    which |= __builtin_shufflevector(which, which, 2, 3, 0, 1);
    return (unsigned)(which[0] | which[1]);
}

SW_INLINE ints gather_lanes(unsigned bits, ints values) {
    int32_t chosen[lanes] = {};
    SW_UNROLL
    for (unsigned i = 0, count = 0; i < lanes; count += bits >> i++ & 1) chosen[count] = values[i];
    return load_ints(chosen);
}

#endif
#endif

constexpr unsigned all_lanes = (1u << lanes) - 1;

// Writes the lanes that `bits` names one after another, and junk up to a whole vector. Returns their number.
SW_INLINE int append_lanes(uint32_t *to, unsigned bits, ints values) {
    store_ints(to, gather_lanes(bits, values));
    return __builtin_popcount(bits);
}

SW_INLINE int append_short_lanes(uint16_t *to, unsigned bits, ints values) {
    typedef uint16_t shorts [[gnu::vector_size(lanes * sizeof(uint16_t))]];
    const shorts narrowed = __builtin_convertvector(gather_lanes(bits, values), shorts);
    memcpy(to, &narrowed, sizeof narrowed);
    return __builtin_popcount(bits);
}
