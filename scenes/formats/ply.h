// What plain and compressed splat PLY files share.
#pragma once

#include "scenes/formats/decoding.h"
#include "scenes/formats/ply_table.h"

typedef struct sw_ply_harmonics {
    int degree;
    int column[SW_MAX_SH_VALUES]; // in the order of sw_splats
} sw_ply_harmonics;

// False unless the element's f_rest columns make a whole degree. Degree 4 is read without its last band.
[[nodiscard]] bool sw_ply_find_harmonics(const sw_ply_element *element, sw_ply_harmonics *harmonics);

// Fills in what the header says of antialiasing and of up.
void sw_ply_apply_comments(const sw_ply *ply, sw_splats *splats);
