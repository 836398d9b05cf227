// The policy's side of the shared-memory bridge, and the hosts of compiled policies. See docs/policies.md.
#pragma once

#include "splatwing/base.h"
#include "splatwing/policy.h"

// ---- A program that attaches to `splatwing eval --policy shm:NAME`

typedef struct sw_client sw_client;

// Waits up to `patience` seconds for a benchmark of this name, and tells it the policy's needs.
// `corpus` is as in sw_policy.
[[nodiscard]] sw_client *sw_client_attach(const char *name, const sw_needs *needs, const char *corpus,
                                          double patience, sw_error *error);
void sw_client_destroy(sw_client *client);

// Waits for a question. Its count is 0 once the benchmark is over. Fails if the benchmark has died.
[[nodiscard]] bool sw_client_next(sw_client *client, sw_batch *batch, sw_error *error);

// Says that the batch's `action` is filled.
void sw_client_answer(sw_client *client);

// Stops the benchmark, which shows this sentence.
void sw_client_fail(sw_client *client, const char *sentence);

// All of the above: attaches, and answers until the benchmark is over.
[[nodiscard]] bool sw_policy_serve(const sw_policy *policy, const char *name, double patience,
                                   sw_error *error);

// ---- Compiled policies

typedef struct sw_host_def {
    const char *path;        // an .onnx file, or else a shared library
    const char *argument;    // for a library's sw_policy_open; may be nullptr
    const char *onnxruntime; // ONNX Runtime's shared library; nullptr: the system's
    int threads;             // for ONNX Runtime; 0: its own choice
    bool cuda;               // ONNX Runtime's CUDA provider...
    int gpu;                 // ...on this device
} sw_host_def;

// Loads a policy into this process. For an ONNX file it first sets ORT_DISABLE_TELEMETRY=1 in the
// environment, so no other thread may be reading that.
[[nodiscard]] bool sw_policy_load(const sw_host_def *def, sw_policy *policy, sw_error *error);

// Safe on an all-zero policy.
void sw_policy_close(sw_policy *policy);

// Tells the benchmark of this name why there will be no policy.
void sw_client_decline(const char *name, const char *sentence);
