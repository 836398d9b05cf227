#include "core/h5_sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr size_t LARGE_WRITE = 1 << 20; // bytes

typedef struct sink_file {
    H5FD_t base;
    sw_h5_sink *sink;
    haddr_t allocated, written; // the ends of HDF5's address space and of the file
} sink_file;

static H5FD_t *open_file(const char *, unsigned, hid_t access, haddr_t) {
    sink_file *file = calloc(1, sizeof *file);
    if (!file) return nullptr;
    file->sink = *(sw_h5_sink *const *)H5Pget_driver_info(access);
    return &file->base;
}

static herr_t close_file(H5FD_t *file) {
    free(file);
    return 0;
}

static herr_t query_features(const H5FD_t *, unsigned long *features) {
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
    return 0;
}

static haddr_t get_allocated(const H5FD_t *file, H5FD_mem_t) { return ((const sink_file *)file)->allocated; }
static haddr_t get_written(const H5FD_t *file, H5FD_mem_t) { return ((const sink_file *)file)->written; }

static herr_t set_allocated(H5FD_t *file, H5FD_mem_t, haddr_t end) {
    ((sink_file *)file)->allocated = end;
    return 0;
}

static herr_t read_bytes(H5FD_t *file, H5FD_mem_t, hid_t, haddr_t address, size_t size, void *bytes) {
    sw_h5_sink *sink = ((sink_file *)file)->sink;
    memset(bytes, 0, size); // what lies past the end
    if (pread(sink->descriptor, bytes, size, (off_t)address) < 0 && !sink->failure) sink->failure = errno;
    return 0;
}

void sw_h5_sink_write(sw_h5_sink *sink, haddr_t address, size_t size, const void *bytes) {
    for (size_t done = 0; done < size && !sink->failure;) {
        const ssize_t written =
            pwrite(sink->descriptor, (const char *)bytes + done, size - done, (off_t)(address + done));
        if (written < 0 && errno != EINTR) sink->failure = errno;
        if (written > 0) done += (size_t)written;
    }
    // The disk starts on large blocks now, so that the closing fsync has little to wait for.
    if (size >= LARGE_WRITE)
        sync_file_range(sink->descriptor, (off_t)address, (off_t)size, SYNC_FILE_RANGE_WRITE);
}

static herr_t write_bytes(H5FD_t *base, H5FD_mem_t, hid_t, haddr_t address, size_t size, const void *bytes) {
    sink_file *file = (sink_file *)base;
    sw_h5_sink_write(file->sink, address, size, bytes);
    if (address + size > file->written) file->written = address + size;
    return 0;
}

static herr_t fit_length(H5FD_t *base, hid_t, hbool_t) {
    sink_file *file = (sink_file *)base;
    if (!file->sink->failure && ftruncate(file->sink->descriptor, (off_t)file->allocated) != 0)
        file->sink->failure = errno;
    file->written = file->allocated;
    return 0;
}

hid_t sw_h5_sink_register(void) {
    static const H5FD_class_t driver = {
#ifdef H5FD_CLASS_VERSION
        .version = H5FD_CLASS_VERSION,
        .value = H5_VFD_RESERVED,
#endif
        .name = "splatwing",
        .maxaddr = INT64_MAX,
        .fc_degree = H5F_CLOSE_WEAK,
        .fapl_size = sizeof(sw_h5_sink *),
        .open = open_file,
        .close = close_file,
        .query = query_features,
        .get_eoa = get_allocated,
        .set_eoa = set_allocated,
        .get_eof = get_written,
        .read = read_bytes,
        .write = write_bytes,
        .truncate = fit_length,
        .fl_map = H5FD_FLMAP_DICHOTOMY,
    };
    return H5FDregister(&driver);
}

herr_t sw_h5_sink_attach(hid_t access, hid_t driver, sw_h5_sink *sink) {
    return H5Pset_driver(access, driver, &sink);
}
