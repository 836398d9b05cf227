#include "viewer/layers.h"

#include "core/work.h"
#include "prepare/preview.h"

constexpr sw_rgb VOID = {24, 26, 32};
constexpr sw_rgb SOLID = {215, 218, 226};
constexpr sw_rgb CUT_SOLID = {235, 140, 70};
constexpr sw_rgb NO_ROOM = {225, 60, 60}; // where the hull would touch
constexpr float FLYABLE_COVER = 0.5f;
constexpr float SLICE_COVER = 0.75f;
constexpr float CONTOUR_SPACING = 0.5f;          // m
constexpr float FACE_LIGHT[] = {0.62f, 0.8f, 1}; // by the axis that a face is across

static sw_rgb mixed(sw_rgb from, sw_rgb to, float share) {
    return (sw_rgb){(uint8_t)sw_mix(from.r, to.r, share), (uint8_t)sw_mix(from.g, to.g, share),
                    (uint8_t)sw_mix(from.b, to.b, share)};
}

sw_rgb sw_ramp(float share) {
    static const sw_rgb STOPS[] = {
        {255, 236, 110}, {120, 205, 105}, {35, 150, 150}, {55, 85, 150}, {40, 25, 85}};
    constexpr int SPANS = SW_COUNT(STOPS) - 1;
    const float at = sw_clamp(share, 0, 0.9999f) * SPANS;
    return mixed(STOPS[(int)at], STOPS[(int)at + 1], at - floorf(at));
}

typedef struct ray {
    sw_vec3 from, way; // m, and m for each m of depth
    float near, far;   // m of depth
} ray;

typedef struct face {
    float depth; // m; 0 if the ray meets none
    int axis;
    sw_vec3 voxel;
    bool is_cut; // the ray began inside
} face;

// Narrows a ray to where one coordinate lies between two values. True if that moved its start.
static bool confine(ray *line, float from, float way, float low, float high) {
    const float first = (low - from) / way, second = (high - from) / way;
    const bool is_moved = sw_min(first, second) > line->near;
    if (is_moved) line->near = sw_min(first, second);
    line->far = sw_min(line->far, sw_max(first, second));
    return is_moved;
}

// The first voxel whose sign is `sign`. The field itself says how much may be skipped on the way.
static face first_face(const sw_sdf *sdf, ray line, float ceiling, float sign) {
    constexpr float DOUBT = 1.25f; // voxels by which a distance between centres may exceed that between faces
    const sw_grid *grid = &sdf->grid;
    const sw_vec3 start = sw_add(sw_grid_coordinates(grid, line.from), (sw_vec3){0.5f, 0.5f, 0.5f});
    const float from[] = {start.x, start.y, start.z}, length = sw_length(line.way);
    const float high[] = {grid->size[0], grid->size[1],
                          sw_min(grid->size[2], (ceiling - grid->origin.z) / grid->voxel + 0.5f)};
    float way[3];
    face met = {.axis = 2, .is_cut = true};
    for (int axis = 0; axis < 3; axis++) {
        way[axis] = sw_component(line.way, axis) / grid->voxel;
        if (fabsf(way[axis]) < 1e-9f) way[axis] = 1e-9f;
        if (confine(&line, from[axis], way[axis], 0, high[axis])) met.axis = axis;
    }
    const float nudge = sw_max(1e-3f * grid->voxel / length, 1e-6f * line.far);
    for (float depth = line.near + nudge; high[2] > 0 && depth < line.far; met.is_cut = false) {
        int at[3], exit_axis = 0;
        float exit = INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = (int)sw_clamp(from[axis] + depth * way[axis], 0, grid->size[axis] - 1);
            const float leaves = ((float)(at[axis] + (way[axis] > 0)) - from[axis]) / way[axis];
            if (leaves < exit) exit = leaves, exit_axis = axis;
        }
        const float distance = sdf->distance[sw_grid_index(grid, at[0], at[1], at[2])];
        if (distance * sign > 0) return (face){depth, met.axis, {at[0], at[1], at[2]}, met.is_cut};
        depth = sw_max(exit, depth + sw_max(fabsf(distance) - DOUBT * grid->voxel, 0) / length) + nudge;
        met.axis = exit_axis;
    }
    return (face){};
}

static sw_rgb shade(face met, sw_rgb colour) {
    const bool is_odd = (int)(met.voxel.x + met.voxel.y + met.voxel.z) % 2;
    return mixed((sw_rgb){}, colour, FACE_LIGHT[met.axis] * (is_odd ? 0.92f : 1));
}

static sw_rgb solid_colour(const sw_stage *stage, face met) {
    constexpr float TALL = 3; // m over the ground, from where it is lightest
    const sw_grid *grid = &stage->scene->sdf->grid;
    const float height = grid->origin.z + met.voxel.z * grid->voxel - stage->ground;
    const sw_rgb by_height = mixed((sw_rgb){95, 110, 140}, SOLID, sqrtf(sw_clamp(height / TALL, 0, 1)));
    return shade(met, met.is_cut ? CUT_SOLID : by_height);
}

static sw_rgb with_slice(sw_rgb colour, const sw_stage *stage, ray line, float height, float focal) {
    const float depth = (height - line.from.z) / line.way.z;
    const sw_sdf *sdf = stage->scene->sdf;
    const sw_vec3 point = sw_add_scaled(line.from, line.way, depth);
    if (!(depth > line.near && depth < line.far) || !sw_grid_find(&sdf->grid, point, &(size_t){}))
        return colour;
    const float distance = sw_sdf_distance(sdf, point),
                hull = stage->task ? stage->task->airspace->hull_radius : 0;
    const bool is_contour = fabsf(remainderf(distance, CONTOUR_SPACING)) < 0.7f * depth / focal;
    const sw_rgb paint = distance < 0 ? VOID : distance < hull ? NO_ROOM : sw_ramp(distance / SW_SLICE_RANGE);
    return mixed(colour, mixed(paint, VOID, is_contour ? 0.5f : 0), SLICE_COVER);
}

static void draw_pixel(const sw_stage *stage, const sw_shot *shot, ray line, float focal, sw_rgb *colour,
                       float *depth) {
    if (shot->shows == SW_SHOWS_DEPTH) *colour = sw_depth_colour(*depth, shot->range);
    if (shot->shows == SW_SHOWS_SOLID) {
        const face met = first_face(stage->scene->sdf, line, shot->cut, -1);
        *depth = met.depth, *colour = met.depth > 0 ? solid_colour(stage, met) : VOID;
    }
    if (*depth > 0) line.far = *depth;
    if (shot->shows_flyable) {
        // From inside, its walls are what there is to see.
        const sw_airspace *airspace = stage->task->airspace;
        const float sign = sw_airspace_depth(airspace, line.from) > 0 ? -1 : 1;
        const face met = first_face(airspace->depth, line, INFINITY, sign);
        if (met.depth > 0) *colour = mixed(*colour, shade(met, SW_FLYABLE_TINT), FLYABLE_COVER);
    }
    if (!isnan(shot->slice)) *colour = with_slice(*colour, stage, line, shot->slice, focal);
}

void sw_layers_draw(const sw_canvas *canvas, int first, int rows, const sw_stage *stage,
                    const sw_shot *shot) {
    if (shot->shows == SW_SHOWS_COLOUR && !shot->shows_flyable && isnan(shot->slice)) return;
    const sw_gaze *gaze = &shot->gaze;
    const int width = canvas->image.width;
    const float across = gaze->frame.width / width, down = gaze->frame.height / canvas->image.height;
#pragma omp parallel for schedule(dynamic, 4) num_threads(sw_threads(&(sw_work){stage->drawing.threads}))
    for (int y = first; y < first + rows; y++)
        for (int x = 0; x < width; x++) {
            const sw_point point = {gaze->frame.left + (x + 0.5f) * across,
                                    gaze->frame.top + (y + 0.5f) * down};
            const size_t pixel = (size_t)y * width + x;
            draw_pixel(stage, shot,
                       (ray){gaze->pose.position, sw_gaze_ray(gaze, point), gaze->near, INFINITY},
                       gaze->focal / across, (sw_rgb *)canvas->image.rgb + pixel, canvas->depth + pixel);
        }
}
