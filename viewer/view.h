// The viewer, as the command `view` calls it. See docs/viewer.md.
#pragma once

#include "splatwing/benchmark.h"
#include "splatwing/corpus.h"

typedef enum sw_follow : int { SW_FOLLOW_ORBIT, SW_FOLLOW_CHASE, SW_FOLLOW_TOP, SW_FOLLOW_ONBOARD } sw_follow;
typedef enum sw_shows : int { SW_SHOWS_COLOUR, SW_SHOWS_DEPTH, SW_SHOWS_SOLID } sw_shows;

// Indexed by those, and ended by nullptr.
extern const char *const sw_follow_names[], *const sw_shows_names[];

constexpr int SW_ANY = -1;

// Which of a corpus's or a run's flights are listed. Each may be SW_ANY.
typedef struct sw_sieve {
    int outcome, mode, scene;
} sw_sieve;

// A float that is NaN, and a string that is nullptr, is not given.
typedef struct sw_view_def {
    const char *path;       // a scene, a corpus, or a benchmark's folder
    sw_scene_places places; // of a corpus's scenes; its cache folder serves for any scene
    sw_import_def import;
    sw_eval_settings
        settings;            // of new flights in a scene. A corpus takes only the renderer's device from it.
    sw_contender *contender; // flies in place of the expert; or nullptr

    const char *scene_name;
    int outcome, mode, trajectory; // each may be SW_ANY
    sw_vec3 route[2];              // m, a start and a goal
    float time;                    // s

    sw_follow follow;
    sw_vec3 eye[2]; // m: where the orbiting camera stands, and what it looks at
    sw_shows shows;
    float slice, cut; // m, world z
    bool is_uncut, shows_flyable, is_bare;

    int size[2];                    // px
    const char *screenshot, *video; // with neither, it opens a window
} sw_view_def;

// Whether `path` holds recorded flights, rather than a scene.
bool sw_is_archive(const char *path);

// Returns a report in Jansson's form, once the files are written or the window is closed.
[[nodiscard]] struct json_t *sw_view_run(const sw_view_def *def, const sw_work *work, sw_error *error);

// So that asking for a window fails at once where there can be none.
[[nodiscard]] bool sw_view_check_display(sw_error *error);
