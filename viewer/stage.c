#include "viewer/stage.h"

#include "core/error.h"
#include "prepare/sample.h"
#include "prepare/scene.h"
#include "scenes/splats.h"

#include <string.h>

constexpr float WIDEST_IN_CUT = 1; // m of sigma: wider splats are blur that would veil the view from above

sw_scene *sw_scene_open_anyhow(const char *source, const sw_import_def *import, const char *cache_folder,
                               const sw_work *work, sw_error *error) {
    SW_AUTO(sw_scene) *scene = sw_scene_open(source, import, cache_folder, work, error);
    if (scene || error->status != SW_BAD_INPUT) return SW_TAKE(scene);
    const sw_error reason = *error;
    scene = SW_NEW(sw_scene, 1, error);
    if (!scene) return nullptr;
    scene->splats = sw_scene_open_placed_splats(source, import, &scene->placement, work, error);
    if (!scene->splats) return nullptr;
    *error = reason;
    return SW_TAKE(scene);
}

static bool find_ground(sw_stage *stage, sw_error *error) {
    const size_t columns = sw_grid_layer(&stage->scene->sdf->grid);
    const float *lowest = stage->scene->ground.height;
    SW_AUTO_FREE float *heights = SW_NEW(float, columns, error);
    if (!heights) return false;
    size_t count = 0;
    for (size_t i = 0; i < columns; i++)
        if (!isnan(lowest[i])) heights[count++] = lowest[i];
    stage->ground = sw_quantile(heights, count, 0.5f);
    return true;
}

bool sw_stage_begin(sw_stage *stage, sw_scene *scene, const sw_task_def *task, sw_renderer_def drawing,
                    const sw_work *work, sw_error *error) {
    *stage = (sw_stage){scene, .box = scene->bounds, .drawing = drawing};
    if (!scene->sdf) {
        const sw_bulk bulk = sw_bulk_of(scene->splats);
        const sw_vec3 half = sw_shorten(sw_scale(bulk.size, 0.5f), bulk.radius);
        stage->box = (sw_box){sw_sub(bulk.middle, half), sw_add(bulk.middle, half)};
        stage->ground = stage->box.min.z;
        return true;
    }
    if (!find_ground(stage, error)) return false;
    stage->task = sw_task_create(scene, task, work, error);
    return stage->task || error->status == SW_BAD_INPUT;
}

void sw_stage_end(sw_stage *stage) {
    sw_renderer_destroy(stage->whole);
    sw_renderer_destroy(stage->cut);
    sw_task_destroy(stage->task);
    sw_scene_destroy(stage->scene);
    *stage = (sw_stage){};
}

static sw_splats *splats_under(const sw_splats *all, float height, sw_error *error) {
    const size_t count = all->count - all->backdrop_count, terms = 3 * sw_sh_terms(all->sh_degree);
    sw_splats *kept = sw_splats_create(count, all->sh_degree, error);
    if (!kept) return nullptr;
    kept->count = 0, kept->sh_frame = all->sh_frame, kept->antialiased = all->antialiased;
    for (size_t i = 0; i < count; i++) {
        const sw_splat *splat = &all->splat[i];
        if (splat->centre.z > height ||
            sw_max(sw_max(splat->sigma.x, splat->sigma.y), splat->sigma.z) > WIDEST_IN_CUT)
            continue;
        if (terms) memcpy(kept->sh + kept->count * terms, all->sh + i * terms, terms * sizeof *all->sh);
        kept->splat[kept->count++] = *splat;
    }
    return kept;
}

static sw_renderer *renderer_of(const sw_stage *stage, sw_splats *splats, sw_error *error) {
    return stage->task
               ? sw_task_renderer(&(sw_scene){.splats = splats}, &stage->task->def, &stage->drawing, error)
               : sw_renderer_create(splats, &stage->drawing, error);
}

bool sw_stage_has_renderer(const sw_stage *stage, float cut) {
    return isinf(cut) ? stage->whole != nullptr : stage->cut && stage->cut_at == cut;
}

sw_renderer *sw_stage_renderer(sw_stage *stage, float cut, sw_error *error) {
    if (sw_stage_has_renderer(stage, cut)) return isinf(cut) ? stage->whole : stage->cut;
    if (isinf(cut)) return stage->whole = renderer_of(stage, stage->scene->splats, error);
    sw_renderer_destroy(SW_TAKE(stage->cut));
    SW_AUTO(sw_splats) *kept = splats_under(stage->scene->splats, cut, error);
    stage->cut_at = cut;
    return stage->cut = kept ? renderer_of(stage, kept, error) : nullptr;
}

bool sw_stage_is_roofed(const sw_stage *stage, float height) {
    constexpr int SIDE = 32;
    const sw_splats *splats = stage->scene->splats;
    const sw_vec3 size = sw_sub(stage->box.max, stage->box.min);
    bool has[2][SIDE * SIDE] = {}; // a splat under that height, and one over it
    for (size_t i = 0; i < splats->count - splats->backdrop_count; i++) {
        const sw_vec3 at = splats->splat[i].centre;
        const float x = (at.x - stage->box.min.x) / size.x, y = (at.y - stage->box.min.y) / size.y;
        if (x >= 0 && x < 1 && y >= 0 && y < 1)
            has[at.z > height][(int)(y * SIDE) * SIDE + (int)(x * SIDE)] = true;
    }
    int floored = 0, roofed = 0;
    for (int i = 0; i < SIDE * SIDE; i++) floored += has[0][i], roofed += has[0][i] && has[1][i];
    return 2 * roofed > floored;
}

bool sw_stage_perch(const sw_stage *stage, sw_vec3 point, sw_vec3 *perch, sw_error *error) {
    constexpr int REACH = 15;       // strides each way
    constexpr float STRIDE = 0.1f;  // m
    constexpr float ENOUGH = 0.15f; // m round the hull
    const sw_airspace *airspace = stage->task->airspace;
    const float cruise = stage->task->def.pilot.cruise_height;
    float least = INFINITY;
    for (int z = -REACH; z <= REACH; z++)
        for (int y = -REACH; y <= REACH; y++)
            for (int x = -REACH; x <= REACH; x++) {
                const sw_vec3 place = sw_add_scaled(point, (sw_vec3){x, y, z}, STRIDE);
                if (sw_airspace_depth(airspace, place) <= 0 || sw_airspace_gap(airspace, place) < ENOUGH)
                    continue;
                const float cost = sw_length(
                    (sw_vec3){x * STRIDE, y * STRIDE, (sw_airspace_height(airspace, place) - cruise) / 2});
                if (cost < least) least = cost, *perch = place;
            }
    return isfinite(least) || sw_fail(error, SW_BAD_INPUT,
                                      "There is no room to fly near that point; key 5 shows where there is.");
}
