// A corpus: the expert's flights and their pictures, in a folder of HDF5 shards. See docs/corpus.md.
#pragma once

#include "splatwing/inputs.h"
#include "splatwing/perturb.h"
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
    sw_perturbation perturbation; // of the colour pictures
    // Only `filter`, `supersample` and `full_detail` are stored. The rest may change from run to run.
    sw_renderer_def renderer;
    int shard_size; // the most trajectories in a file
} sw_corpus_settings;

sw_corpus_settings sw_corpus_settings_default(void);

// ---- Reading

typedef struct sw_shard {
    size_t first, count; // trajectory numbers; `first` is in the file's name
    size_t frames, bytes;
} sw_shard;

typedef struct sw_flight_summary {
    float frames;
    float route_length;          // m, as flown
    float mean_speed, top_speed; // m/s
    float least_clearance;       // m between the hull and the scene
} sw_flight_summary;

typedef struct sw_corpus_scene {
    char *name;           // its folder in the corpus
    char *source;         // its file's name without the folders above it, or "builtin:NAME"
    sw_import_def import; // how it was opened; the paths are without their folders too
    uint64_t hash;
    int worlds_version; // 0 for a capture
    sw_shard *shards;   // (shard_count) in order. An unfinished corpus has gaps between them.
    size_t shard_count;
    size_t trajectories, frames, bytes;
    sw_flight_summary *summaries; // (trajectories) in the shards' order
} sw_corpus_scene;

// What a folder held when it was opened. It keeps no file open. Any number of threads may read it, and so may
// forked processes.
typedef struct sw_corpus {
    char *folder;
    sw_corpus_settings settings;
    sw_corpus_scene *scenes; // (scene_count)
    size_t scene_count;
    struct sw_atlas *atlas; // the library's own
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

typedef struct sw_corpus_row {
    size_t scene, trajectory, frame;
} sw_corpus_row;

// Arrays with a row for each sw_corpus_row. Any may be nullptr.
typedef struct sw_columns {
    sw_pose *pose;
    sw_state *state;
    sw_action *action;
    int camera;
    uint8_t *rgb;       // (rows, height, width, 3)
    uint16_t *depth_mm; // (rows, height, width)
} sw_columns;

// Reads any rows in any order, as training does.
[[nodiscard]] bool sw_corpus_read_rows(const sw_corpus *corpus, const sw_corpus_row *rows, size_t count,
                                       const sw_columns *columns, sw_error *error);

// ---- A corpus's scenes

// A corpus stores no paths. Its built-in worlds are made again, and its other scenes are looked for here.
typedef struct sw_scene_places {
    const char *const *sources; // (source_count) captures and prepared scenes, in any order
    size_t source_count;
    const char *mesh, *capture_poses; // where these are, unless beside their capture; else nullptr or empty
    const char *cache_folder;         // searched last; or nullptr
} sw_scene_places;

// It remembers what each source has turned out to be. The corpus and the strings must outlive it.
typedef struct sw_scene_finder sw_scene_finder;

[[nodiscard]] sw_scene_finder *sw_scene_finder_create(const sw_corpus *corpus, const sw_scene_places *places,
                                                      sw_error *error);
void sw_scene_finder_destroy(sw_scene_finder *finder);

// Opens the scene that has the hash of the corpus's scene number `scene`. Fails with SW_BAD_ARGUMENT if it is
// nowhere, and with SW_BAD_INPUT if the source of its name has changed.
[[nodiscard]] sw_scene *sw_scene_find(sw_scene_finder *finder, size_t scene, const sw_work *work,
                                      sw_error *error);

// ---- Drawing on demand

// A renderer of one of the corpus's scenes. The corpus's stored settings take precedence over `def`'s.
[[nodiscard]] sw_renderer *sw_corpus_renderer(const sw_corpus *corpus, const sw_scene *scene,
                                              const sw_renderer_def *def, sw_error *error);

// Moves the cameras for one picture. Both are in the body frame.
typedef struct sw_nudge {
    sw_vec3 shift; // m
    sw_vec3 turn;  // rad, a rotation vector
} sw_nudge;

typedef struct sw_redraw_def {
    sw_renderer *renderer; // from sw_corpus_renderer, of the rows' scene
    sw_camera camera;
    int camera_number;      // in the corpus's rig, which chooses the perturbations' draws
    const sw_nudge *nudges; // (rows), or nullptr
    int threads;            // for the perturbations; 0: one for each core
} sw_redraw_def;

// Draws rows of one scene. With the corpus's own camera, they are the pictures of a lossless corpus. If it
// has perturbations, `frames` must be in the host's memory.
[[nodiscard]] bool sw_corpus_draw_rows(const sw_corpus *corpus, const sw_corpus_row *rows, size_t count,
                                       const sw_redraw_def *def, const sw_frames *frames, sw_error *error);

// ---- Writing

// What a run has yet to write, judged by a sample of its scenes. The disk's own speed is not counted.
typedef struct sw_forecast {
    size_t trajectories, frames, bytes;
    size_t free_bytes; // on the corpus's disk
    double seconds;
} sw_forecast;

constexpr int SW_MAX_RENDERERS = 64;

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

    // If set, its scenes, task and flights are drawn anew in `settings`. `sources`, `import` and
    // `cache_folder` then serve as its sw_scene_places, and 0 `trajectories` means all.
    const sw_corpus *flown;

    // How many draw at once, each on a GPU of its own from `settings.renderer.gpu` on, or sharing the CPU's
    // threads. 0: one for each such GPU, or one on the CPU.
    int renderers;

    void (*on_forecast)(void *user, const sw_forecast *forecast); // given the sw_work's user; or nullptr
    bool dry_run;                                                 // stop after the forecast; write nothing
    bool force;                                                   // begin even if it will not fit
} sw_generate_def;

typedef struct sw_generate_result {
    size_t trajectories, frames, shards, bytes; // written by this run
    size_t kept;                                // trajectories that were there already
    size_t rejected;                            // flights that failed and were drawn again
    double seconds;                             // from the forecast to the end
    sw_forecast forecast;
    sw_device device; // SW_DEVICE_AUTO if nothing was rendered
    char hardware[128];
    int renderers;
} sw_generate_result;

// Writes the shards that the folder lacks, and never changes one that it has. So the same call resumes,
// and a call for more trajectories or scenes extends. Other settings than the folder's are refused, and so is
// a run that will not fit on the disk. Its stages overlap, and each may use all of `work`'s threads. With one
// thread they take turns.
[[nodiscard]] bool sw_corpus_generate(const sw_generate_def *def, const sw_work *work,
                                      sw_generate_result *result, sw_error *error);

// Flights of the caller's own, such as a policy's. Each needs one row at least, and its path may be empty.
typedef struct sw_given_flights {
    const char *folder;
    const char *source; // names the scene, as in sw_generate_def
    const sw_scene *scene;
    const sw_corpus_settings *settings; // without pictures or depth
    size_t first;                       // the first flight's number
    sw_flight *const *flights;          // (count)
    size_t count;                       // 1..SW_MAX_SHARD_SIZE
    // All the scenes that will be added, `source` among them, so that namesakes are told apart; or nullptr.
    const char *const *sources;
    size_t source_count;
} sw_given_flights;

// Writes them as one shard, unless the corpus has that shard. Refuses numbers that another shard holds.
[[nodiscard]] bool sw_corpus_add_flights(const sw_given_flights *given, sw_error *error);

// ---- Verifying

typedef struct sw_verify_def {
    const char *folder;
    sw_scene_places places;
    bool files_only;          // leaves the scenes unopened
    size_t replays;           // flights of each scene to fly again from their actions, evenly spread
    size_t redraws;           // frames of each scene to draw again, likewise
    sw_renderer_def renderer; // for those; the corpus's own settings take precedence
    void (*on_fault)(void *user, const char *sentence);
    void *user;
} sw_verify_def;

typedef struct sw_verify_result {
    size_t faults;
    size_t shards, trajectories, frames, bytes; // that are sound
    size_t scenes_checked, scenes_not_found;
    size_t replayed, redrawn;
} sw_verify_result;

// Checks every byte of the corpus, and that nothing is missing. False only if it could not be checked.
[[nodiscard]] bool sw_corpus_verify(const sw_verify_def *def, const sw_work *work, sw_verify_result *result,
                                    sw_error *error);
