// A corpus: the expert's flights and their pictures, in a folder of HDF5 shards. See docs/corpus.md.
#pragma once

#include "splatwing/inputs.h"
#include "splatwing/renderer.h"
#include "splatwing/sim.h"

constexpr int SW_CORPUS_VERSION = 1;
constexpr int SW_MAX_TRAJECTORIES = 100'000'000; // for each scene
constexpr int SW_MAX_SHARD_SIZE = 1024;          // trajectories

typedef enum sw_images : int { SW_IMAGES_LOSSLESS, SW_IMAGES_JPEG, SW_IMAGES_NONE } sw_images;

// All that decides a corpus's data, besides its scenes. A folder holds one set of settings.
typedef struct sw_corpus_settings {
    sw_task_def task;
    sw_rig rig;
    sw_images images;
    int jpeg_quality; // 1..100
    bool depth;
    // Only `filter`, `supersample` and `full_detail` are stored. The rest may change from run to run.
    sw_renderer_def renderer;
    int shard_size; // the most trajectories in a file
} sw_corpus_settings;

sw_corpus_settings sw_corpus_settings_default(void);

// ---- Writing

typedef struct sw_generate_def {
    const char *folder;
    const char *const *sources; // (source_count) as sw_scene_open takes them
    size_t source_count;
    sw_import_def import;
    const char *cache_folder;      // as sw_scene_open takes it
    const sw_scene *const *scenes; // (source_count) already open, which `sources` then only names; or nullptr
    sw_corpus_settings settings;
    size_t trajectories; // for each scene
    int part, parts;     // this run's share of the shards, from 0; `parts` 0 means 1
} sw_generate_def;

typedef struct sw_generate_result {
    size_t trajectories, frames, shards; // written by this run
    size_t kept;                         // trajectories that were there already
    size_t rejected;                     // flights that failed and were drawn again
    double seconds;                      // flying, rendering and writing, without the set-up of scenes
    sw_device device;                    // SW_DEVICE_AUTO if nothing was rendered
    char hardware[128];
} sw_generate_result;

// Writes the shards that the folder lacks, and never changes one that it has. So the same call resumes,
// and a call for more trajectories or scenes extends. Other settings than the folder's are refused.
[[nodiscard]] bool sw_corpus_generate(const sw_generate_def *def, const sw_work *work,
                                      sw_generate_result *result, sw_error *error);

// ---- Reading

typedef struct sw_shard {
    size_t first, count; // trajectory numbers; `first` is in the file's name
    size_t frames, bytes;
} sw_shard;

typedef struct sw_corpus_scene {
    char *name;           // its folder in the corpus
    char *source;         // where the scene was when it was first used...
    sw_import_def import; // ...and how it was opened
    uint64_t hash;
    sw_shard *shards; // (shard_count) in order. An unfinished corpus has gaps between them.
    size_t shard_count;
    size_t trajectories, frames, bytes;
} sw_corpus_scene;

// What a folder held when it was opened. It keeps no file open. One thread at a time may read corpora.
typedef struct sw_corpus {
    char *folder;
    sw_corpus_settings settings;
    sw_corpus_scene *scenes; // (scene_count)
    size_t scene_count;
} sw_corpus;

bool sw_is_corpus(const char *folder);
[[nodiscard]] sw_corpus *sw_corpus_open(const char *folder, sw_error *error);
void sw_corpus_destroy(sw_corpus *corpus);

// To be released with sw_flight_destroy.
[[nodiscard]] sw_flight *sw_corpus_read_flight(const sw_corpus *corpus, size_t scene, size_t trajectory,
                                               sw_error *error);

// A run of one camera's pictures in one trajectory.
typedef struct sw_clip {
    size_t scene, trajectory;
    int camera;
    size_t first, count; // frames
} sw_clip;

// Fills `rgb` (count, height, width, 3), decoding JPEG where the corpus has it.
[[nodiscard]] bool sw_corpus_read_rgb(const sw_corpus *corpus, sw_clip clip, uint8_t *rgb, sw_error *error);

// Fills `depth_mm` (count, height, width).
[[nodiscard]] bool sw_corpus_read_depth(const sw_corpus *corpus, sw_clip clip, uint16_t *depth_mm,
                                        sw_error *error);
