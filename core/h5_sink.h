// An HDF5 file driver that writes to an open descriptor and never tells HDF5 of a failure.
//
// After a failed write HDF5 cannot close the file, and crashes when the program exits. So the sink keeps
// the cause for its owner to look at, and drops all later writes.
#pragma once

#include <hdf5.h>

typedef struct sw_h5_sink {
    int descriptor;
    int failure; // errno of the first failure, or 0
} sw_h5_sink;

// Writes past HDF5, so it needs no lock. A failure goes to `sink`.
void sw_h5_sink_write(sw_h5_sink *sink, haddr_t address, size_t size, const void *bytes);

// Registers the driver, to be released with H5FDunregister after the file is closed.
hid_t sw_h5_sink_register(void);

// Makes files with these access properties go to `sink`, which must outlive them.
herr_t sw_h5_sink_attach(hid_t access, hid_t driver, sw_h5_sink *sink);
