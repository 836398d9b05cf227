// Progress and time left on stderr, and stopping on Ctrl-C.
#pragma once

#include "splatwing/base.h"

// From here on, Ctrl-C or SIGTERM cancels the work at its next report, and a second one ends the program.
sw_work sw_progress_begin(int threads, bool quiet);

// Clears the terminal's progress line.
void sw_progress_end(void);
