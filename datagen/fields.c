#include "datagen/fields.h"

#include "core/members.h"

#include <stdio.h>
#include <string.h>

#define FLIGHT(array, rows)                                                                                  \
    .type = SW_H5_F32, .array_at = offsetof(sw_flight, array), .rows_at = offsetof(sw_flight, rows)
#define ACTION_MEANING                                                                                       \
    .columns = 4, .units = "m/s (3), rad/s", .frame = "body, levelled to the horizon",                       \
    .column_names = "vx vy vz yaw_rate"

const sw_field sw_fields[SW_FIELDS] = {
    [SW_FIELD_TIME] = {"time", FLIGHT(time, frames), .units = "s"},
    [SW_FIELD_POSE] = {"pose", FLIGHT(pose, frames), .columns = 7, .units = "m (3), unit quaternion (4)",
                       .frame = "world", .column_names = "x y z qx qy qz qw"},
    [SW_FIELD_STATE] = {"state", FLIGHT(state, frames), .columns = 13,
                        .units = "m/s (3), rad/s (3), m (3), unit quaternion (4)",
                        .frame = "body; the quaternion's yaw counts from the start",
                        .column_names = "vx vy vz wx wy wz goal_x goal_y goal_z qx qy qz qw"},
    [SW_FIELD_ACTION] = {"action", FLIGHT(action, frames), ACTION_MEANING},
    [SW_FIELD_ACTION_FLOWN] = {"action_flown", FLIGHT(action_flown, frames), ACTION_MEANING},
    [SW_FIELD_PATH] = {"path", FLIGHT(path.points, path.count), .columns = 3, .units = "m", .frame = "world",
                       .column_names = "x y z"},
    [SW_FIELD_RGB] = {"rgb", .type = SW_H5_U8, .columns = 3, .is_picture = true, .units = "sRGB",
                      .frame = "camera"},
    [SW_FIELD_JPEG] = {"rgb", "_jpeg", SW_H5_U8, .units = "JPEG files, end to end", .frame = "camera"},
    [SW_FIELD_JPEG_OFFSETS] = {"rgb", "_jpeg_offsets", SW_H5_U64, .units = "bytes"},
    [SW_FIELD_DEPTH] = {"depth", .type = SW_H5_U16, .is_picture = true, .units = "mm", .frame = "camera"},
};

const sw_trait sw_traits[] = {
    {"goal", offsetof(sw_flight, episode.goal), {SW_H5_F32, 1, {3}}},
    {"path_length", offsetof(sw_flight, path_length), {SW_H5_F32}},
    {"shortest_length", offsetof(sw_flight, episode.shortest_length), {SW_H5_F32}},
    {"hull_radius", offsetof(sw_flight, episode.hull_radius), {SW_H5_F32}},
    {"rejected", offsetof(sw_flight, rejected), {SW_H5_I32}},
    {"seed", offsetof(sw_flight, episode.seed), {SW_H5_U64}, true},
    {"wind", offsetof(sw_flight, episode.upset.wind), {SW_H5_F32, 1, {3}}, true},
    {"mass_change", offsetof(sw_flight, episode.upset.mass_change), {SW_H5_F32}, true},
    {"drag_change", offsetof(sw_flight, episode.upset.drag_change), {SW_H5_F32}, true},
    {"camera_shift", offsetof(sw_flight, episode.camera_shift), {SW_H5_F32, 1, {3}}, true},
    {"camera_turn", offsetof(sw_flight, episode.camera_turn), {SW_H5_F32, 1, {3}}, true},
    {"obstacles", offsetof(sw_flight, episode.obstacles.count), {SW_H5_I32}, true},
    {"obstacle_looks", offsetof(sw_flight, episode.obstacles.look), {SW_H5_I32, 1, {SW_MAX_OBSTACLES}}, true},
    {"obstacle_scripts",
     offsetof(sw_flight, episode.obstacles.script),
     {SW_H5_F32, 2, {SW_MAX_OBSTACLES, sizeof(sw_script) / sizeof(float)}},
     true},
};

bool sw_trait_is_set(const sw_trait *trait, const sw_flight *flight) {
    const size_t bytes = sw_h5_row_bytes(trait->shape) * (trait->shape.rank ? trait->shape.size[0] : 1);
    return !trait->is_optional || !sw_is_all_zero((const char *)flight + trait->offset, bytes);
}

sw_object_name sw_trajectory_name(size_t trajectory) {
    sw_object_name name;
    snprintf(name.text, sizeof name.text, "traj_%06zu", trajectory);
    return name;
}

sw_dataset sw_dataset_of(sw_field_id id, size_t trajectory, const sw_rig *rig, int camera, size_t rows) {
    const sw_field *field = &sw_fields[id];
    sw_dataset dataset = {sw_trajectory_name(trajectory), {field->type, 1, {rows}}};
    const size_t length = strlen(dataset.name.text);
    snprintf(dataset.name.text + length, sizeof dataset.name.text - length, "/%s%s%s%s", field->name,
             camera ? "_" : "", camera ? rig->name[camera] : "", field->ending ? field->ending : "");
    sw_h5_shape *shape = &dataset.shape;
    if (field->is_picture) {
        shape->size[shape->rank++] = rig->camera[camera].height;
        shape->size[shape->rank++] = rig->camera[camera].width;
    }
    if (field->columns) shape->size[shape->rank++] = field->columns;
    return dataset;
}

size_t sw_field_row_bytes(sw_field_id id, const sw_camera *camera) {
    const sw_field *field = &sw_fields[id];
    return sw_h5_row_bytes(SW_H5_SHAPE(field->type, 0,
                                       field->is_picture ? (size_t)camera->width * camera->height : 1,
                                       field->columns ? field->columns : 1));
}

void *sw_flight_array(const sw_flight *flight, sw_field_id field) {
    void *array;
    memcpy(&array, (const char *)flight + sw_fields[field].array_at, sizeof array);
    return array;
}

size_t sw_flight_rows(const sw_flight *flight, sw_field_id field) {
    return *(const size_t *)((const char *)flight + sw_fields[field].rows_at);
}
