// How much disk and time a run will take.
#pragma once

#include "datagen/run.h"

// `first` is the first turn with shards missing, and took `set_up_seconds` to begin. A long run opens a few
// of its later scenes too.
[[nodiscard]] bool sw_forecast_run(const sw_turn *first, double set_up_seconds, const sw_work *work,
                                   sw_forecast *forecast, sw_error *error);

// Such as "6.4 TB".
typedef struct sw_size_text {
    char text[24];
} sw_size_text;

sw_size_text sw_size_in_words(size_t bytes);
