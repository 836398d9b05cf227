#include "scenes/splats.h"

#include "core/error.h"
#include "core/maths.h"

sw_splats *sw_splats_create(size_t count, int sh_degree, sw_error *error) {
    if (sh_degree < 0 || sh_degree > 3) {
        sw_error_set(error, SW_BAD_ARGUMENT, "sh_degree is %d; it must be 0 to 3.", sh_degree);
        return nullptr;
    }
    SW_AUTO(sw_splats) *splats = SW_NEW(sw_splats, 1, error);
    if (!splats) return nullptr;
    *splats = (sw_splats){.count = count, .sh_degree = sh_degree, .sh_frame = SW_NO_ROTATION};
    splats->splat = SW_NEW(sw_splat, count, error);
    if (!splats->splat) return nullptr;
    if (sh_degree == 0) return SW_TAKE(splats);
    splats->sh = sw_allocate(count, sizeof *splats->sh * 3 * sw_sh_terms(sh_degree), error);
    return splats->sh ? SW_TAKE(splats) : nullptr;
}

void sw_splats_destroy(sw_splats *splats) {
    if (!splats) return;
    free(splats->splat);
    free(splats->sh);
    free(splats);
}
