// The public face of the renderer: checks, the choice of backend, and poses cut into windows.
#include "core/error.h"
#include "core/maths.h"
#include "core/memory.h"
#include "core/work.h"
#include "renderer/backend.h"

constexpr size_t windows_per_job = 4096;
constexpr size_t max_splats = 1 << 30;

struct sw_renderer {
    const sw_backend *backend;
    void *state;
    char *hardware; // in place of the backend's words, or nullptr
    sw_renderer_def def;
    sw_scene_traits scene;
    sw_window *windows; // (window_capacity)
    size_t window_capacity;
};

SW_DEFINE_AUTO(sw_renderer, sw_renderer_destroy)

static bool check_setting(const char *name, int value, int highest, sw_error *error) {
    return (value >= 0 && value <= highest) ||
           sw_fail(error, SW_BAD_ARGUMENT, "The renderer's %s is %d; it must be from 0 to %d.", name, value,
                   highest);
}

static bool check_def(const sw_renderer_def *def, const sw_splats *splats, sw_error *error) {
    if (!check_setting("object_count", def->object_count, SW_MAX_OBJECTS, error)) return false;
    size_t count = 0;
    for (int body = 0; body <= def->object_count; body++) count += splats_of_body(splats, def, body)->count;
    if (count > max_splats)
        return sw_fail(error, SW_BAD_INPUT,
                       "The scene has %zu splats, and the renderer takes %zu; use a coarser level.", count,
                       max_splats);
    return check_setting("device", def->device, SW_DEVICE_REFERENCE, error) &&
           check_setting("filter", def->filter, SW_FILTER_CLASSIC, error) &&
           check_setting("supersample", def->supersample, SW_MAX_SUPERSAMPLE, error) &&
           check_setting("threads", def->threads, 4096, error) &&
           check_setting("simd", def->simd, SW_SIMD_AVX512, error);
}

sw_renderer *sw_renderer_create_on(const sw_backend *backend, const sw_splats *splats,
                                   const sw_renderer_def *def, sw_error *error) {
    if (!check_def(def, splats, error)) return nullptr;
    SW_AUTO(sw_renderer) *renderer = SW_NEW(sw_renderer, 1, error);
    if (!renderer) return nullptr;
    *renderer =
        (sw_renderer){.backend = backend, .def = *def, .scene = {splats->antialiased, splats->sh_frame}};
    renderer->def.supersample = sw_max_int(def->supersample, 1);
    renderer->def.threads = sw_threads(&(sw_work){.threads = def->threads});
    // Merged splats keep their weight, which the classic rule does not.
    renderer->def.full_detail |= def->filter == SW_FILTER_CLASSIC;
    renderer->state = backend->create(splats, &renderer->def, error);
    renderer->def.objects = nullptr; // the caller may free them
    return renderer->state ? SW_TAKE(renderer) : nullptr;
}

sw_renderer *sw_renderer_create(const sw_splats *splats, const sw_renderer_def *def, sw_error *error) {
    if (def->device == SW_DEVICE_REFERENCE)
        return sw_renderer_create_on(sw_reference_backend(), splats, def, error);
    const bool needs_gpu = def->device == SW_DEVICE_CUDA || (def->device == SW_DEVICE_AUTO && def->gpu != 0);
    const bool tries_gpu = needs_gpu || (def->device == SW_DEVICE_AUTO && sw_cuda_present());
    sw_error unfit;
    const sw_backend *cuda = tries_gpu ? sw_cuda_backend(def->gpu, needs_gpu ? error : &unfit) : nullptr;
    if (cuda || needs_gpu) return cuda ? sw_renderer_create_on(cuda, splats, def, error) : nullptr;

    // Whoever has a GPU and gets the CPU will want to know why.
    SW_AUTO(sw_renderer) *renderer = sw_renderer_create_on(sw_cpu_backend(), splats, def, error);
    if (!renderer || !tries_gpu) return SW_TAKE(renderer);
    renderer->hardware = sw_format(error, "%s. %s", sw_renderer_hardware(renderer), unfit.message);
    return renderer->hardware ? SW_TAKE(renderer) : nullptr;
}

void sw_renderer_destroy(sw_renderer *renderer) {
    if (!renderer) return;
    if (renderer->state) renderer->backend->destroy(renderer->state);
    free(renderer->windows);
    free(renderer->hardware);
    free(renderer);
}

sw_device sw_renderer_device(const sw_renderer *renderer) { return renderer->backend->device; }

const char *sw_renderer_hardware(const sw_renderer *renderer) {
    return renderer->hardware ? renderer->hardware : renderer->backend->hardware(renderer->state);
}

const char *sw_render_stage_name(int stage) {
    static const char *const names[SW_RENDER_STAGES] = {"cull", "project", "sort", "blend"};
    return stage >= 0 && stage < SW_RENDER_STAGES ? names[stage] : nullptr;
}

// What a call asks for.
typedef struct shots {
    size_t views;
    const sw_pose *drone;  // (views)
    const sw_pose *object; // (views, objects)
    int objects;
} shots;

static bool is_valid(sw_pose pose) {
    return sw_is_finite(pose.position) && isnormal(sw_quat_length(pose.orientation));
}

static bool is_absent(sw_pose object) { return sw_quat_length(object.orientation) == 0; }

static bool check_call(const sw_renderer *renderer, shots asked, const sw_frames *frames, sw_error *error) {
    if (frames->on_gpu && renderer->backend->device != SW_DEVICE_CUDA)
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "Frames in GPU memory need the CUDA renderer, and this one runs on the CPU.");
    for (size_t i = 0; i < asked.views; i++)
        if (!is_valid(asked.drone[i]))
            return sw_fail(error, SW_BAD_ARGUMENT, "Pose %zu is not finite or has a zero quaternion.", i);
    for (size_t i = 0; i < asked.views * asked.objects; i++)
        if (!is_absent(asked.object[i]) && !is_valid(asked.object[i]))
            return sw_fail(error, SW_BAD_ARGUMENT, "Object pose %zu is not finite.", i);
    return true;
}

static sw_pose unit_pose(sw_pose pose) { return (sw_pose){pose.position, sw_quat_unit(pose.orientation)}; }

static void cut_view(const sw_render_job *job, const sw_camera *camera, int side, shots asked, size_t view,
                     sw_window *windows) {
    const sw_pose eye = sw_pose_compose(unit_pose(asked.drone[view]), camera->mount);
    sw_cut_windows(&job->optics, eye, view, side, windows);
    for (int i = 0; i < asked.objects; i++) {
        windows += job->views * job->windows_per_view;
        const sw_pose object = asked.object[view * asked.objects + i];
        if (is_absent(object)) // nothing shows in a window of no size
            memset(windows, 0, job->windows_per_view * sizeof *windows);
        else
            sw_cut_windows(&job->optics, sw_pose_within(unit_pose(object), eye), view, side, windows);
    }
}

// Small windows repeat some work along their borders, which pays only while threads would stand idle.
static int window_side(const sw_renderer *renderer, const sw_optics *optics, size_t views) {
    int side = SW_WINDOW_SIDE;
    while (renderer->backend->shares_windows && side > 64 &&
           views * sw_cut_windows(optics, (sw_pose){}, 0, side, nullptr) < (size_t)renderer->def.threads)
        side /= 2;
    return side;
}

static bool render(sw_renderer *renderer, const sw_camera *camera, shots asked, const sw_frames *frames,
                   sw_render_profile *profile, sw_error *error) {
    if (!sw_camera_check(camera, error) || !check_call(renderer, asked, frames, error)) return false;
    sw_render_job job = {.optics = sw_optics_make(camera, &renderer->def, renderer->scene),
                         .bodies = 1 + asked.objects,
                         .profile = profile};
    const int side = window_side(renderer, &job.optics, asked.views);
    job.windows_per_view = sw_cut_windows(&job.optics, (sw_pose){}, 0, side, nullptr);
    const size_t views_per_job = (windows_per_job + job.windows_per_view - 1) / job.windows_per_view;

    for (size_t first = 0; first < asked.views; first += job.views) {
        job.views = sw_min_size(views_per_job, asked.views - first);
        if (!SW_RESERVE(renderer->windows, renderer->window_capacity,
                        job.bodies * job.views * job.windows_per_view, error))
            return false;
        const shots part = {job.views, asked.drone + first,
                            asked.objects ? asked.object + first * asked.objects : nullptr, asked.objects};
        for (size_t view = 0; view < job.views; view++)
            cut_view(&job, camera, side, part, view, renderer->windows + view * job.windows_per_view);
        job.windows = renderer->windows;
        job.frames = frames_from(*frames, first * camera->width * camera->height);
        if (!renderer->backend->draw(renderer->state, &job, error)) return false;
    }
    return true;
}

bool sw_render(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t views,
               const sw_frames *frames, sw_error *error) {
    return render(renderer, camera, (shots){views, poses}, frames, nullptr, error);
}

bool sw_render_objects(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses,
                       const sw_pose *object_poses, size_t views, const sw_frames *frames, sw_error *error) {
    const shots asked = {views, poses, object_poses, renderer->def.object_count};
    return render(renderer, camera, asked, frames, nullptr, error);
}

bool sw_render_profiled(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t views,
                        const sw_frames *frames, sw_render_profile *profile, sw_error *error) {
    return render(renderer, camera, (shots){views, poses}, frames, profile, error);
}
