// From splats to a scene, stage by stage.
#include "prepare/scene.h"

#include "core/error.h"
#include "core/work.h"
#include "prepare/space.h"
#include "scenes/splats.h"
#include "sdf/field.h"
#include "sdf/solid.h"
#include "splatwing/mesh.h"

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

// Nor is one whose ceiling is lower than this.
constexpr float LOWEST_CEILING = 1.5f; // m
constexpr float THICKEST_SLAB = 0.45f; // m

// Floaters are removed up to this far over the band.
constexpr float FLOATER_MARGIN = 0.5f; // m

// Less than this is a gap, not a place to fly.
constexpr float LEAST_AREA = 1; // m^2

// Limits of the search for ground.
constexpr float LEAST_GROUND = 2; // m^2
constexpr float AMPLE_GROUND = 8; // m^2

constexpr float MOST_SPARSE_VOLUME = 50'000; // m^3
constexpr float ONE_SPLAT_DENSITY = 2; // for each m^2: one splat in a patch meets it, so less changes nothing

typedef struct preparation {
    const sw_capture *capture;
    sw_splats *splats;
    sw_placement *placement;
    const sw_work *work;
    sw_ceiling ceiling;
    sw_mesh *mesh; // world frame, or nullptr
    sw_floaters floaters;
    sw_terrain terrain;
} preparation;

static void forget_ground(preparation *job) {
    sw_cells_release(&job->floaters.voxels);
    sw_cells_release(&job->terrain.cells);
}

static void release_preparation(preparation *job) {
    forget_ground(job);
    sw_mesh_destroy(job->mesh);
}

static bool refuse_no_room(const preparation *job, const char *cause, sw_error *error) {
    const sw_placement *placement = job->placement;
    const sw_import_def *import = &job->capture->import;
    return sw_fail(
        error, SW_BAD_INPUT,
        "%s has no room to fly: with --up %s and --scale %g it is %.1f x %.1f m and %.1f m high, and %s; "
        "try another --up, or give its true size by --scale, --ceiling-height or --camera-height%s%s%s%s.",
        job->capture->name, sw_up_name(placement->up), placement->scale, placement->size.x, placement->size.y,
        placement->size.z, cause, import->voxel > SW_GROUND_VOXEL ? ", or a smaller --voxel" : "",
        sw_import_has_bounds(import) ? ", or wider --bounds" : "",
        import->band[0] > 0 ? ", or a lower --band" : "",
        *import->mesh ? ", or a --mesh in the capture's coordinates" : "");
}

static bool place(preparation *job, sw_error *error) {
    return sw_report(job->work, "Finding up", 0, 0, error) &&
           sw_splats_place(job->splats, job->capture, job->placement, &job->ceiling, error);
}

static bool check_up(const preparation *job, sw_error *error) {
    return job->placement->up || sw_fail(error, SW_BAD_INPUT,
                                         "%s does not show clearly which way is up; name its axis that "
                                         "points at the sky with --up (most "
                                         "often -y, +y or +z), or its camera file with --capture-poses.",
                                         job->capture->name);
}

// Else the drone would be sent over the roof of a doll's house.
static bool check_size(const preparation *job, sw_error *error) {
    const sw_vec3 size = job->placement->size;
    return size.z >= MINIATURE_HEIGHT || sw_max(size.x, size.y) >= MINIATURE_LENGTH ||
           refuse_no_room(job, "that is a miniature", error);
}

// Likewise, where the only headroom is on top of a low ceiling. A platform has other ground around it, and a
// thick slab is thinner.
static bool check_not_on_roof(const preparation *job, sw_error *error) {
    const sw_cells *cells = &job->terrain.cells;
    if (job->ceiling.height < THICKEST_SLAB || job->ceiling.height >= LOWEST_CEILING) return true;
    size_t on_top = 0;
    for (size_t i = 0; i < cells->count; i++)
        on_top += sw_terrain_height(&job->terrain, cells->cell[i]) > job->ceiling.z - job->ceiling.height / 4;
    return 2 * on_top < cells->count || refuse_no_room(job, "its ceiling is too low to fly under", error);
}

static bool read_mesh(preparation *job, sw_error *error) {
    if (!job->capture->mesh) return true;
    sw_mesh *mesh = job->mesh = sw_mesh_read(job->capture->mesh, job->work, error);
    if (!mesh) return false;
    const double *from = mesh->origin, *to = job->placement->origin;
    for (sw_vec3 *v = mesh->vertex; v < mesh->vertex + mesh->vertex_count; v++)
        *v = sw_place_point(job->placement, (sw_vec3){v->x + (from[0] - to[0]), v->y + (from[1] - to[1]),
                                                      v->z + (from[2] - to[2])});
    return true;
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
            job->capture->name, size[0] * voxel, size[1] * voxel, size[2] * voxel, MAX_VOXELS / 1'000'000,
            voxel, SW_MAX_GRID_SIDE,
            voxel < SW_GROUND_VOXEL ? "give a larger --voxel" : "choose a part with --bounds");
    *grid = (sw_grid){{first[0] * voxel, first[1] * voxel, first[2] * voxel},
                      voxel,
                      {(int)size[0], (int)size[1], (int)size[2]}};
    return true;
}

static bool look_for_ground(preparation *job, const sw_survey *survey, sw_error *error) {
    sw_grid grid;
    if (!fit_grid(job, survey->box, FLOATER_MARGIN, SURVEY_MARGIN, SW_GROUND_VOXEL, &grid, error))
        return false;
    forget_ground(job);
    SW_AUTO_FREE uint8_t *matter = nullptr;
    if (!job->capture->is_modelled || !job->mesh)
        matter = sw_matter_from_splats(&grid, job->splats, job->work, error);
    if (!job->capture->is_modelled &&
        !(matter && sw_floaters_find(job->splats, &grid, matter, &job->floaters, error)))
        return false;
    if (job->mesh) {
        free(matter);
        matter = sw_solid_from_mesh(&grid, job->mesh, job->work, error);
    }
    return matter && sw_terrain_find(job->splats, &grid, matter, survey->density, &job->terrain, error);
}

// The ground of the user's bounds lies up to a band under them, and a ceiling over them tells it from a roof.
static sw_box ground_limits(const sw_import_def *import) {
    if (!sw_import_has_bounds(import)) return (sw_box){SW_EMPTY_BOX.max, SW_EMPTY_BOX.min};
    return (sw_box){sw_sub(import->bounds.min, (sw_vec3){1, 1, import->band[1]}),
                    sw_add(import->bounds.max, (sw_vec3){1, 1, 3})};
}

// Where one object holds most of the splats, the floor around it is sparse by comparison. So as long as the
// ground is no larger than a table, sparser surfaces are let in, short of the distant blur.
static bool find_ground(preparation *job, sw_error *error) {
    static const float strictness[] = {1, 1.f / 4, 1.f / 16};
    for (size_t attempt = 0; attempt < SW_COUNT(strictness) && job->terrain.area < AMPLE_GROUND; attempt++) {
        sw_survey survey;
        if (!sw_report(job->work, "Finding the ground", 0, 0, error) ||
            !sw_survey_splats(job->splats, ground_limits(&job->capture->import), strictness[attempt], &survey,
                              error))
            return false;
        if (!survey.found) return refuse_no_room(job, "nothing there is opaque", error);
        const sw_vec3 size = sw_sub(survey.box.max, survey.box.min);
        if (attempt > 0 && size.x * size.y * size.z > MOST_SPARSE_VOLUME) break;
        if (!look_for_ground(job, &survey, error)) return false;
        if (survey.density < ONE_SPLAT_DENSITY) break;
    }
    return job->terrain.area >= LEAST_GROUND ||
           refuse_no_room(job, "it has no stretch of level ground with 1 m free above", error);
}

static bool remove_floaters(const preparation *job, sw_error *error) {
    return sw_floaters_remove(&job->floaters, &job->terrain, job->capture->import.band[1] + FLOATER_MARGIN,
                              job->splats, &job->placement->floaters, error);
}

static bool clear_the_air(preparation *job, sw_error *error) {
    return check_up(job, error) && check_size(job, error) && read_mesh(job, error) &&
           find_ground(job, error) && check_not_on_roof(job, error) && remove_floaters(job, error);
}

static bool measure_distances(const preparation *job, sw_scene *scene, sw_error *error) {
    sw_grid grid;
    if (!fit_grid(job, job->terrain.box, scene->import.band[1], GRID_MARGIN, scene->import.voxel, &grid,
                  error))
        return false;
    SW_AUTO_FREE uint8_t *solid = job->mesh ? sw_solid_from_mesh(&grid, job->mesh, job->work, error)
                                            : sw_solid_from_splats(&grid, scene->splats, job->work, error);
    if (solid) scene->sdf = sw_sdf_create(&grid, solid, job->work, error);
    return scene->sdf;
}

static bool find_flyable_space(const preparation *job, sw_scene *scene, sw_error *error) {
    if (!sw_report(job->work, "Finding the flyable space", 0, 0, error) ||
        !sw_flyable_find(scene, &job->terrain, error))
        return false;
    sw_scene_measure(scene);
    return scene->navigable_area >= LEAST_AREA ||
           refuse_no_room(job, "less than a square metre over its ground is clear", error);
}

sw_scene *sw_scene_build(sw_splats *splats, const sw_capture *capture, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_splats) *owned = splats;
    SW_AUTO(sw_scene) *scene = SW_NEW(sw_scene, 1, error);
    if (!scene) return nullptr;
    scene->import = capture->import, scene->splats = SW_TAKE(owned);
    [[gnu::cleanup(release_preparation)]] preparation job = {capture, splats, &scene->placement, work};
    if (!place(&job, error) || !clear_the_air(&job, error) || !measure_distances(&job, scene, error) ||
        !find_flyable_space(&job, scene, error))
        return nullptr;
    scene->hash = sw_scene_hash(scene);
    return SW_TAKE(scene);
}

// Without ground there is no telling a floater from the capture's subject.
bool sw_splats_make_ready(sw_splats *splats, const sw_capture *capture, sw_placement *placement,
                          bool *is_place, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(release_preparation)]] preparation job = {capture, splats, placement, work};
    if (!place(&job, error)) return false;
    *is_place = capture->is_modelled || clear_the_air(&job, error);
    return *is_place || error->status == SW_BAD_INPUT;
}

float sw_ground_area(const sw_scene *scene, int layer) {
    const sw_grid *grid = &scene->sdf->grid;
    const float *height = scene->ground.height + layer * sw_grid_layer(grid);
    size_t columns = 0;
    for (size_t i = 0; i < sw_grid_layer(grid); i++) columns += !isnan(height[i]);
    return (float)columns * grid->voxel * grid->voxel;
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
    scene->navigable_area = 0;
    for (int layer = 0; layer < scene->ground.layers; layer++)
        scene->navigable_area += sw_ground_area(scene, layer);
}

uint64_t sw_scene_hash(const sw_scene *scene) {
    const sw_splats *splats = scene->splats;
    const sw_grid *grid = &scene->sdf->grid;
    const uint64_t parts[] = {
        sw_import_hash(&scene->import),
        XXH3_64bits(&scene->placement, offsetof(sw_placement, floaters) + sizeof(int)),
        XXH3_64bits(splats->splat, splats->count * sizeof *splats->splat),
        XXH3_64bits(splats->sh, splats->count * 3 * sw_sh_terms(splats->sh_degree) * sizeof *splats->sh),
        XXH3_64bits(&splats->sh_frame, sizeof splats->sh_frame),
        splats->backdrop_count,
        splats->dropped,
        splats->antialiased,
        XXH3_64bits(grid, sizeof *grid),
        XXH3_64bits(scene->sdf->distance, sw_grid_count(grid) * sizeof *scene->sdf->distance),
        XXH3_64bits(scene->flyable, sw_grid_count(grid)),
        XXH3_64bits(scene->ground.height, scene->ground.layers * sw_grid_layer(grid) * sizeof(float)),
    };
    return XXH3_64bits(parts, sizeof parts);
}

void sw_scene_destroy(sw_scene *scene) {
    if (!scene) return;
    sw_splats_destroy(scene->splats);
    sw_sdf_destroy(scene->sdf);
    free(scene->flyable);
    free(scene->ground.height);
    free(scene);
}
