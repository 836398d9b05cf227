// An ONNX model as a policy.
#pragma once

#include "splatwing/bridge.h"

// By its name.
bool sw_is_onnx(const char *path);

[[nodiscard]] bool sw_onnx_load(const sw_host_def *def, sw_policy *policy, sw_error *error);
