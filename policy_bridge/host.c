// Loading a compiled policy: a shared library here, an ONNX file in onnx.c.
#include "core/error.h"
#include "core/memory.h"
#include "policy_bridge/onnx.h"

#include <dlfcn.h>
#include <string.h>

// The library is never unloaded: its threads and exit handlers may outlive the policy.
static bool load_library(const sw_host_def *def, sw_policy *policy, sw_error *error) {
    SW_AUTO_FREE char *path = realpath(def->path, nullptr); // a bare name would be looked for elsewhere
    if (!path) return sw_fail_system(error, "Cannot open %s", def->path);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return sw_fail(error, SW_BAD_INPUT, "%s is neither a shared library that loads nor named .onnx (%s).",
                       def->path, dlerror());
    const char *(*open_policy)(sw_policy *, const char *) = dlsym(library, "sw_policy_open");
    if (!open_policy)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s has no function sw_policy_open; define it as splatwing/policy.h declares it.",
                       def->path);
    const char *fault = open_policy(policy, def->argument ? def->argument : "");
    if (fault) return sw_fail(error, SW_BAD_INPUT, "%s cannot start: %s", def->path, fault);
    if (policy->version != SW_POLICY_VERSION)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s states version %d of the interface, and this Splatwing has version %d; set `version` to "
            "SW_POLICY_VERSION and build it again.",
            def->path, policy->version, SW_POLICY_VERSION);
    return policy->act ||
           sw_fail(error, SW_BAD_INPUT, "%s leaves `act` null; set it in sw_policy_open.", def->path);
}

bool sw_is_onnx(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcasecmp(ending, ".onnx") == 0;
}

bool sw_policy_load(const sw_host_def *def, sw_policy *policy, sw_error *error) {
    *policy = (sw_policy){};
    if (sw_is_onnx(def->path) ? sw_onnx_load(def, policy, error) : load_library(def, policy, error))
        return true;
    *policy = (sw_policy){};
    return false;
}

void sw_policy_close(sw_policy *policy) {
    if (policy->close) policy->close(policy->self);
    *policy = (sw_policy){};
}
