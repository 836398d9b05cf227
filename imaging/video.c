#include "splatwing/video.h"

#include "core/error.h"
#include "core/files.h"
#include "imaging/image.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int LONG_KEYFRAME_INTERVAL = 250;

struct sw_video {
    sw_draft draft;
    size_t frame_bytes;
    pid_t encoder; // 0 once it has been waited for
    int input;     // a socket, since writing to a broken pipe would raise a signal
    int log;       // what the encoder printed
};

SW_DEFINE_AUTO(sw_video, sw_video_destroy)

// In a process group of its own, so that Ctrl-C is the caller's to handle. Returns errno's value, or 0.
static int spawn(sw_video *video, const char *const *words, int input) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, video->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, video->log, STDERR_FILENO);
    const int failure =
        posix_spawnp(&video->encoder, *words, &files, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (failure) video->encoder = 0;
    return failure;
}

static bool start_encoder(sw_video *video, const sw_video_def *def, sw_error *error) {
    char size[32], rate[16], keyframes[16], threads[16];
    snprintf(size, sizeof size, "%dx%d", def->width, def->height);
    snprintf(rate, sizeof rate, "%d", def->frame_rate);
    snprintf(keyframes, sizeof keyframes, "%d",
             def->keyframe_interval > 0 ? def->keyframe_interval : LONG_KEYFRAME_INTERVAL);
    snprintf(threads, sizeof threads, "%d", def->threads > 0 ? def->threads : 0);
    SW_AUTO_FREE char *output =
        sw_format(error, "file:%s", video->draft.temporary); // never a URL or an option
    // clang-format off
    const char *const words[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
        "-sws_flags", "accurate_rnd", "-pix_fmt", def->width % 2 || def->height % 2 ? "yuv444p" : "yuv420p",
        "-colorspace", "smpte170m", "-color_range", "tv",
        "-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-g", keyframes, "-threads", threads,
        "-movflags", "+faststart", "-f", "mp4", output, nullptr};
    // clang-format on
    int ends[2];
    if (!output) return false;
    video->log = memfd_create("ffmpeg", MFD_CLOEXEC);
    if (video->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sw_fail_system(error, "Cannot write %s", video->draft.path);
    video->input = ends[0];
    const int failure = spawn(video, words, ends[1]);
    close(ends[1]);
    return !failure ||
           sw_fail(error, SW_SYSTEM,
                   "Cannot run ffmpeg to write %s: %s; install it, as with apt-get install ffmpeg.",
                   video->draft.path, strerrordesc_np(failure));
}

sw_video *sw_video_create(const char *path, const sw_video_def *def, sw_error *error) {
    if (!sw_image_check_size(def->width, def->height, error)) return nullptr;
    if (def->frame_rate < 1) {
        sw_error_set(error, SW_BAD_ARGUMENT, "A video needs one frame a second at least.");
        return nullptr;
    }
    SW_AUTO(sw_video) *video = SW_NEW(sw_video, 1, error);
    if (!video) return nullptr;
    *video = (sw_video){.frame_bytes = (size_t)3 * def->width * def->height, .input = -1, .log = -1};
    return sw_draft_begin(&video->draft, path, error) && start_encoder(video, def, error) ? SW_TAKE(video)
                                                                                          : nullptr;
}

static bool wait_for_encoder(sw_video *video) {
    int status = -1;
    shutdown(video->input, SHUT_WR);
    while (video->encoder && waitpid(video->encoder, &status, 0) < 0 && errno == EINTR) {
    }
    video->encoder = 0;
    return status == 0;
}

static bool blame_encoder(const sw_video *video, sw_error *error) {
    char said[256] = {};
    if (pread(video->log, said, sizeof said - 1, 0) <= 0) snprintf(said, sizeof said, "it was stopped");
    said[strcspn(said, "\n")] = '\0';
    return sw_fail(error, SW_SYSTEM, "ffmpeg could not write %s: %s.", video->draft.path, said);
}

bool sw_video_write(sw_video *video, const uint8_t *rgb, size_t frames, sw_error *error) {
    for (size_t done = 0, size = frames * video->frame_bytes; done < size;) {
        const ssize_t sent = send(video->input, rgb + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            wait_for_encoder(video);
            return blame_encoder(video, error);
        }
        if (sent > 0) done += sent;
    }
    return true;
}

bool sw_video_finish(sw_video *video, sw_error *error) {
    return wait_for_encoder(video) ? sw_draft_commit(&video->draft, error) : blame_encoder(video, error);
}

void sw_video_destroy(sw_video *video) {
    if (!video) return;
    if (video->encoder) {
        kill(video->encoder, SIGKILL);
        wait_for_encoder(video);
    }
    if (video->input >= 0) close(video->input);
    if (video->log >= 0) close(video->log);
    sw_draft_end(&video->draft);
    free(video);
}
