// A model's needs are read from the names and shapes of its tensors, and from its metadata.
#include "policy_bridge/onnx.h"

#include "core/error.h"
#include "core/memory.h"
#include "policy_bridge/onnx_runtime.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct input_kind {
    const char *name;
    const char
        *axes; // after the batch's: Height, Width, frames N, a digit for that size, S for 13, * for any
    const char *form;
    size_t array_at; // in an sw_batch
    sw_element element;
    uint32_t flag;
} input_kind;

#define INPUT(name, axes, form, ...) {#name, axes, form, offsetof(sw_batch, name), __VA_ARGS__}
static const input_kind KINDS[] = {
    INPUT(rgb, "HW3", "uint8 (B,H,W,3)", SW_ELEMENT_BYTE, SW_INPUT_RGB),
    INPUT(goal_rgb, "HW3", "uint8 (B,H,W,3)", SW_ELEMENT_BYTE, SW_INPUT_GOAL_RGB),
    INPUT(rgb_history, "NHW3", "uint8 (B,N,H,W,3) with a fixed N", SW_ELEMENT_BYTE),
    INPUT(depth, "HW", "float32 (B,H,W)", SW_ELEMENT_FLOAT, SW_INPUT_DEPTH),
    INPUT(state, "S", "float32 (B,13)", SW_ELEMENT_FLOAT, SW_INPUT_STATE),
    INPUT(goal_mask, "2", "float32 (B,2)", SW_ELEMENT_FLOAT),
    INPUT(noise, "*", "float32 (B,...) with fixed sizes", SW_ELEMENT_FLOAT),
    INPUT(memory, "*", "float32 (B,...) with fixed sizes", SW_ELEMENT_FLOAT),
};

typedef struct model {
    sw_session *session;
    sw_needs needs;
    char *corpus;
    sw_tensors inputs;
    const input_kind *kind[SW_MAX_TENSORS];
    sw_tensors outputs; // the answer, and then any memory
    sw_error fault;
} model;

static void close_model(void *user) {
    model *self = user;
    sw_session_destroy(self->session);
    free(self->corpus);
    free(self);
}
SW_DEFINE_AUTO(model, close_model)

// In one row of the batch. 0 if an axis is open, or there are too many.
static int32_t values_of(const sw_tensor *tensor) {
    int64_t values = 1;
    for (int axis = 1; axis < tensor->rank; axis++) {
        if (tensor->size[axis] < 0 || tensor->size[axis] > INT32_MAX / values) return 0;
        values *= tensor->size[axis];
        if (values == 0) return 0;
    }
    return (int32_t)values;
}

static const char *shape_of(const sw_tensor *tensor, char text[static 200]) {
    int length = 0;
    *text = '\0';
    for (int axis = 0; axis < tensor->rank; axis++)
        length += tensor->size[axis] < 0 ? sprintf(text + length, ",?")
                                         : sprintf(text + length, ",%lld", (long long)tensor->size[axis]);
    return text + (length > 0);
}

// An open axis agrees with anything.
static bool agree(int32_t *need, int64_t size) {
    if (size > 0 && size <= INT32_MAX && *need == 0) *need = (int32_t)size;
    return size < 0 || size == *need;
}

static bool fits(const input_kind *kind, sw_tensor *tensor, sw_needs *needs) {
    if (tensor->element != kind->element || tensor->rank < 2) return false;
    if (*kind->axes == '*')
        return (*(strcmp(kind->name, "noise") == 0 ? &needs->noise : &needs->memory) = values_of(tensor)) > 0;
    if (tensor->rank != 1 + (int)strlen(kind->axes)) return false;
    for (int axis = 1; axis < tensor->rank; axis++) {
        const char letter = kind->axes[axis - 1];
        int32_t fixed = letter == 'S' ? SW_STATE_FLOATS : letter - '0';
        int32_t *need = letter == 'H'   ? &needs->height
                        : letter == 'W' ? &needs->width
                        : letter == 'N' ? &needs->history
                                        : &fixed;
        if (!agree(need, tensor->size[axis]) || (letter == 'N' && *need == 0)) return false;
        if (need == &fixed) tensor->size[axis] = fixed;
    }
    return true;
}

static bool read_input(model *self, int index, const char *path, sw_error *error) {
    sw_tensor *tensor = &self->inputs.tensor[index];
    const input_kind *kind = KINDS;
    while (kind < KINDS + SW_COUNT(KINDS) && strcmp(kind->name, tensor->name) != 0) kind++;
    if (kind == KINDS + SW_COUNT(KINDS))
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s has an input named \"%s\"; name its inputs from rgb, goal_rgb, rgb_history, depth, "
            "state, goal_mask, noise and memory.",
            path, tensor->name);
    if (!fits(kind, tensor, &self->needs) || tensor->size[0] > 1)
        return sw_fail(
            error, SW_BAD_INPUT,
            "In %s, the input %s has the wrong shape (%s) or type; export it as %s, with B open or 1 "
            "and all pictures of one size.",
            path, kind->name, shape_of(tensor, (char[200]){}), kind->form);
    if (tensor->size[0] == 1) self->needs.max_batch = 1;
    self->needs.inputs |= kind->flag;
    self->kind[index] = kind;
    return true;
}

static bool choose_output(model *self, const sw_tensors *all, const char *name) {
    for (int i = 0; i < all->count; i++)
        if (strcmp(all->tensor[i].name, name) == 0) {
            self->outputs.tensor[self->outputs.count++] = all->tensor[i];
            return true;
        }
    return false;
}

static int answer_values(const sw_needs *needs) {
    return needs->answer == SW_ANSWER_COMMANDS ? SW_COMMAND_FLOATS : SW_WAYPOINT_FLOATS;
}

static bool read_outputs(model *self, const sw_tensors *all, const char *path, sw_error *error) {
    sw_needs *needs = &self->needs;
    if (!choose_output(self, all, "action")) needs->answer = SW_ANSWER_WAYPOINTS;
    if (needs->answer == SW_ANSWER_WAYPOINTS && !choose_output(self, all, "waypoints"))
        return sw_fail(error, SW_BAD_INPUT, "%s has no output named action or waypoints; name its answer so.",
                       path);
    if (needs->memory && !choose_output(self, all, "memory_out"))
        return sw_fail(error, SW_BAD_INPUT, "%s reads memory but has no output named memory_out; add one.",
                       path);
    const sw_tensor *answer = self->outputs.tensor;
    if (answer->rank == 3 && !agree(&needs->chunk, answer->size[1]))
        return sw_fail(error, SW_BAD_INPUT,
                       "In %s, splatwing_chunk is not the length of %s; make them agree.", path,
                       answer->name);
    if (answer->rank == 3 && needs->chunk == 0)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s leaves the length of %s open; fix it, or state it in the metadata as splatwing_chunk.", path,
            answer->name);
    if (needs->chunk == 0) needs->chunk = 1;
    return true;
}

static bool read_metadata(model *self, const char *path, sw_error *error) {
    sw_needs *needs = &self->needs;
    const struct {
        const char *key;
        int32_t *whole;
        float *real;
    } NUMBERS[] = {{"splatwing_chunk", &needs->chunk},
                   {"splatwing_flown", &needs->flown},
                   {"splatwing_history_stride", &needs->history_stride},
                   {"splatwing_interval", .real = &needs->interval},
                   {"splatwing_rate", .real = &needs->rate}};
    for (size_t i = 0; i < SW_COUNT(NUMBERS); i++) {
        SW_AUTO_FREE char *text = sw_session_metadata(self->session, NUMBERS[i].key, error);
        if (!text) return false;
        char *end;
        const double number = strtod(text, &end);
        if (*end || !(number >= 0 && number <= 1e6) || (NUMBERS[i].whole && number != (int32_t)number))
            return sw_fail(error, SW_BAD_INPUT, "In %s, the metadata's %s is \"%.40s\"; give a %snumber.",
                           path, NUMBERS[i].key, text, NUMBERS[i].whole ? "whole " : "");
        if (NUMBERS[i].whole) *NUMBERS[i].whole = (int32_t)number;
        if (NUMBERS[i].real) *NUMBERS[i].real = (float)number;
    }
    return (self->corpus = sw_session_metadata(self->session, "splatwing_corpus", error));
}

static void bind_inputs(model *self, const sw_batch *batch) {
    for (int i = 0; i < self->inputs.count; i++) {
        sw_tensor *tensor = &self->inputs.tensor[i];
        const input_kind *kind = self->kind[i];
        memcpy(&tensor->data, (const char *)batch + kind->array_at, sizeof tensor->data);
        tensor->size[0] = batch->count;
        const char *height = strchr(kind->axes, 'H');
        if (!height) continue;
        int64_t *sides = tensor->size + 1 + (height - kind->axes);
        sides[0] = batch->height, sides[1] = batch->width;
    }
}

// `last` is the size that the last axis must have, or 0 for any.
static bool collect(const sw_tensor *output, int rows, int values, int last, float *into, sw_error *error) {
    if (output->element != SW_ELEMENT_FLOAT || output->rank < 2 || output->size[0] != rows ||
        values_of(output) != values || (last && output->size[output->rank - 1] != last))
        return sw_fail(error, SW_BAD_INPUT,
                       "its output %s has the wrong shape (%s) or type, where float32 (%d,%d,%d) is due",
                       output->name, shape_of(output, (char[200]){}), rows, last ? values / last : 1,
                       last ? last : values);
    memcpy(into, output->data, sizeof(float) * rows * values);
    return true;
}

static const char *act(void *user, const sw_batch *batch) {
    model *self = user;
    const sw_needs *needs = &self->needs;
    const sw_tensor *outputs = self->outputs.tensor;
    const int last = answer_values(needs);
    bind_inputs(self, batch);
    const bool has_acted =
        sw_session_run(self->session, &self->inputs, &self->outputs, &self->fault) &&
        collect(&outputs[0], batch->count, needs->chunk * last, last, batch->action, &self->fault) &&
        (!needs->memory || collect(&outputs[1], batch->count, needs->memory, 0, batch->memory, &self->fault));
    return has_acted ? nullptr : self->fault.message;
}

bool sw_onnx_load(const sw_host_def *def, sw_policy *policy, sw_error *error) {
    if (access(def->path, R_OK) != 0) return sw_fail_system(error, "Cannot open %s", def->path);
    SW_AUTO(model) *self = SW_NEW(model, 1, error);
    sw_tensors outputs;
    if (self) self->session = sw_session_open(def, &self->inputs, &outputs, error);
    if (!self || !self->session || !read_metadata(self, def->path, error)) return false;
    for (int i = 0; i < self->inputs.count; i++)
        if (!read_input(self, i, def->path, error)) return false;
    if (!read_outputs(self, &outputs, def->path, error)) return false;
    *policy = (sw_policy){SW_POLICY_VERSION, self->needs, self->corpus, self, act, close_model};
    self = nullptr;
    return true;
}
