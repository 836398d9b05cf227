#include "datagen/overview.h"

#include "core/maths.h"
#include "datagen/reader.h"
#include "imaging/image.h"
#include "prepare/preview.h"

constexpr int MAP_SIDE = 1200;   // px
constexpr float TRACK_WIDTH = 3; // px, for a few flights
constexpr float FEW_FLIGHTS = 40;
constexpr int SHEET_COLUMNS = 6;
constexpr int GAP = 4;     // px between frames
constexpr int STRIPE = 10; // px
constexpr sw_rgb WHITE = {255, 255, 255};
constexpr sw_rgb DARK = {24, 24, 24};

static sw_rgb colour_of(size_t flight) {
    static const sw_rgb COLOURS[] = {{230, 40, 50},  {30, 110, 255}, {255, 200, 0},
                                     {200, 60, 230}, {0, 220, 220},  {255, 120, 0}};
    return COLOURS[flight % SW_COUNT(COLOURS)];
}

static void draw_track(const sw_map *map, const sw_flight *flight, sw_rgb colour, float width) {
    const sw_map_point start = sw_map_locate(map, flight->pose[0].position),
                       goal = sw_map_locate(map, flight->episode.goal);
    sw_map_point from = start;
    for (size_t frame = 1; frame < flight->frames; frame++) {
        const sw_map_point to = sw_map_locate(map, flight->pose[frame].position);
        sw_image_line(map->image, from.x, from.y, to.x, to.y, width, colour);
        from = to;
    }
    sw_image_dot(map->image, start.x, start.y, 2 * width, colour);
    sw_image_dot(map->image, goal.x, goal.y, 3 * width, colour);
    sw_image_dot(map->image, goal.x, goal.y, 2 * width, WHITE);
}

sw_image *sw_flight_map(const sw_corpus *corpus, size_t scene_number, const sw_scene *scene, size_t flights,
                        const sw_work *work, sw_error *error) {
    SW_AUTO(sw_map) *map = sw_map_create(scene, MAP_SIDE, work, error);
    if (!map) return nullptr;
    const sw_corpus_scene *stored = &corpus->scenes[scene_number];
    flights = sw_min_size(flights, stored->trajectories);
    const float width = TRACK_WIDTH * fminf(sqrtf(FEW_FLIGHTS / (float)flights), 1);
    for (size_t i = 0; i < flights; i++) {
        SW_AUTO(sw_flight) *flight =
            sw_corpus_read_flight(corpus, scene_number, sw_corpus_trajectory(stored, i), error);
        if (!flight) return nullptr;
        draw_track(map, flight, colour_of(i), width);
    }
    return SW_TAKE(map->image);
}

static bool draw_row(sw_image *sheet, const sw_corpus *corpus, sw_clip clip, sw_image *frame,
                     sw_error *error) {
    SW_AUTO(sw_flight) *flight = sw_corpus_read_flight(corpus, clip.scene, clip.trajectory, error);
    SW_AUTO(sw_image) *stripe =
        flight ? sw_image_create(STRIPE, frame->height, colour_of(clip.trajectory), error) : nullptr;
    if (!stripe) return false;
    const int top = (int)clip.trajectory * (frame->height + GAP);
    sw_image_paste(sheet, stripe, 0, top);
    for (int column = 0; column < SHEET_COLUMNS; column++) {
        clip.first = column * flight->frames / SHEET_COLUMNS;
        if (!sw_corpus_read_rgb(corpus, clip, frame->rgb, error)) return false;
        sw_image_paste(sheet, frame, STRIPE + GAP + column * (frame->width + GAP), top);
    }
    return true;
}

sw_image *sw_frame_sheet(const sw_corpus *corpus, size_t scene_number, size_t flights, sw_error *error) {
    const sw_camera *camera = corpus->settings.rig.camera;
    SW_AUTO(sw_image) *frame = sw_image_create(camera->width, camera->height, DARK, error);
    SW_AUTO(sw_image) *sheet = sw_image_create(STRIPE + SHEET_COLUMNS * (camera->width + GAP),
                                               (int)flights * (camera->height + GAP) - GAP, DARK, error);
    if (!frame || !sheet) return nullptr;
    for (size_t number = 0; number < flights; number++)
        if (!draw_row(sheet, corpus, (sw_clip){scene_number, number, .count = 1}, frame, error))
            return nullptr;
    return SW_TAKE(sheet);
}
