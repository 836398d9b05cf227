// The panels without a window or OpenGL.
#pragma once

#include "viewer/ui.h"

// Paints the last frame over `target`.
void sw_paint_frame(sw_image *target);
