// HDF5 files, for scenes and corpora. Objects go by their path in the file, such as "traj_000000/pose",
// so the file is the only handle. Threads take turns inside these calls, and each file is for one at a time.
#pragma once

#include "core/memory.h"

typedef enum sw_h5_type : int {
    SW_H5_U8,
    SW_H5_U16,
    SW_H5_I32,
    SW_H5_U64,
    SW_H5_F16,
    SW_H5_F32,
    SW_H5_F64,
} sw_h5_type;

constexpr int SW_H5_MAX_RANK = 4;

// An array's element type and shape. Its first axis counts rows. Rank 0 is a single value.
typedef struct sw_h5_shape {
    sw_h5_type type;
    int rank;
    size_t size[SW_H5_MAX_RANK];
} sw_h5_shape;

// SW_H5_SHAPE(SW_H5_F32, count, 3) is an array, and SW_H5_SHAPE(SW_H5_I32) a single value.
#define SW_H5_SHAPE(type, ...)                                                                               \
    ((sw_h5_shape){(type), SW_COUNT(((size_t[]){0, __VA_ARGS__})) - 1, {__VA_ARGS__}})

size_t sw_h5_row_bytes(sw_h5_shape shape);

typedef struct sw_h5 sw_h5;

// Starts a file that gets its name only from sw_h5_commit. Equal calls write equal bytes.
[[nodiscard]] sw_h5 *sw_h5_create(const char *path, sw_error *error);
[[nodiscard]] bool sw_h5_commit(sw_h5 *file, sw_error *error);

// Ends the file, and appends the checksum of core/seal.h.
[[nodiscard]] bool sw_h5_seal(sw_h5 *file, sw_error *error);

// Does the slow part of sw_h5_commit ahead of it: ends the file and syncs it.
[[nodiscard]] bool sw_h5_finish(sw_h5 *file, sw_error *error);

[[nodiscard]] sw_h5 *sw_h5_open(const char *path, sw_error *error);

// Releases the file. One that was created but not committed is removed.
void sw_h5_close(sw_h5 *file);
SW_DEFINE_AUTO(sw_h5, sw_h5_close)

// Whether `path` is a file that begins as HDF5 files do.
bool sw_is_h5(const char *path);

bool sw_h5_has(sw_h5 *file, const char *name);
[[nodiscard]] bool sw_h5_make_group(sw_h5 *file, const char *name, sw_error *error);

// Gives the object `target` a second name.
[[nodiscard]] bool sw_h5_link(sw_h5 *file, const char *target, const char *name, sw_error *error);

// Writes a whole dataset.
[[nodiscard]] bool sw_h5_write(sw_h5 *file, const char *name, sw_h5_shape shape, const void *values,
                               sw_error *error);

// Makes a dataset for sw_h5_write_rows to fill.
[[nodiscard]] bool sw_h5_declare(sw_h5 *file, const char *name, sw_h5_shape shape, sw_error *error);

// Writes the array `values`, of this shape, from row `first` on. Other threads need not wait for the disk.
[[nodiscard]] bool sw_h5_write_rows(sw_h5 *file, const char *name, size_t first, sw_h5_shape shape,
                                    const void *values, sw_error *error);

[[nodiscard]] bool sw_h5_shape_of(sw_h5 *file, const char *name, sw_h5_shape *shape, sw_error *error);

// For reading a dataset past HDF5: the byte at which it starts in the file. It must have `shape`'s type and
// kind of rows, and `shape` gets their number.
[[nodiscard]] bool sw_h5_locate(sw_h5 *file, const char *name, sw_h5_shape *shape, size_t *start,
                                sw_error *error);

// Reads a whole dataset, which must have exactly this type and shape.
[[nodiscard]] bool sw_h5_read(sw_h5 *file, const char *name, sw_h5_shape shape, void *values,
                              sw_error *error);

// Reads an array of this shape from row `first` on.
[[nodiscard]] bool sw_h5_read_rows(sw_h5 *file, const char *name, size_t first, sw_h5_shape shape,
                                   void *values, sw_error *error);

// Attributes of a group or a dataset. The object "/" is the file itself.
bool sw_h5_has_attribute(sw_h5 *file, const char *object, const char *key);
[[nodiscard]] bool sw_h5_set(sw_h5 *file, const char *object, const char *key, sw_h5_shape shape,
                             const void *values, sw_error *error);
[[nodiscard]] bool sw_h5_get(sw_h5 *file, const char *object, const char *key, sw_h5_shape shape,
                             void *values, sw_error *error);
[[nodiscard]] bool sw_h5_set_text(sw_h5 *file, const char *object, const char *key, const char *text,
                                  sw_error *error);

// A new string, to be released with free().
[[nodiscard]] char *sw_h5_get_text(sw_h5 *file, const char *object, const char *key, sw_error *error);
