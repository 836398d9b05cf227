// Writes flights, and the frames that are drawn for them, into shard files.
#pragma once

#include "datagen/frame_stream.h"
#include "datagen/shard.h"

// Shards whose flights are flown and whose pictures are still to be drawn.
typedef struct sw_wave {
    const sw_shard *shards;
    size_t shard_count;
    sw_flight *const *flights; // of all the shards, in order
} sw_wave;

// Adds what it wrote to `result`. A shard that another process has finished meanwhile is left as it is.
// `renderer` is nullptr for a corpus without pictures.
[[nodiscard]] bool sw_wave_write(const sw_wave *wave, const sw_shelf *shelf,
                                 const sw_corpus_settings *settings, sw_renderer *renderer,
                                 const sw_work *work, sw_generate_result *result, sw_error *error);
