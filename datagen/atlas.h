// Where each flight's arrays lie in its shard. HDF5 takes longer to find one than JPEG takes to decode a
// frame, so it is asked once for each flight, and the answer is kept where forked processes share it.
#pragma once

#include "datagen/fields.h"

typedef struct sw_atlas sw_atlas;

[[nodiscard]] sw_atlas *sw_atlas_create(const sw_corpus *corpus, sw_error *error);
void sw_atlas_destroy(sw_atlas *atlas);

// One flight's shard, open for plain reads. All zero is none.
typedef struct sw_bookmark {
    const sw_corpus *corpus;
    size_t scene, trajectory, frames;
    struct sw_atlas_page *page;
    char *path;
    int descriptor;
} sw_bookmark;

// Moves to the row's flight, unless it is there. Refuses a row that the corpus lacks.
[[nodiscard]] bool sw_bookmark_move(sw_bookmark *mark, const sw_corpus *corpus, sw_corpus_row row,
                                    sw_error *error);
void sw_bookmark_end(sw_bookmark *mark);

// Reads rows of one of the flight's datasets. `camera` is 0 for the flight's own.
[[nodiscard]] bool sw_bookmark_read(const sw_bookmark *mark, sw_field_id field, int camera, size_t first,
                                    size_t count, void *values, sw_error *error);

[[nodiscard]] bool sw_bookmark_episode(const sw_bookmark *mark, sw_episode *episode, sw_error *error);
