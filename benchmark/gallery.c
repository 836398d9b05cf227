#include "benchmark/gallery.h"

#include "benchmark/eyes.h"
#include "core/work.h"
#include "imaging/image.h"
#include "imaging/perturb_settings.h"
#include "sdf/grid.h"

#include <b64/cencode.h>
#include <inttypes.h>
#include <string.h>

constexpr int MAP_SIDE = 1000; // px
constexpr int JPEG_QUALITY = 80;
constexpr float TRACK_SPACING = 0.2f; // m
constexpr int MOST_TRACK_POINTS = 150;
constexpr int STRIP_FRAMES = 6;
constexpr int STRIP_SIDE = 192;       // px, a frame's longer side
constexpr int LAST_FRAME_BEFORE = 10; // steps from the end, while what was hit is still in view

// As a data address, to stand in a page.
static json_t *embed(const sw_image *image, sw_error *error) {
    size_t size;
    SW_AUTO_FREE uint8_t *jpeg =
        sw_jpeg_encode(image->rgb, image->width, image->height, JPEG_QUALITY, &size, error);
    SW_AUTO_FREE char *code = jpeg ? SW_NEW(char, 2 * size + 8, error) : nullptr;
    if (!code) return nullptr;
    base64_encodestate state;
    base64_init_encodestate(&state);
    int length = base64_encode_block((const char *)jpeg, (int)size, code, &state), kept = 0;
    length += base64_encode_blockend(code + length, &state);
    for (int i = 0; i < length; i++)
        if (code[i] != '\n') code[kept++] = code[i];
    return json_sprintf("data:image/jpeg;base64,%.*s", kept, code);
}

static bool add_map(sw_gallery *gallery, int storey, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE float *ground = sw_storey_ground(gallery->scene, &gallery->storeys, storey, error);
    const sw_map *map = gallery->map[storey] =
        ground ? sw_map_of_ground(gallery->scene, ground, MAP_SIDE, work, error) : nullptr;
    json_t *picture = map ? embed(map->image, error) : nullptr;
    return picture && json_array_append_new(json_object_get(gallery->json, "maps"),
                                            json_pack("{so si si so}", "picture", picture, "width",
                                                      map->image->width, "height", map->image->height,
                                                      "pixel", sw_json_float(map->pixel))) == 0;
}

bool sw_gallery_begin(sw_gallery *gallery, const sw_scene *scene, const sw_work *work, sw_error *error) {
    *gallery = (sw_gallery){scene, .json = json_pack("{s[] s[] s[]}", "maps", "flights", "strips")};
    if (!sw_storeys_find(scene, &gallery->storeys, error)) return false;
    for (int storey = 0; storey < gallery->storeys.count; storey++)
        if (!add_map(gallery, storey, work, error)) return false;
    return true;
}

void sw_gallery_end(sw_gallery *gallery) {
    for (int storey = 0; storey < SW_MAX_STOREYS; storey++) sw_map_destroy(gallery->map[storey]);
    json_decref(gallery->json);
}

static int storey_of(const sw_gallery *gallery, sw_vec3 point) {
    const sw_grid *grid = &gallery->scene->sdf->grid;
    size_t column;
    if (!sw_grid_find_column(grid, point, &column)) return 0;
    const float ground = sw_ground_under(&gallery->scene->ground, grid, (int)(column % grid->size[0]),
                                         (int)(column / grid->size[0]), point.z);
    return isnan(ground) ? 0 : sw_storey_at(&gallery->storeys, ground);
}

static json_t *label_of(sw_job job, const sw_row *row) {
    return json_pack("{ss ss ss so si}", "mode", sw_mode_names[row->mode], "perturbation",
                     sw_perturbation_format(&job.round->perturbation).text, "outcome",
                     sw_outcome_names[row->outcome], "seed", json_sprintf("%" PRIu64, row->seed), "episode",
                     row->episode);
}

// A track is "x,y x,y ..." in a map's pixels: the goal, and then the flight.
void sw_gallery_add_track(sw_gallery *gallery, sw_job job, const sw_row *row, const sw_flight *flight) {
    const int storey = storey_of(gallery, flight->pose[0].position);
    const float spacing = sw_max(TRACK_SPACING, row->flown_length / MOST_TRACK_POINTS);
    char text[(MOST_TRACK_POINTS + 5) * 32];
    const sw_map_point goal = sw_map_locate(gallery->map[storey], flight->episode.goal);
    int length = snprintf(text, sizeof text, "%.0f,%.0f", goal.x, goal.y);
    for (size_t frame = 0, last = 0; frame < flight->frames && length < (int)sizeof text; frame++) {
        const sw_vec3 position = flight->pose[frame].position;
        if (frame > 0 && frame + 1 < flight->frames &&
            sw_distance(position, flight->pose[last].position) < spacing)
            continue;
        const sw_map_point point = sw_map_locate(gallery->map[storey], position);
        length += snprintf(text + length, sizeof text - length, " %.0f,%.0f", point.x, point.y);
        last = frame;
    }
    json_t *entry = label_of(job, row);
    json_object_update_new(entry, json_pack("{si ss}", "map", storey, "track", text));
    json_array_append_new(json_object_get(gallery->json, "flights"), entry);
}

bool sw_gallery_add_strip(sw_gallery *gallery, sw_venue *venue, sw_job job, const sw_row *row,
                          const sw_flight *flight, const sw_work *work, sw_error *error) {
    sw_camera camera = venue->settings->camera;
    const int longer = sw_max_int(camera.width, camera.height);
    sw_camera_fit(&camera, sw_max_int(camera.width * STRIP_SIDE / longer, 1),
                  sw_max_int(camera.height * STRIP_SIDE / longer, 1));
    sw_view views[STRIP_FRAMES];
    for (int i = 0; i < STRIP_FRAMES; i++) {
        const int step = i * sw_max_int(row->steps - LAST_FRAME_BEFORE, 0) / (STRIP_FRAMES - 1);
        views[i] = (sw_view){{&flight->episode, flight->pose[step], flight->time[step]},
                             step,
                             flight->pose[sw_max_int(step - 1, 0)],
                             &job.round->perturbation};
    }
    const size_t frame_bytes = (size_t)3 * camera.width * camera.height;
    SW_AUTO_FREE uint8_t *rgb = sw_allocate(STRIP_FRAMES, frame_bytes, error);
    sw_renderer *renderer = rgb ? sw_venue_renderer(venue, work, error) : nullptr;
    if (!renderer ||
        !sw_views_draw(renderer, &camera, views, STRIP_FRAMES, rgb, nullptr, sw_threads(work), error))
        return false;
    json_auto_t *frames = json_array();
    for (int i = 0; i < STRIP_FRAMES; i++) {
        json_t *picture = embed(&(sw_image){camera.width, camera.height, rgb + i * frame_bytes}, error);
        if (!picture) return false;
        json_array_append_new(
            frames, json_pack("{so so}", "time", sw_json_float(views[i].moment.time), "picture", picture));
    }
    json_t *entry = label_of(job, row);
    json_object_update_new(
        entry, json_pack("{so sO}", "final_distance", sw_json_float(row->final_distance), "frames", frames));
    return json_array_append_new(json_object_get(gallery->json, "strips"), entry) == 0;
}
