#include "scenes/splats.h"

#include "core/error.h"
#include "core/maths.h"

#include <sys/mman.h>

// Zeroed. Faults on small pages would take a third of the time of reading a file.
static void *allocate_rows(size_t count, size_t size, sw_error *error) {
    constexpr size_t HUGE_PAGE = 2 << 20;
    uint8_t *rows = sw_allocate(count, size, error);
    const size_t skipped = -(uintptr_t)rows % HUGE_PAGE;
    if (rows && count * size >= skipped + HUGE_PAGE)
        madvise(rows + skipped, (count * size - skipped) / HUGE_PAGE * HUGE_PAGE,
                MADV_HUGEPAGE); // only a hint
    return rows;
}

sw_splats *sw_splats_create(size_t count, int sh_degree, sw_error *error) {
    if (sh_degree < 0 || sh_degree > 3) {
        sw_error_set(error, SW_BAD_ARGUMENT, "sh_degree is %d; it must be 0 to 3.", sh_degree);
        return nullptr;
    }
    SW_AUTO(sw_splats) *splats = SW_NEW(sw_splats, 1, error);
    if (!splats) return nullptr;
    *splats = (sw_splats){.count = count, .sh_degree = sh_degree, .sh_frame = SW_NO_ROTATION};
    splats->splat = allocate_rows(count, sizeof *splats->splat, error);
    if (!splats->splat) return nullptr;
    if (sh_degree == 0) return SW_TAKE(splats);
    splats->sh = allocate_rows(count, sizeof *splats->sh * 3 * sw_sh_terms(sh_degree), error);
    return splats->sh ? SW_TAKE(splats) : nullptr;
}

void sw_splats_destroy(sw_splats *splats) {
    if (!splats) return;
    free(splats->splat);
    free(splats->sh);
    free(splats);
}
