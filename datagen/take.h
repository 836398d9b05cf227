// A run of one flight's frames, on its way from the renderer to a shard.
#pragma once

#include "datagen/batch.h"
#include "splatwing/corpus.h"

typedef struct sw_jpeg {
    uint8_t *bytes;
    size_t size;
} sw_jpeg;

typedef struct sw_take {
    const sw_corpus_settings *settings;
    const sw_flight *flight;
    sw_batch batch; // `first` and `count` are rows of the flight
    sw_jpeg *jpeg;  // (batch.capacity, cameras), for a corpus of JPEG pictures
} sw_take;

static inline bool sw_needs_renderer(const sw_corpus_settings *settings) {
    return settings->images != SW_IMAGES_NONE || settings->depth;
}

// Makes room as sw_batch_reserve does. An all-zero take, or one that failed here, may be released too.
[[nodiscard]] bool sw_take_reserve(sw_take *take, const sw_corpus_settings *settings, size_t rows,
                                   const sw_renderer_def *renderer, sw_error *error);
void sw_take_release(sw_take *take);

// Draws up to `most` rows from `first` on. `renderer` is nullptr for a corpus that needs none.
[[nodiscard]] bool sw_take_draw(sw_take *take, sw_renderer *renderer, const sw_flight *flight, size_t first,
                                size_t most, sw_error *error);

// Turns the drawn pictures into what is stored.
[[nodiscard]] bool sw_take_develop(sw_take *take, int threads, sw_error *error);

// What its pictures will take in a shard, once developed.
size_t sw_take_bytes(const sw_take *take);
