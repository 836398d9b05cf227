#include "scenes/worlds/sun.h"

#include "core/memory.h"
#include "scenes/worlds/solids.h"

constexpr float TEXEL = 0.012f; // m, at a grain of 1
constexpr float LIFT = 2.5f;    // texels: keeps a surface from shading itself

// x and y in texels.
static sw_vec3 on_map(const sw_sun *sun, sw_vec3 point) {
    const sw_vec3 turned = {sw_dot(point, sun->right) / sun->texel, sw_dot(point, sun->up) / sun->texel,
                            sw_dot(point, sun->towards)};
    return sw_sub(turned, sun->origin);
}

static void draw_triangle(sw_sun *sun, sw_vec3 a, sw_vec3 b, sw_vec3 c) {
    const sw_vec3 normal = sw_cross(sw_sub(b, a), sw_sub(c, a)), corner[] = {a, b, c, a};
    if (fabsf(normal.z) < 1e-6f) return;
    const float slope_x = -normal.x / normal.z, slope_y = -normal.y / normal.z;
    const sw_box box = sw_box_grow(sw_box_grow((sw_box){a, a}, b), c);
    for (int y = sw_max_int(0, (int)ceilf(box.min.y)); y <= box.max.y && y < sun->height; y++) {
        float left = box.max.x, right = box.min.x;
        for (const sw_vec3 *edge = corner; edge < corner + 3; edge++) {
            if ((edge[0].y <= y) == (edge[1].y <= y)) continue;
            const float crossing = sw_mix(edge[0].x, edge[1].x, (y - edge[0].y) / (edge[1].y - edge[0].y));
            left = sw_min(left, crossing);
            right = sw_max(right, crossing);
        }
        float *row = sun->nearest + (size_t)y * sun->width;
        const int last = sw_min_int((int)(right + 0.01f), sun->width - 1);
        for (int x = sw_max_int(0, (int)ceilf(left - 0.01f)); x <= last; x++)
            row[x] = sw_max(row[x], sw_min(a.z + slope_x * (x - a.x) + slope_y * (y - a.y), box.max.z));
    }
}

static void draw_patch(sw_sun *sun, const sw_vec3 corner[4]) {
    const sw_vec3 at[] = {on_map(sun, corner[0]), on_map(sun, corner[1]), on_map(sun, corner[2]),
                          on_map(sun, corner[3])};
    for (int i = 0; i < 2; i++) draw_triangle(sun, at[i], at[i + 1], at[i + 2]);
}

// A ceiling has no upper patch, and a thin one would let light seep in at the top of the walls.
static void draw_lid(sw_sun *sun, const sw_block *block) {
    if (block->cylinder || block->rounding > 0) return;
    sw_vec3 corner[4];
    for (int i = 0; i < 4; i++) corner[i] = sw_block_corner(block, 4 + i, 0);
    draw_patch(sun, corner);
}

bool sw_sun_cast(sw_sun *sun, const sw_model *model, sw_error *error) {
    *sun = (sw_sun){.right = sw_unit(sw_cross((sw_vec3){0, 0, 1}, model->weather.to_sun)),
                    .towards = model->weather.to_sun,
                    .texel = TEXEL * model->grain};
    sun->up = sw_cross(sun->towards, sun->right);
    sw_box box = SW_EMPTY_BOX;
    const sw_patch *end = model->patch + model->patches - model->sky_patches;
    for (const sw_patch *patch = model->patch; patch < end; patch++)
        for (int i = 0; i < 4; i++) box = sw_box_grow(box, on_map(sun, patch->corner[i]));
    box.min.z -= 1; // so that 0 in the map is behind everything
    sun->origin = box.min;
    sun->width = (int)(box.max.x - box.min.x) + 2;
    sun->height = (int)(box.max.y - box.min.y) + 2;
    sun->nearest = SW_NEW(float, (size_t)sun->width * sun->height, error);
    if (!sun->nearest) return false;
    for (const sw_patch *patch = model->patch; patch < end; patch++) draw_patch(sun, patch->corner);
    for (size_t leaf = 0; leaf < model->leaves; leaf++) {
        sw_vec3 corner[4];
        sw_leaf_corners(&model->leaf[leaf], corner);
        draw_patch(sun, corner);
    }
    for (size_t block = 0; block < model->blocks; block++) draw_lid(sun, &model->block[block]);
    return true;
}

void sw_sun_release(sw_sun *sun) { free(sun->nearest); }

float sw_sun_seen(const sw_sun *sun, sw_vec3 point) {
    const sw_vec3 at = on_map(sun, point);
    const int x = sw_clamp_int((int)at.x, 0, sun->width - 2), y = sw_clamp_int((int)at.y, 0, sun->height - 2);
    const float *row = sun->nearest + (size_t)y * sun->width + x, *next = row + sun->width;
    const float right = sw_clamp(at.x - x, 0, 1);
    return sw_mix(sw_mix(row[0] <= at.z, row[1] <= at.z, right),
                  sw_mix(next[0] <= at.z, next[1] <= at.z, right), sw_clamp(at.y - y, 0, 1));
}

float sw_sun_share(const sw_sun *sun, sw_vec3 point, sw_vec3 normal) {
    const float slant = sw_dot(normal, sun->towards);
    return slant > 0 ? slant * sw_sun_seen(sun, sw_add_scaled(point, normal, LIFT * sun->texel)) : 0;
}
