// What the splats put in each voxel, in more detail than solid or free.
#pragma once

#include "splatwing/sdf.h"

typedef enum sw_matter : uint8_t {
    SW_NOTHING,
    SW_SOLID,
    SW_TRACE, // enough to be seen from close by, but too little to hit
} sw_matter;

// An sw_matter for each voxel, to be released with free().
[[nodiscard]] uint8_t *sw_matter_from_splats(const sw_grid *grid, const sw_splats *splats,
                                             const sw_work *work, sw_error *error);
