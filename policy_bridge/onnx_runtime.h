// As much of ONNX Runtime as a policy needs: a session, its tensors' shapes, its metadata, and a run.
#pragma once

#include "splatwing/bridge.h"

constexpr int SW_MAX_TENSORS = 16;
constexpr int SW_MAX_RANK = 8;

typedef enum sw_element : int { SW_ELEMENT_FLOAT = 1, SW_ELEMENT_BYTE = 2 } sw_element; // ONNX's own numbers

typedef struct sw_tensor {
    char name[64];
    sw_element element;
    int rank;
    int64_t size[SW_MAX_RANK]; // negative where the model leaves it open
    void *data;
} sw_tensor;

typedef struct sw_tensors {
    int count;
    sw_tensor tensor[SW_MAX_TENSORS];
} sw_tensors;

typedef struct sw_session sw_session;

// Fills the lists with what the model declares.
[[nodiscard]] sw_session *sw_session_open(const sw_host_def *def, sw_tensors *inputs, sw_tensors *outputs,
                                          sw_error *error);
void sw_session_destroy(sw_session *self);

// A value of the model's metadata, or "" if it has none. To be released with free().
[[nodiscard]] char *sw_session_metadata(const sw_session *self, const char *key, sw_error *error);

// Reads the inputs in place. Fills the outputs, chosen by name, whose data last until the next run.
[[nodiscard]] bool sw_session_run(sw_session *self, const sw_tensors *inputs, sw_tensors *outputs,
                                  sw_error *error);
