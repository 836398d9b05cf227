// The small pictures of what the pilot was shown, made as the corpus or the benchmark made them.
#pragma once

#include "viewer/picture.h"

typedef enum sw_inset : int { SW_INSET_RGB, SW_INSET_DEPTH, SW_INSET_GOAL, SW_INSETS } sw_inset;

// All zero is none.
typedef struct sw_insets {
    int camera; // of the rig
    sw_canvas canvas[SW_INSETS];
    char title[SW_INSETS][64]; // empty for one that is not shown
    bool is_drawn, is_behind;  // at all, and for an earlier row than was last asked for
    size_t row, subgoal;       // that they are of
    double rested_at;          // s: a costly camera is not drawn in every frame
} sw_insets;

[[nodiscard]] bool sw_insets_update(sw_insets *insets, sw_stage *stage, const sw_take *take, size_t row,
                                    bool is_hurried, sw_error *error);
void sw_insets_end(sw_insets *insets);
