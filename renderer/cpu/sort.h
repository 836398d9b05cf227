// A stable radix sort of values by the key in their upper half.
#pragma once

#include "renderer/scalar.h"

constexpr int max_digit_bits = 11;

// Every key is below `least` + 2^`bits`. Returns whichever of `values` and `spare` holds the result.
static uint64_t *sort_by_key(uint64_t *values, uint64_t *spare, size_t count, uint32_t least, int bits) {
    const int passes = (bits + max_digit_bits - 1) / max_digit_bits;
    for (int pass = 0; pass < passes; pass++) {
        const int digit_bits = (bits + passes - 1) / passes, shift = pass * digit_bits;
        const uint32_t digits = 1u << digit_bits;
        uint32_t next[1 << max_digit_bits];
        memset(next, 0, digits * sizeof *next);
        for (size_t i = 0; i < count; i++)
            next[((uint32_t)(values[i] >> 32) - least) >> shift & (digits - 1)]++;
        for (uint32_t digit = 0, start = 0; digit < digits; digit++) {
            const uint32_t size = next[digit];
            next[digit] = start;
            start += size;
        }
        for (size_t i = 0; i < count; i++)
            spare[next[((uint32_t)(values[i] >> 32) - least) >> shift & (digits - 1)]++] = values[i];
        uint64_t *sorted = spare;
        spare = values, values = sorted;
    }
    return values;
}
