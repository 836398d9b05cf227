#include "tests/support/room.h"

#include "core/maths.h"
#include "tests/support/check.h"

sw_splat *add_splats(sw_splats *splats, size_t count) {
    sw_splat *grown = reallocarray(splats->splat, splats->count + count, sizeof *grown);
    if (!grown) abort();
    splats->splat = grown, splats->count += count;
    return grown + splats->count - count;
}

void add_panel(sw_splats *splats, sw_vec3 corner, sw_vec3 across, sw_vec3 along, float spacing,
               sw_vec3 colour) {
    const int columns = sw_max_int(1, lroundf(sw_length(across) / spacing));
    const int rows = sw_max_int(1, lroundf(sw_length(along) / spacing));
    sw_splat *next = add_splats(splats, (size_t)columns * rows);
    const sw_vec3 x = sw_unit(across), y = sw_unit(along);
    sw_splat splat = {.sigma = {0.6f * sw_length(across) / columns, 0.6f * sw_length(along) / rows, 0.002f},
                      .rotation = sw_quat_from_axes(x, y, sw_cross(x, y)),
                      .opacity = 0.95f,
                      .colour = {colour.x, colour.y, colour.z}};
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            splat.centre = sw_add_scaled(corner, across, (column + 0.5f) / columns);
            splat.centre = sw_add_scaled(splat.centre, along, (row + 0.5f) / rows);
            *next++ = splat;
        }
}

static void add_faces(sw_splats *splats, sw_box box, float spacing, sw_vec3 bottom, sw_vec3 top,
                      sw_vec3 sides) {
    const sw_vec3 size = sw_sub(box.max, box.min), x = {size.x, 0, 0}, y = {0, size.y, 0}, z = {0, 0, size.z};
    add_panel(splats, box.min, x, y, spacing, bottom);
    add_panel(splats, sw_add(box.min, z), x, y, spacing, top);
    for (int far = 0; far <= 1; far++) {
        add_panel(splats, sw_add_scaled(box.min, y, far), x, z, spacing, sides);
        add_panel(splats, sw_add_scaled(box.min, x, far), y, z, spacing, sides);
    }
}

void add_box(sw_splats *splats, sw_box box, float spacing) {
    const sw_vec3 blue = {0.1f, 0.2f, 0.9f};
    add_faces(splats, box, spacing, blue, blue, blue);
}

sw_splats *room_splats(sw_vec3 size, float spacing) {
    sw_error error;
    sw_splats *splats = sw_splats_create(0, 0, &error);
    assert_ok(splats, error);
    add_faces(splats, (sw_box){{}, size}, spacing, (sw_vec3){0.8f, 0.6f, 0.2f}, (sw_vec3){1, 1, 1},
              (sw_vec3){0.5f, 0.5f, 0.5f});
    return splats;
}

sw_splats *furnished_room_splats(void) {
    sw_splats *splats = room_splats((sw_vec3){8, 6, 3}, 0.1f);
    add_panel(splats, (sw_vec3){4, 0, 0}, (sw_vec3){0, 4, 0}, (sw_vec3){0, 0, 3}, 0.1f,
              (sw_vec3){0.8f, 0.2f, 0.2f});
    add_box(splats, (sw_box){{1.8f, 2.8f, 0}, {2.2f, 3.2f, 3}}, 0.05f);
    add_box(splats, (sw_box){{5.5f, 1.5f, 0}, {6.5f, 2.5f, 0.8f}}, 0.05f);
    return splats;
}

sw_quat turn_to(sw_up axis) {
    static const float quarters[] = {0, 1, -1, -1, 1, 0, 2};
    return sw_quat_about((sw_vec3){axis > SW_UP_MINUS_X, axis <= SW_UP_MINUS_X}, quarters[axis] * SW_PI / 2);
}

void move_splats(sw_splats *splats, sw_quat turn, float scale) {
    splats->sh_frame = sw_quat_mul(turn, splats->sh_frame);
    for (sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        splat->centre = sw_scale(sw_rotate(turn, splat->centre), scale);
        splat->sigma = sw_scale(splat->sigma, scale);
        splat->rotation = sw_quat_mul(turn, splat->rotation);
    }
}

float degrees_of(sw_quat turn) {
    return 2 * sw_atan2(sw_length((sw_vec3){turn.x, turn.y, turn.z}), fabsf(turn.w)) * 180 / SW_PI;
}

sw_scene *prepare_splats(sw_splats *splats) {
    sw_error error;
    sw_scene *scene = sw_scene_prepare(splats, &(sw_import_def){.up = SW_UP_PLUS_Z}, nullptr, &error);
    sw_splats_destroy(splats);
    assert_ok(scene, error);
    return scene;
}
