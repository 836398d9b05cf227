#pragma once

#include <cstdio>
#include <cstdlib>

namespace emulator {

inline void require(bool rule_holds, const char *breach) {
    if (rule_holds) return;
    fprintf(stderr, "CUDA emulator: %s.\n", breach);
    abort();
}

} // namespace emulator
