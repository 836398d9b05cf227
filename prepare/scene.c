// From splats to a scene, stage by stage.
#include "prepare/scene.h"

#include "core/error.h"
#include "core/work.h"
#include "prepare/space.h"
#include "scenes/splats.h"
#include "sdf/field.h"

#include <string.h>
#include <xxhash.h>

constexpr size_t MAX_VOXELS = 1'000'000'000;

// Solids outside the grid do not count in its distances, so it reaches this far past the flyable space.
constexpr float GRID_MARGIN = 1.5f; // m

// The ground's grid reaches this far past the survey's box, for the size of its cells and what they missed.
constexpr float SURVEY_MARGIN = 2; // m

// A capture that is both lower and shorter than this is not in metres.
constexpr float MINIATURE_HEIGHT = 1; // m
constexpr float MINIATURE_LENGTH = 4; // m

// Less than this is a gap, not a place to fly.
constexpr float LEAST_AREA = 1; // m^2

// Limits of the search for ground.
constexpr float LEAST_GROUND = 2; // m^2
constexpr float AMPLE_GROUND = 8; // m^2

constexpr float MOST_SPARSE_VOLUME = 50'000; // m^3
constexpr float ONE_SPLAT_DENSITY = 2; // for each m^2: one splat in a patch meets it, so less changes nothing

typedef struct preparation {
    sw_scene *scene;
    const char *name; // of the capture, for messages
    const sw_work *work;
    sw_vec3 bulk; // m, the size of all but the outermost splats
    sw_ground ground;
} preparation;

static int compare_floats(const void *a, const void *b) {
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

// The length along one axis of all but the outermost 1% at each end, from a sample.
static float bulk_length(const sw_splats *splats, sw_vec3 axis) {
    float sample[4096];
    const size_t count = splats->count - splats->backdrop_count, taken = sw_min_size(count, SW_COUNT(sample));
    if (taken == 0) return 0;
    for (size_t i = 0; i < taken; i++) sample[i] = sw_dot(splats->splat[i * count / taken].centre, axis);
    qsort(sample, taken, sizeof *sample, compare_floats);
    return sample[taken - 1 - taken / 100] - sample[taken / 100];
}

static bool refuse_no_room(const preparation *job, const char *cause, sw_error *error) {
    const sw_scene *scene = job->scene;
    return sw_fail(
        error, SW_BAD_INPUT,
        "%s has no room to fly: with --up %s and --scale %g it is %.1f x %.1f m and %.1f m high, and "
        "%s; try another --up, or a --scale that gives its true size in metres%s.",
        job->name, sw_up_name(scene->import.up), scene->import.scale, job->bulk.x, job->bulk.y, job->bulk.z,
        cause, scene->import.voxel > SW_GROUND_VOXEL ? ", or a smaller --voxel" : "");
}

// Else the drone would be sent over the roof of a doll's house.
static bool check_size(preparation *job, sw_error *error) {
    const sw_splats *splats = job->scene->splats;
    job->bulk = (sw_vec3){bulk_length(splats, (sw_vec3){1, 0, 0}), bulk_length(splats, (sw_vec3){0, 1, 0}),
                          bulk_length(splats, (sw_vec3){0, 0, 1})};
    return job->bulk.z >= MINIATURE_HEIGHT || sw_max(job->bulk.x, job->bulk.y) >= MINIATURE_LENGTH ||
           refuse_no_room(job, "that is a miniature", error);
}

// The grid around a box of ground with `above` m over it. Voxel centres lie on multiples of the voxel.
static bool fit_grid(const preparation *job, sw_box box, float above, float margin, float voxel,
                     sw_grid *grid, sw_error *error) {
    const double low[3] = {box.min.x, box.min.y, box.min.z},
                 high[3] = {box.max.x, box.max.y, box.max.z + above};
    double first[3], size[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = floor((low[axis] - margin) / voxel + 0.5);
        size[axis] = floor((high[axis] + margin) / voxel + 0.5) - first[axis] + 1;
    }
    if (size[0] * size[1] * size[2] > MAX_VOXELS || fmax(fmax(size[0], size[1]), size[2]) > SW_MAX_GRID_SIDE)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s is too large: the %.0f x %.0f x %.0f m around its ground need more than %zu million "
            "voxels of %g m, or %d along a side; check --up and --scale, or %s.",
            job->name, size[0] * voxel, size[1] * voxel, size[2] * voxel, MAX_VOXELS / 1'000'000, voxel,
            SW_MAX_GRID_SIDE, voxel < SW_GROUND_VOXEL ? "give a larger --voxel" : "crop the capture");
    *grid = (sw_grid){{first[0] * voxel, first[1] * voxel, first[2] * voxel},
                      voxel,
                      {(int)size[0], (int)size[1], (int)size[2]}};
    return true;
}

static bool look_for_ground(preparation *job, const sw_survey *survey, sw_error *error) {
    const sw_splats *splats = job->scene->splats;
    sw_grid grid;
    if (!fit_grid(job, survey->box, 0, SURVEY_MARGIN, SW_GROUND_VOXEL, &grid, error)) return false;
    SW_AUTO_FREE uint8_t *solid = sw_solid_from_splats(&grid, splats, job->work, error);
    sw_ground_release(&job->ground);
    return solid && sw_ground_find(splats, &grid, solid, survey->density, &job->ground, error);
}

// Where one object holds most of the splats, the floor around it is sparse by comparison. So as long as the
// ground is no larger than a table, sparser surfaces are let in, short of the distant blur.
static bool find_ground(preparation *job, sw_error *error) {
    static const float strictness[] = {1, 1.f / 4, 1.f / 16};
    for (size_t attempt = 0; attempt < SW_COUNT(strictness) && job->ground.area < AMPLE_GROUND; attempt++) {
        sw_survey survey;
        if (!sw_report(job->work, "Finding the ground", 0, 0, error) ||
            !sw_survey_splats(job->scene->splats, strictness[attempt], &survey, error))
            return false;
        if (!survey.found) return refuse_no_room(job, "nothing in it is opaque", error);
        const sw_vec3 size = sw_sub(survey.box.max, survey.box.min);
        if (attempt > 0 && size.x * size.y * size.z > MOST_SPARSE_VOLUME) break;
        if (!look_for_ground(job, &survey, error)) return false;
        if (survey.density < ONE_SPLAT_DENSITY) break;
    }
    return job->ground.area >= LEAST_GROUND ||
           refuse_no_room(job, "it has no stretch of level ground with 1 m free above", error);
}

static bool measure_distances(const preparation *job, sw_error *error) {
    sw_scene *scene = job->scene;
    sw_grid grid;
    if (!fit_grid(job, job->ground.box, SW_FLYABLE_HEIGHT, GRID_MARGIN, scene->import.voxel, &grid, error))
        return false;
    SW_AUTO_FREE uint8_t *solid = sw_solid_from_splats(&grid, scene->splats, job->work, error);
    if (solid) scene->sdf = sw_sdf_create(&grid, solid, job->work, error);
    return scene->sdf;
}

static bool find_flyable_space(const preparation *job, sw_error *error) {
    if (!sw_report(job->work, "Finding the flyable space", 0, 0, error) ||
        !sw_flyable_find(job->scene, &job->ground, error))
        return false;
    sw_scene_measure(job->scene);
    return job->scene->navigable_area >= LEAST_AREA ||
           refuse_no_room(job, "less than a square metre over its ground is clear", error);
}

sw_scene *sw_scene_build(sw_splats *splats, const sw_import_def *import, const char *name,
                         const sw_work *work, sw_error *error) {
    SW_AUTO(sw_splats) *owned = splats;
    if (import->up == SW_UP_UNSTATED) {
        sw_error_set(
            error, SW_BAD_ARGUMENT,
            "%s does not say which way is up; name its axis that points at the sky with --up (most often "
            "-y, +y or +z).",
            name);
        return nullptr;
    }
    SW_AUTO(sw_scene) *scene = SW_NEW(sw_scene, 1, error);
    if (!scene) return nullptr;
    *scene = (sw_scene){.import = *import, .splats = SW_TAKE(owned)};
    preparation job = {scene, name, work};
    const bool prepared = sw_splats_place(splats, import, name, error) && check_size(&job, error) &&
                          find_ground(&job, error) && measure_distances(&job, error) &&
                          find_flyable_space(&job, error);
    sw_ground_release(&job.ground);
    if (!prepared) return nullptr;
    scene->hash = sw_scene_hash(scene);
    return SW_TAKE(scene);
}

static size_t sh_bytes(const sw_splats *splats) {
    return splats->count * 3 * sw_sh_terms(splats->sh_degree) * sizeof *splats->sh;
}

sw_scene *sw_scene_prepare(const sw_splats *splats, const sw_import_def *import, const sw_work *work,
                           sw_error *error) {
    sw_import_def resolved;
    if (!sw_import_resolve(import, &resolved, error)) return nullptr;
    if (splats->backdrop_count > splats->count) {
        sw_error_set(error, SW_BAD_ARGUMENT,
                     "backdrop_count is larger than count, which includes the backdrop.");
        return nullptr;
    }
    sw_splats *copy = sw_splats_create(splats->count, splats->sh_degree, error);
    if (!copy) return nullptr;
    const sw_splats arrays = *copy;
    *copy = *splats;
    copy->splat = arrays.splat, copy->sh = arrays.sh;
    if (copy->count) memcpy(copy->splat, splats->splat, splats->count * sizeof *splats->splat);
    if (copy->count && copy->sh) memcpy(copy->sh, splats->sh, sh_bytes(splats));
    return sw_scene_build(copy, &resolved, "The capture", work, error);
}

void sw_scene_measure(sw_scene *scene) {
    const sw_grid *grid = &scene->sdf->grid;
    scene->bounds = SW_EMPTY_BOX;
    for (int z = 0; z < grid->size[2]; z++)
        for (int y = 0; y < grid->size[1]; y++) {
            const uint8_t *row = scene->flyable + sw_grid_index(grid, 0, y, z);
            const uint8_t *first = memchr(row, 1, grid->size[0]);
            if (!first) continue;
            const uint8_t *last = memrchr(row, 1, grid->size[0]);
            scene->bounds = sw_box_grow(scene->bounds, sw_grid_centre(grid, first - row, y, z));
            scene->bounds = sw_box_grow(scene->bounds, sw_grid_centre(grid, last - row, y, z));
        }
    size_t columns = 0;
    for (size_t i = 0; i < sw_grid_layer(grid); i++) columns += !isnan(scene->ground[i]);
    scene->navigable_area = (float)columns * grid->voxel * grid->voxel;
}

uint64_t sw_scene_hash(const sw_scene *scene) {
    const sw_splats *splats = scene->splats;
    const sw_grid *grid = &scene->sdf->grid;
    const uint64_t parts[] = {
        XXH3_64bits(&scene->import, sizeof scene->import),
        XXH3_64bits(splats->splat, splats->count * sizeof *splats->splat),
        XXH3_64bits(splats->sh, sh_bytes(splats)),
        XXH3_64bits(&splats->sh_frame, sizeof splats->sh_frame),
        splats->backdrop_count,
        splats->dropped,
        splats->antialiased,
        XXH3_64bits(grid, sizeof *grid),
        XXH3_64bits(scene->sdf->distance, sw_grid_count(grid) * sizeof *scene->sdf->distance),
        XXH3_64bits(scene->flyable, sw_grid_count(grid)),
        XXH3_64bits(scene->ground, sw_grid_layer(grid) * sizeof *scene->ground),
    };
    return XXH3_64bits(parts, sizeof parts);
}

void sw_scene_destroy(sw_scene *scene) {
    if (!scene) return;
    sw_splats_destroy(scene->splats);
    sw_sdf_destroy(scene->sdf);
    free(scene->flyable);
    free(scene->ground);
    free(scene);
}
