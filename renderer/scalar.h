// Arithmetic that compiles as C, as C that GCC vectorises, and as CUDA.
//
// The renderer's shared maths is built on these. It has no branch that depends on a splat, so that one
// source serves the reference, the CPU's vector loops and the GPU's threads.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define SW_INLINE static __host__ __device__ __forceinline__
#define SW_UNROLL _Pragma("unroll")
#else
#define SW_INLINE [[gnu::always_inline, maybe_unused]] static inline
#define SW_UNROLL _Pragma("GCC unroll 64")
#endif

SW_INLINE uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SW_INLINE float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Where `value` is NaN, these give the bound.
#ifdef __CUDA_ARCH__
SW_INLINE float at_most(float value, float bound) { return fminf(value, bound); }
SW_INLINE float at_least(float value, float bound) { return fmaxf(value, bound); }
#else
SW_INLINE float at_most(float value, float bound) { return value < bound ? value : bound; }
SW_INLINE float at_least(float value, float bound) { return value > bound ? value : bound; }
#endif
SW_INLINE float within(float value, float low, float high) { return at_most(at_least(value, low), high); }

// a * b + c, rounded alike wherever it stands, which the compiler's own contraction does not promise.
SW_INLINE float multiply_add(float a, float b, float c) {
#if defined(__FP_FAST_FMAF) || defined(__CUDA_ARCH__)
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

SW_INLINE float dot3(const float *a, const float *b) {
    return multiply_add(a[0], b[0], multiply_add(a[1], b[1], a[2] * b[2]));
}

// To 2e-4, for positive values.
SW_INLINE float quick_log2(float value) {
#ifdef __CUDA_ARCH__
    return __log2f(value);
#else
    const float t = float_of((bits_of(value) & 0x007fffff) | 0x3f800000) - 1;
    const float exponent = (float)((int32_t)(bits_of(value) >> 23) - 127);
    return exponent + t * (1.43872573f + t * (-0.67778393f + t * (0.32118886f + t * -0.08213066f)));
#endif
}

// atan2(y, x) for y >= 0, to 2e-7 (Abramowitz and Stegun, 4.4.49).
SW_INLINE float quick_angle(float y, float x) {
    const float t = at_most(y, fabsf(x)) / at_least(at_least(y, fabsf(x)), 1e-30f), s = t * t;
    const float high = -0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f));
    const float low =
        -0.3333314528f + s * (0.1999355085f + s * (-0.1420889944f + s * (0.1065626393f + s * high)));
    const float shallow = t + t * s * low, acute = y > fabsf(x) ? 1.57079633f - shallow : shallow;
    return x < 0 ? 3.14159265f - acute : acute;
}
