// What a trajectory holds in a shard: the one table behind the writer and the reader.
#pragma once

#include "core/h5.h"
#include "splatwing/corpus.h"

typedef enum sw_field_id : int {
    SW_FIELD_TIME,
    SW_FIELD_POSE,
    SW_FIELD_STATE,
    SW_FIELD_ACTION,
    SW_FIELD_ACTION_FLOWN,
    SW_FIELD_PATH,
    SW_FLIGHT_FIELDS, // those above are arrays of an sw_flight; those below repeat for each camera
    SW_FIELD_RGB = SW_FLIGHT_FIELDS,
    SW_FIELD_JPEG,
    SW_FIELD_JPEG_OFFSETS,
    SW_FIELD_DEPTH,
    SW_FIELDS,
} sw_field_id;

typedef struct sw_field {
    const char *name, *ending; // a later camera's name goes between the two
    sw_h5_type type;
    bool is_picture;          // height and width come before the columns
    size_t columns;           // 0: no such axis
    size_t array_at, rows_at; // offsets in an sw_flight
    const char *units, *frame, *column_names;
} sw_field;

extern const sw_field sw_fields[SW_FIELDS];

// An attribute of a trajectory's group.
typedef struct sw_trait {
    const char *key;
    size_t offset; // in an sw_flight
    sw_h5_shape shape;
    bool is_optional; // left out where it is all zero
} sw_trait;

extern const sw_trait sw_traits[14];

// Whether a flight's group holds it.
bool sw_trait_is_set(const sw_trait *trait, const sw_flight *flight);

typedef struct sw_object_name {
    char text[96];
} sw_object_name;

sw_object_name sw_trajectory_name(size_t trajectory);

// A field's dataset in one trajectory, with `rows` rows. `camera` is 0 for the flight's own fields.
typedef struct sw_dataset {
    sw_object_name name;
    sw_h5_shape shape;
} sw_dataset;

sw_dataset sw_dataset_of(sw_field_id id, size_t trajectory, const sw_rig *rig, int camera, size_t rows);

// `camera` matters only to pictures.
size_t sw_field_row_bytes(sw_field_id id, const sw_camera *camera);

void *sw_flight_array(const sw_flight *flight, sw_field_id field);
size_t sw_flight_rows(const sw_flight *flight, sw_field_id field);
