#include "core/h5.h"

#include "core/error.h"
#include "core/files.h"
#include "core/h5_sink.h"
#include "core/seal.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

constexpr size_t TYPE_BYTES[] = {[SW_H5_U8] = 1,  [SW_H5_U16] = 2, [SW_H5_I32] = 4, [SW_H5_U64] = 8,
                                 [SW_H5_F16] = 2, [SW_H5_F32] = 4, [SW_H5_F64] = 8};

struct sw_h5 {
    hid_t id;
    char *path;
    sw_draft draft; // these three serve a file being written
    sw_h5_sink sink;
    hid_t driver;
};

// A HANDLE is released at the end of its scope. HDF5 refuses an invalid one, so a chain of calls needs
// only its last result checked.
static void release(const hid_t *id) {
    if (*id > 0) H5Idec_ref(*id);
}
#define HANDLE [[gnu::cleanup(release)]] const hid_t

// Until the end of the scope, QUIETLY keeps other threads out of HDF5, which is often built without locks of
// its own. It also keeps HDF5 from printing, and then gives the host program its setting back.
typedef struct error_printer {
    H5E_auto2_t print;
    void *user;
} error_printer;

// After a header with a wrong checksum, HDF5 1.10 would end the program with lines about an "infinite loop".
static void stop_printing(void) { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }
static void exit_quietly(void) { (void)atexit(stop_printing); }

static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER;

static void enter(void) { pthread_mutex_lock(&in_use); }
static void leave(void) { pthread_mutex_unlock(&in_use); }

[[gnu::constructor]] static void survive_forks(void) { pthread_atfork(enter, leave, leave); }

static error_printer silence(void) {
    enter();
    error_printer printer = {};
    H5Eget_auto2(H5E_DEFAULT, &printer.print, &printer.user);
    stop_printing();
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, exit_quietly); // once HDF5 has started, so as to run before its own handler
    return printer;
}

static void restore(const error_printer *printer) {
    H5Eset_auto2(H5E_DEFAULT, printer->print, printer->user);
    leave();
}
#define QUIETLY [[maybe_unused, gnu::cleanup(restore)]] const error_printer host_printer = silence()

static bool check_written(const sw_h5 *file, bool succeeded, const char *name, sw_error *error) {
    errno = file->sink.failure;
    if (errno) return sw_fail_system(error, "Cannot write %s", file->path);
    return succeeded || sw_fail(error, SW_SYSTEM, "Cannot write %s: HDF5 refused \"%s\".", file->path, name);
}

static bool check_read(const sw_h5 *file, bool succeeded, const char *name, sw_error *error) {
    return succeeded || sw_fail(error, SW_BAD_INPUT,
                                "%s is damaged or of another kind: its \"%s\" is missing, unreadable or of "
                                "the wrong shape; make the file again.",
                                file->path, name);
}

static hid_t make_half_type(void) { // as h5py defines it
    const hid_t half = H5Tcopy(H5T_IEEE_F32LE);
    H5Tset_fields(half, 15, 10, 5, 0, 10);
    H5Tset_size(half, 2);
    H5Tset_ebias(half, 15);
    return half;
}

static hid_t make_type(sw_h5_type type) {
    if (type == SW_H5_F16) return make_half_type();
    const hid_t native[] = {[SW_H5_U8] = H5T_NATIVE_UINT8,  [SW_H5_U16] = H5T_NATIVE_UINT16,
                            [SW_H5_I32] = H5T_NATIVE_INT32, [SW_H5_U64] = H5T_NATIVE_UINT64,
                            [SW_H5_F32] = H5T_NATIVE_FLOAT, [SW_H5_F64] = H5T_NATIVE_DOUBLE};
    return H5Tcopy(native[type]);
}

static hid_t make_text_type(void) {
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);
    H5Tset_cset(text, H5T_CSET_UTF8);
    return text;
}

typedef struct extent {
    hsize_t size[SW_H5_MAX_RANK];
} extent;

static extent extent_of(sw_h5_shape shape) {
    return (extent){{shape.size[0], shape.size[1], shape.size[2], shape.size[3]}};
}

static hid_t make_space(sw_h5_shape shape) {
    if (shape.rank == 0) return H5Screate(H5S_SCALAR);
    return H5Screate_simple(shape.rank, extent_of(shape).size, nullptr);
}

static hid_t make_timeless(hid_t property_class) {
    const hid_t properties = H5Pcreate(property_class);
    H5Pset_obj_track_times(properties, false);
    return properties;
}

// Takes over both handles.
static bool describe(hid_t stored_type, hid_t stored_space, sw_h5_shape *shape) {
    HANDLE type = stored_type;
    HANDLE space = stored_space;
    *shape = (sw_h5_shape){.rank = H5Sget_simple_extent_ndims(space)};
    if (shape->rank < 0 || shape->rank > SW_H5_MAX_RANK || H5Sget_simple_extent_type(space) == H5S_NULL)
        return false;
    extent stored = {};
    H5Sget_simple_extent_dims(space, stored.size, nullptr);
    for (int axis = 0; axis < shape->rank; axis++) shape->size[axis] = stored.size[axis];
    for (; shape->type < (int)SW_COUNT(TYPE_BYTES); shape->type++) {
        HANDLE candidate = make_type(shape->type);
        if (H5Tequal(type, candidate) > 0) return true;
    }
    return false;
}

static bool describe_dataset(hid_t dataset, sw_h5_shape *shape) {
    return describe(H5Dget_type(dataset), H5Dget_space(dataset), shape);
}

static bool same_rows(sw_h5_shape a, sw_h5_shape b) {
    for (int axis = 1; axis < a.rank; axis++)
        if (a.size[axis] != b.size[axis]) return false;
    return a.type == b.type && a.rank == b.rank;
}

static bool same_shape(sw_h5_shape a, sw_h5_shape b) { return same_rows(a, b) && a.size[0] == b.size[0]; }

static bool holds_rows(hid_t dataset, size_t first, sw_h5_shape shape) {
    sw_h5_shape stored;
    return describe_dataset(dataset, &stored) && same_rows(shape, stored) && first <= stored.size[0] &&
           shape.size[0] <= stored.size[0] - first;
}

static hid_t select_rows(hid_t dataset, size_t first, sw_h5_shape shape) {
    const hid_t space = H5Dget_space(dataset);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, (extent){{first}}.size, nullptr, extent_of(shape).size,
                        nullptr);
    return space;
}

size_t sw_h5_row_bytes(sw_h5_shape shape) {
    size_t bytes = TYPE_BYTES[shape.type];
    for (int axis = 1; axis < shape.rank; axis++) bytes *= shape.size[axis];
    return bytes;
}

static sw_h5 *new_file(const char *path, sw_error *error) {
    SW_AUTO(sw_h5) *file = SW_NEW(sw_h5, 1, error);
    if (!file) return nullptr;
    file->path = sw_format(error, "%s", path);
    return file->path ? SW_TAKE(file) : nullptr;
}

sw_h5 *sw_h5_create(const char *path, sw_error *error) {
    SW_AUTO(sw_h5) *file = new_file(path, error);
    if (!file || !sw_draft_begin(&file->draft, path, error)) return nullptr;
    QUIETLY;
    file->sink.descriptor = file->draft.descriptor;
    file->driver = sw_h5_sink_register();
    HANDLE creation = make_timeless(H5P_FILE_CREATE);
    HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    // The 1.8 layout has checksums on its metadata and smaller groups than the oldest one.
    if (sw_h5_sink_attach(access, file->driver, &file->sink) >= 0 &&
        H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18) >= 0)
        file->id = H5Fcreate(file->draft.temporary, H5F_ACC_TRUNC, creation, access);
    return check_written(file, file->id > 0, "/", error) ? SW_TAKE(file) : nullptr;
}

static bool end_file(sw_h5 *file) {
    QUIETLY;
    const bool closed = file->id == 0 || H5Fclose(file->id) >= 0;
    file->id = 0;
    return closed;
}

bool sw_h5_seal(sw_h5 *file, sw_error *error) {
    const bool closed = end_file(file);
    if (!file->sink.failure) file->sink.failure = sw_seal_append(file->sink.descriptor);
    return check_written(file, closed, "/", error);
}

bool sw_h5_finish(sw_h5 *file, sw_error *error) {
    const bool closed = end_file(file);
    if (!file->sink.failure && fsync(file->sink.descriptor) != 0) file->sink.failure = errno;
    return check_written(file, closed, "/", error);
}

bool sw_h5_commit(sw_h5 *file, sw_error *error) {
    return (file->id > 0 ? sw_h5_finish(file, error) : check_written(file, true, "/", error)) &&
           sw_draft_commit(&file->draft, error);
}

static bool has_signature(const char *path, bool *found, sw_error *error) {
    constexpr char SIGNATURE[] = "\211HDF\r\n\032\n";
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file mapped = {};
    if (!sw_file_map(path, &mapped, error)) return false;
    *found = mapped.size >= sizeof SIGNATURE && memcmp(mapped.bytes, SIGNATURE, sizeof SIGNATURE - 1) == 0;
    return true;
}

bool sw_is_h5(const char *path) {
    bool found;
    return has_signature(path, &found, &(sw_error){}) && found;
}

sw_h5 *sw_h5_open(const char *path, sw_error *error) {
    bool is_h5;
    SW_AUTO(sw_h5) *file = new_file(path, error);
    if (!file || !has_signature(path, &is_h5, error)) return nullptr;
    QUIETLY;
    HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true); // our files never change, and cluster disks often lack locks
    file->id = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (file->id > 0) return SW_TAKE(file);
    sw_error_set(error, SW_BAD_INPUT, "%s is %s; copy it again, or remove it and make it anew.", path,
                 is_h5 ? "cut off or damaged" : "not an HDF5 file");
    return nullptr;
}

void sw_h5_close(sw_h5 *file) {
    if (!file) return;
    QUIETLY;
    release(&file->id);
    if (file->driver > 0) H5FDunregister(file->driver);
    sw_draft_end(&file->draft);
    free(file->path);
    free(file);
}

bool sw_h5_has(sw_h5 *file, const char *name) {
    QUIETLY;
    return H5Lexists(file->id, name, H5P_DEFAULT) > 0;
}

bool sw_h5_make_group(sw_h5 *file, const char *name, sw_error *error) {
    QUIETLY;
    HANDLE creation = make_timeless(H5P_GROUP_CREATE);
    HANDLE group = H5Gcreate2(file->id, name, H5P_DEFAULT, creation, H5P_DEFAULT);
    return check_written(file, group > 0, name, error);
}

bool sw_h5_link(sw_h5 *file, const char *target, const char *name, sw_error *error) {
    QUIETLY;
    const herr_t linked = H5Lcreate_hard(file->id, target, file->id, name, H5P_DEFAULT, H5P_DEFAULT);
    return check_written(file, linked >= 0, name, error);
}

static hid_t make_dataset(const sw_h5 *file, const char *name, sw_h5_shape shape, H5D_alloc_time_t placed) {
    HANDLE type = make_type(shape.type);
    HANDLE space = make_space(shape);
    HANDLE creation = make_timeless(H5P_DATASET_CREATE);
    H5Pset_alloc_time(creation, placed);
    return H5Dcreate2(file->id, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
}

bool sw_h5_write(sw_h5 *file, const char *name, sw_h5_shape shape, const void *values, sw_error *error) {
    QUIETLY;
    HANDLE dataset = make_dataset(file, name, shape, H5D_ALLOC_TIME_DEFAULT);
    HANDLE type = make_type(shape.type);
    return check_written(file, H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0, name,
                         error);
}

bool sw_h5_declare(sw_h5 *file, const char *name, sw_h5_shape shape, sw_error *error) {
    QUIETLY;
    HANDLE dataset = make_dataset(file, name, shape, H5D_ALLOC_TIME_EARLY);
    return check_written(file, dataset > 0, name, error);
}

// Where a row lies in the file, or HADDR_UNDEF unless the dataset has `shape`'s rows from there on.
static haddr_t find_rows(const sw_h5 *file, const char *name, size_t first, sw_h5_shape shape) {
    QUIETLY;
    HANDLE dataset = H5Dopen2(file->id, name, H5P_DEFAULT);
    const haddr_t start = holds_rows(dataset, first, shape) ? H5Dget_offset(dataset) : HADDR_UNDEF;
    return start == HADDR_UNDEF ? start : start + first * sw_h5_row_bytes(shape);
}

bool sw_h5_write_rows(sw_h5 *file, const char *name, size_t first, sw_h5_shape shape, const void *values,
                      sw_error *error) {
    const haddr_t address = find_rows(file, name, first, shape);
    if (address != HADDR_UNDEF)
        sw_h5_sink_write(&file->sink, address, shape.size[0] * sw_h5_row_bytes(shape), values);
    return check_written(file, address != HADDR_UNDEF, name, error);
}

bool sw_h5_shape_of(sw_h5 *file, const char *name, sw_h5_shape *shape, sw_error *error) {
    QUIETLY;
    HANDLE dataset = H5Dopen2(file->id, name, H5P_DEFAULT);
    return check_read(file, describe_dataset(dataset, shape), name, error);
}

bool sw_h5_locate(sw_h5 *file, const char *name, sw_h5_shape *shape, size_t *start, sw_error *error) {
    QUIETLY;
    HANDLE dataset = H5Dopen2(file->id, name, H5P_DEFAULT);
    const sw_h5_shape wanted = *shape;
    const bool fits = describe_dataset(dataset, shape) && same_rows(wanted, *shape);
    *start = fits ? H5Dget_offset(dataset) : HADDR_UNDEF;
    return check_read(file, *start != HADDR_UNDEF, name, error);
}

bool sw_h5_read(sw_h5 *file, const char *name, sw_h5_shape shape, void *values, sw_error *error) {
    QUIETLY;
    HANDLE dataset = H5Dopen2(file->id, name, H5P_DEFAULT);
    HANDLE type = make_type(shape.type);
    sw_h5_shape stored;
    const bool fits = describe_dataset(dataset, &stored) && same_shape(shape, stored);
    return check_read(file, fits && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0, name,
                      error);
}

bool sw_h5_read_rows(sw_h5 *file, const char *name, size_t first, sw_h5_shape shape, void *values,
                     sw_error *error) {
    QUIETLY;
    HANDLE dataset = H5Dopen2(file->id, name, H5P_DEFAULT);
    const bool fits = holds_rows(dataset, first, shape);
    HANDLE type = make_type(shape.type);
    HANDLE from = select_rows(dataset, first, shape);
    HANDLE to = make_space(shape);
    return check_read(file, fits && H5Dread(dataset, type, to, from, H5P_DEFAULT, values) >= 0, name, error);
}

bool sw_h5_has_attribute(sw_h5 *file, const char *object, const char *key) {
    QUIETLY;
    return H5Aexists_by_name(file->id, object, key, H5P_DEFAULT) > 0;
}

static bool set_attribute(const sw_h5 *file, const char *object, const char *key, hid_t type,
                          sw_h5_shape shape, const void *values, sw_error *error) {
    HANDLE space = make_space(shape);
    HANDLE attribute =
        H5Acreate_by_name(file->id, object, key, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    return check_written(file, H5Awrite(attribute, type, values) >= 0, key, error);
}

bool sw_h5_set(sw_h5 *file, const char *object, const char *key, sw_h5_shape shape, const void *values,
               sw_error *error) {
    QUIETLY;
    HANDLE type = make_type(shape.type);
    return set_attribute(file, object, key, type, shape, values, error);
}

bool sw_h5_set_text(sw_h5 *file, const char *object, const char *key, const char *text, sw_error *error) {
    QUIETLY;
    HANDLE type = make_text_type();
    return set_attribute(file, object, key, type, (sw_h5_shape){}, &text, error);
}

bool sw_h5_get(sw_h5 *file, const char *object, const char *key, sw_h5_shape shape, void *values,
               sw_error *error) {
    QUIETLY;
    HANDLE attribute = H5Aopen_by_name(file->id, object, key, H5P_DEFAULT, H5P_DEFAULT);
    HANDLE type = make_type(shape.type);
    sw_h5_shape stored;
    const bool fits =
        describe(H5Aget_type(attribute), H5Aget_space(attribute), &stored) && same_shape(shape, stored);
    return check_read(file, fits && H5Aread(attribute, type, values) >= 0, key, error);
}

char *sw_h5_get_text(sw_h5 *file, const char *object, const char *key, sw_error *error) {
    QUIETLY;
    HANDLE attribute = H5Aopen_by_name(file->id, object, key, H5P_DEFAULT, H5P_DEFAULT);
    HANDLE type = make_text_type();
    HANDLE space = H5Aget_space(attribute);
    char *stored = nullptr;
    const bool read = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, &stored) >= 0;
    char *text = check_read(file, read && stored, key, error) ? sw_format(error, "%s", stored) : nullptr;
    H5free_memory(stored);
    return text;
}
