// The runtime is loaded when it is wanted, so Splatwing builds without it and takes whichever release, for
// CPU or GPU, the user has. Its C API is one table of functions that only ever grows at the end, and its
// wheels come without a header, so the few that are used are called by their places in that table.
#include "policy_bridge/onnx_runtime.h"

#include "core/error.h"
#include "core/memory.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

constexpr uint32_t API_VERSION = 17; // release 1.17
constexpr int LOG_FATAL_ONLY = 4;    // errors come back as statuses
constexpr int ARENA_ALLOCATOR = 1;
constexpr int DEFAULT_MEMORY = 0;

typedef void *object; // any of the runtime's own
typedef void *status; // null on success

#define FUNCTIONS(X)                                                                                         \
    X(2, const char *, GetErrorMessage, status)                                                              \
    X(3, status, CreateEnv, int, const char *, object *)                                                     \
    X(7, status, CreateSession, object, const char *, object, object *)                                      \
    X(9, status, Run, object, object, const char **, object *, size_t, const char **, size_t, object *)      \
    X(10, status, CreateSessionOptions, object *)                                                            \
    X(24, status, SetIntraOpNumThreads, object, int)                                                         \
    X(30, status, SessionGetInputCount, object, size_t *)                                                    \
    X(31, status, SessionGetOutputCount, object, size_t *)                                                   \
    X(33, status, SessionGetInputTypeInfo, object, size_t, object *)                                         \
    X(34, status, SessionGetOutputTypeInfo, object, size_t, object *)                                        \
    X(36, status, SessionGetInputName, object, size_t, object, char **)                                      \
    X(37, status, SessionGetOutputName, object, size_t, object, char **)                                     \
    X(49, status, CreateTensorWithDataAsOrtValue, object, void *, size_t, const int64_t *, size_t, int,      \
      object *)                                                                                              \
    X(51, status, GetTensorMutableData, object, void **)                                                     \
    X(55, status, CastTypeInfoToTensorInfo, object, object *)                                                \
    X(60, status, GetTensorElementType, object, sw_element *)                                                \
    X(61, status, GetDimensionsCount, object, size_t *)                                                      \
    X(62, status, GetDimensions, object, int64_t *, size_t)                                                  \
    X(65, status, GetTensorTypeAndShape, object, object *)                                                   \
    X(69, status, CreateCpuMemoryInfo, int, int, object *)                                                   \
    X(76, status, AllocatorFree, object, void *)                                                             \
    X(78, status, GetAllocatorWithDefaultOptions, object *)                                                  \
    X(92, void, ReleaseEnv, object)                                                                          \
    X(93, void, ReleaseStatus, status)                                                                       \
    X(94, void, ReleaseMemoryInfo, object)                                                                   \
    X(95, void, ReleaseSession, object)                                                                      \
    X(96, void, ReleaseValue, object)                                                                        \
    X(98, void, ReleaseTypeInfo, object)                                                                     \
    X(99, void, ReleaseTensorTypeAndShapeInfo, object)                                                       \
    X(100, void, ReleaseSessionOptions, object)                                                              \
    X(111, status, SessionGetModelMetadata, object, object *)                                                \
    X(116, status, ModelMetadataLookupCustomMetadataMap, object, object, const char *, char **)              \
    X(118, void, ReleaseModelMetadata, object)                                                               \
    X(130, status, AddSessionConfigEntry, object, const char *, const char *)                                \
    X(204, status, SessionOptionsAppendExecutionProvider_CUDA_V2, object, object)                            \
    X(205, status, CreateCUDAProviderOptions, object *)                                                      \
    X(206, status, UpdateCUDAProviderOptions, object, const char **, const char **, size_t)                  \
    X(208, void, ReleaseCUDAProviderOptions, object)

typedef struct functions {
#define DECLARE(place, result, name, ...) typeof(result(__VA_ARGS__)) *name;
    FUNCTIONS(DECLARE)
} functions;

typedef struct entry_point {
    void *const *(*table_for)(uint32_t version);
    const char *(*release)(void);
} entry_point;

struct sw_session {
    functions api;
    char *path;
    object environment, allocator, memory, options, session, metadata;
    object results[SW_MAX_TENSORS];
};
SW_DEFINE_AUTO(sw_session, sw_session_destroy)

static bool succeeded(const sw_session *self, status result, sw_error *error) {
    if (!result) return true;
    sw_error_set(error, SW_BAD_INPUT, "ONNX Runtime cannot run %s: %s", self->path,
                 self->api.GetErrorMessage(result));
    self->api.ReleaseStatus(result);
    return false;
}
#define CALL(name, ...) succeeded(self, self->api.name(__VA_ARGS__), error)

static bool load_runtime(functions *api, const char *path, sw_error *error) {
    // The official builds report to their makers unless this is set before they start.
    if (setenv("ORT_DISABLE_TELEMETRY", "1", true) != 0)
        return sw_fail_system(error, "Cannot switch off ONNX Runtime's telemetry");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const entry_point *(*enter)(void) = library ? dlsym(library, "OrtGetApiBase") : nullptr;
    if (!enter)
        return sw_fail(
            error, SW_SYSTEM,
            "Cannot load ONNX Runtime (%s); run pip install onnxruntime in the active environment, or "
            "name its library in SPLATWING_ONNXRUNTIME.",
            dlerror());
    void *const *table = enter()->table_for(API_VERSION);
    if (!table)
        return sw_fail(error, SW_SYSTEM, "%s is ONNX Runtime %s; install release 1.%u or later.", path,
                       enter()->release(), API_VERSION);
#define FETCH(place, result, name, ...) api->name = table[place];
    FUNCTIONS(FETCH)
    return true;
}

static void release_results(sw_session *self) {
    for (int i = 0; i < SW_MAX_TENSORS && self->results[i]; i++)
        self->api.ReleaseValue(SW_TAKE(self->results[i]));
}

void sw_session_destroy(sw_session *self) {
    if (!self) return;
    release_results(self);
    if (self->metadata) self->api.ReleaseModelMetadata(self->metadata);
    if (self->session) self->api.ReleaseSession(self->session);
    if (self->options) self->api.ReleaseSessionOptions(self->options);
    if (self->memory) self->api.ReleaseMemoryInfo(self->memory);
    if (self->environment) self->api.ReleaseEnv(self->environment);
    free(self->path);
    free(self);
}

static bool use_cuda(sw_session *self, int gpu, sw_error *error) {
    char device[16];
    snprintf(device, sizeof device, "%d", gpu);
    object cuda = nullptr;
    const bool is_used =
        CALL(CreateCUDAProviderOptions, &cuda) &&
        CALL(UpdateCUDAProviderOptions, cuda, (const char *[]){"device_id"}, (const char *[]){device}, 1) &&
        CALL(SessionOptionsAppendExecutionProvider_CUDA_V2, self->options, cuda);
    if (cuda) self->api.ReleaseCUDAProviderOptions(cuda);
    if (is_used) return true;
    const sw_error cause = *error;
    return sw_fail(error, SW_DEVICE, "CUDA needs onnxruntime-gpu and a GPU; install them, or use the CPU. %s",
                   cause.message);
}

static bool read_shape(const sw_session *self, object shape, sw_tensor *tensor, sw_error *error) {
    size_t rank = 0;
    if (!shape || !CALL(GetDimensionsCount, shape, &rank) || rank > SW_MAX_RANK)
        return sw_fail(error, SW_BAD_INPUT,
                       "In %s, \"%s\" is not a tensor of at most %d axes; export it as one.", self->path,
                       tensor->name, SW_MAX_RANK);
    tensor->rank = (int)rank;
    return CALL(GetTensorElementType, shape, &tensor->element) &&
           CALL(GetDimensions, shape, tensor->size, rank);
}

static bool describe(const sw_session *self, bool is_input, size_t index, sw_tensor *tensor,
                     sw_error *error) {
    const functions *api = &self->api;
    auto get_name = is_input ? api->SessionGetInputName : api->SessionGetOutputName;
    auto get_type = is_input ? api->SessionGetInputTypeInfo : api->SessionGetOutputTypeInfo;
    char *name;
    object type, shape;
    if (!succeeded(self, get_name(self->session, index, self->allocator, &name), error)) return false;
    snprintf(tensor->name, sizeof tensor->name, "%s", name);
    if (!CALL(AllocatorFree, self->allocator, name) ||
        !succeeded(self, get_type(self->session, index, &type), error))
        return false;
    const bool is_read =
        CALL(CastTypeInfoToTensorInfo, type, &shape) && read_shape(self, shape, tensor, error);
    api->ReleaseTypeInfo(type);
    return is_read;
}

static bool list(const sw_session *self, bool is_input, sw_tensors *tensors, sw_error *error) {
    size_t count;
    if (!(is_input ? CALL(SessionGetInputCount, self->session, &count)
                   : CALL(SessionGetOutputCount, self->session, &count)))
        return false;
    if (count > SW_MAX_TENSORS)
        return sw_fail(error, SW_BAD_INPUT, "%s has over %d inputs or outputs; export only the policy's.",
                       self->path, SW_MAX_TENSORS);
    for (tensors->count = 0; tensors->count < (int)count; tensors->count++)
        if (!describe(self, is_input, tensors->count, &tensors->tensor[tensors->count], error)) return false;
    return true;
}

sw_session *sw_session_open(const sw_host_def *def, sw_tensors *inputs, sw_tensors *outputs,
                            sw_error *error) {
    SW_AUTO(sw_session) *self = SW_NEW(sw_session, 1, error);
    if (self) self->path = sw_format(error, "%s", def->path);
    const bool is_open =
        self && self->path &&
        load_runtime(&self->api, def->onnxruntime ? def->onnxruntime : "libonnxruntime.so.1", error) &&
        CALL(CreateEnv, LOG_FATAL_ONLY, "splatwing", &self->environment) &&
        CALL(GetAllocatorWithDefaultOptions, &self->allocator) &&
        CALL(CreateCpuMemoryInfo, ARENA_ALLOCATOR, DEFAULT_MEMORY, &self->memory) &&
        CALL(CreateSessionOptions, &self->options) &&
        CALL(SetIntraOpNumThreads, self->options, def->threads) &&
        // The renderer wants the cores between runs.
        CALL(AddSessionConfigEntry, self->options, "session.intra_op.allow_spinning", "0") &&
        (!def->cuda || use_cuda(self, def->gpu, error)) &&
        CALL(CreateSession, self->environment, def->path, self->options, &self->session) &&
        CALL(SessionGetModelMetadata, self->session, &self->metadata) && list(self, true, inputs, error) &&
        list(self, false, outputs, error);
    return is_open ? SW_TAKE(self) : nullptr;
}

char *sw_session_metadata(const sw_session *self, const char *key, sw_error *error) {
    char *value;
    if (!CALL(ModelMetadataLookupCustomMetadataMap, self->metadata, self->allocator, key, &value))
        return nullptr;
    SW_AUTO_FREE char *copy = sw_format(error, "%s", value ? value : "");
    return !value || CALL(AllocatorFree, self->allocator, value) ? SW_TAKE(copy) : nullptr;
}

static bool wrap(const sw_session *self, const sw_tensor *tensor, object *value, sw_error *error) {
    size_t bytes = tensor->element == SW_ELEMENT_FLOAT ? sizeof(float) : 1;
    for (int axis = 0; axis < tensor->rank; axis++) bytes *= tensor->size[axis];
    return CALL(CreateTensorWithDataAsOrtValue, self->memory, tensor->data, bytes, tensor->size, tensor->rank,
                tensor->element, value);
}

static bool unwrap(const sw_session *self, object value, sw_tensor *tensor, sw_error *error) {
    object shape;
    if (!CALL(GetTensorTypeAndShape, value, &shape)) return false;
    const bool is_read = read_shape(self, shape, tensor, error);
    self->api.ReleaseTensorTypeAndShapeInfo(shape);
    return is_read && CALL(GetTensorMutableData, value, &tensor->data);
}

bool sw_session_run(sw_session *self, const sw_tensors *inputs, sw_tensors *outputs, sw_error *error) {
    const char *input_names[SW_MAX_TENSORS], *output_names[SW_MAX_TENSORS];
    object values[SW_MAX_TENSORS] = {};
    release_results(self);
    bool has_run = true;
    for (int i = 0; i < inputs->count; i++) {
        input_names[i] = inputs->tensor[i].name;
        has_run = has_run && wrap(self, &inputs->tensor[i], &values[i], error);
    }
    for (int i = 0; i < outputs->count; i++) output_names[i] = outputs->tensor[i].name;
    has_run = has_run && CALL(Run, self->session, nullptr, input_names, values, inputs->count, output_names,
                              outputs->count, self->results);
    for (int i = 0; i < inputs->count && values[i]; i++) self->api.ReleaseValue(values[i]);
    for (int i = 0; i < outputs->count; i++)
        has_run = has_run && unwrap(self, self->results[i], &outputs->tensor[i], error);
    return has_run;
}
