#include "benchmark/eyes.h"

#include "core/work.h"

#include <string.h>

// ---- Drawing

typedef struct spoiling {
    const sw_camera *camera;
    const sw_view *views;
    sw_frames frames;
} spoiling;

static bool spoil(void *user, size_t index, sw_error *error) {
    const spoiling *self = user;
    const sw_view *view = &self->views[index];
    const size_t first = index * self->camera->width * self->camera->height;
    const sw_exposure exposure = {sw_perturbation_seed(view->moment.episode->start.position, 0), view->step,
                                  view->moment.pose, view->before, 1.f / SW_CONTROL_RATE};
    return !view->perturbation || sw_perturb(view->perturbation, self->camera, &exposure,
                                             self->frames.depth_mm ? self->frames.depth_mm + first : nullptr,
                                             self->frames.rgb + 3 * first, error);
}

bool sw_views_draw(sw_renderer *renderer, const sw_camera *camera, const sw_view *views, size_t count,
                   uint8_t *rgb, float *depth, int threads, sw_error *error) {
    SW_AUTO_FREE sw_moment *moments = SW_NEW(sw_moment, count, error);
    if (!moments) return false;
    bool is_spoilt = false, needs_depth = false;
    for (size_t i = 0; i < count; i++) {
        moments[i] = views[i].moment;
        if (!rgb || !views[i].perturbation) continue;
        is_spoilt |= sw_perturbs(views[i].perturbation);
        needs_depth |= sw_perturbation_needs_depth(views[i].perturbation);
    }
    SW_AUTO_FREE uint16_t *depth_mm =
        needs_depth ? sw_allocate_pages(count * camera->width * camera->height, sizeof(uint16_t), error)
                    : nullptr;
    spoiling job = {camera, views};
    job.frames.rgb = rgb, job.frames.depth = depth, job.frames.depth_mm = depth_mm;
    return (depth_mm || !needs_depth) && sw_observe(renderer, camera, moments, count, &job.frames, error) &&
           (!is_spoilt || sw_for_each(count, threads, spoil, &job, error));
}

// ---- Remembering
//
// Each lane has an album: a ring of past frames, and after them the subgoal's picture. A page's label says
// which frame it holds. Labels count questions, or control steps if the history has a stride.

constexpr int BLANK = -1;

struct sw_eyes {
    sw_renderer *renderer;
    const sw_camera *camera;
    const sw_needs *needs;
    int capacity, threads;
    size_t frame_bytes, views;
    int ring, pages; // in an album
    uint8_t *albums; // (lanes, pages, frame_bytes)
    int *labels;     // (lanes, pages)

    // Frames that wait to be drawn together, and then go to their pages.
    int waiting;
    sw_view *queue;         // (capacity)
    uint8_t **destinations; // (capacity)
    uint8_t *scratch;       // (capacity, frame_bytes)
};
SW_DEFINE_AUTO(sw_eyes, sw_eyes_destroy)

static int ring_of(const sw_needs *needs) {
    return needs->history ? (needs->history - 1) * sw_max_int(needs->history_stride, 1) + 1 : 0;
}

static int pages_of(const sw_needs *needs) {
    return ring_of(needs) + ((needs->inputs & SW_INPUT_GOAL_RGB) != 0);
}

size_t sw_eyes_lane_bytes(const sw_needs *needs) {
    return (size_t)3 * needs->width * needs->height * pages_of(needs);
}

sw_eyes *sw_eyes_create(sw_renderer *renderer, const sw_camera *camera, const sw_needs *needs, int capacity,
                        int threads, sw_error *error) {
    SW_AUTO(sw_eyes) *eyes = SW_NEW(sw_eyes, 1, error);
    if (!eyes) return nullptr;
    *eyes = (sw_eyes){renderer,
                      camera,
                      needs,
                      capacity,
                      threads,
                      (size_t)3 * camera->width * camera->height,
                      .ring = ring_of(needs),
                      .pages = pages_of(needs)};
    const size_t pages = (size_t)SW_SLOTS * capacity * eyes->pages;
    eyes->albums = sw_allocate(pages, eyes->frame_bytes, error);
    eyes->labels = SW_NEW(int, pages, error);
    eyes->queue = SW_NEW(sw_view, capacity, error);
    eyes->destinations = SW_NEW(uint8_t *, capacity, error);
    eyes->scratch = sw_allocate(eyes->pages ? capacity : 0, eyes->frame_bytes, error);
    return eyes->albums && eyes->labels && eyes->queue && eyes->destinations && eyes->scratch ? SW_TAKE(eyes)
                                                                                              : nullptr;
}

void sw_eyes_destroy(sw_eyes *eyes) {
    if (!eyes) return;
    free(eyes->albums);
    free(eyes->labels);
    free(eyes->queue);
    free(eyes->destinations);
    free(eyes->scratch);
    free(eyes);
}

size_t sw_eyes_views(const sw_eyes *eyes) { return eyes->views; }

static uint8_t *page_at(const sw_eyes *eyes, int lane, int page) {
    return eyes->albums + ((size_t)lane * eyes->pages + page) * eyes->frame_bytes;
}

static sw_view view_at(const sw_sortie *sortie, int step) {
    return (sw_view){
        {&sortie->job.course->episode, sw_sortie_pose(sortie, step), (float)step / SW_CONTROL_RATE},
        step,
        sw_sortie_pose(sortie, sw_max_int(step - 1, 0)),
        &sortie->job.round->perturbation};
}

// The label of the frame that lies `back` places into the past. Before the start, the first frame repeats.
static int label_of(const sw_eyes *eyes, const sw_sortie *sortie, int back) {
    const int stride = eyes->needs->history_stride;
    return sw_max_int(stride ? sortie->trial->steps - back * stride : sortie->record->asks - back, 0);
}

static bool draw_queue(sw_eyes *eyes, uint8_t *rgb, float *depth, sw_error *error) {
    const int count = eyes->waiting;
    eyes->views += count, eyes->waiting = 0;
    if (count &&
        !sw_views_draw(eyes->renderer, eyes->camera, eyes->queue, count, rgb, depth, eyes->threads, error))
        return false;
    for (int i = 0; rgb && i < count; i++)
        if (eyes->destinations[i])
            memcpy(eyes->destinations[i], rgb + i * eyes->frame_bytes, eyes->frame_bytes);
    return true;
}

// Labels a page, and says whether it must be drawn for that.
static bool claim(const sw_eyes *eyes, int lane, int page, int label) {
    int *held = &eyes->labels[lane * eyes->pages + page];
    const bool is_new = *held != label;
    *held = label;
    return is_new;
}

static void enqueue(sw_eyes *eyes, sw_view view, uint8_t *destination) {
    eyes->queue[eyes->waiting] = view;
    eyes->destinations[eyes->waiting++] = destination;
}

static bool draw_present(sw_eyes *eyes, const sw_bridge *bridge, int slot, const sw_sortie *sorties,
                         const int *lanes, int count, sw_error *error) {
    uint8_t *rgb = sw_bridge_row(bridge, slot, SW_COLUMN_RGB, 0);
    float *depth = sw_bridge_row(bridge, slot, SW_COLUMN_DEPTH, 0);
    if (!rgb && eyes->ring) rgb = eyes->scratch;
    for (int row = 0; (rgb || depth) && row < count; row++) {
        const sw_sortie *sortie = &sorties[lanes[row]];
        const int label = label_of(eyes, sortie, 0);
        const bool is_kept = eyes->ring && claim(eyes, lanes[row], label % eyes->ring, label);
        enqueue(eyes, view_at(sortie, sortie->trial->steps),
                is_kept ? page_at(eyes, lanes[row], label % eyes->ring) : nullptr);
    }
    return draw_queue(eyes, rgb, depth, error);
}

static bool draw_later(sw_eyes *eyes, sw_view view, uint8_t *destination, sw_error *error) {
    enqueue(eyes, view, destination);
    return eyes->waiting < eyes->capacity || draw_queue(eyes, eyes->scratch, nullptr, error);
}

static bool shows_subgoal(const sw_eyes *eyes, const sw_sortie *sortie) {
    return eyes->pages > eyes->ring && sortie->job.round->mode == SW_MODE_IMAGE;
}

// Only a stride can call for frames at which the policy was not asked.
static bool fill_album(sw_eyes *eyes, int lane, const sw_sortie *sortie, sw_error *error) {
    for (int back = 1; back < eyes->needs->history; back++) {
        const int step = label_of(eyes, sortie, back), page = step % eyes->ring;
        if (claim(eyes, lane, page, step) &&
            !draw_later(eyes, view_at(sortie, step), page_at(eyes, lane, page), error))
            return false;
    }
    if (!shows_subgoal(eyes, sortie) || !claim(eyes, lane, eyes->ring, (int)sortie->subgoal)) return true;
    return draw_later(eyes, (sw_view){sortie->job.course->subgoals->moment[sortie->subgoal]},
                      page_at(eyes, lane, eyes->ring), error);
}

static void copy_album(const sw_eyes *eyes, int lane, const sw_sortie *sortie, uint8_t *history,
                       uint8_t *goal) {
    for (int back = eyes->needs->history; back-- > 0; history += eyes->frame_bytes)
        memcpy(history, page_at(eyes, lane, label_of(eyes, sortie, back) % eyes->ring), eyes->frame_bytes);
    if (shows_subgoal(eyes, sortie))
        memcpy(goal, page_at(eyes, lane, eyes->ring), eyes->frame_bytes);
    else if (goal)
        memset(goal, 0, eyes->frame_bytes);
}

bool sw_eyes_look(sw_eyes *eyes, const sw_bridge *bridge, int slot, const sw_sortie *sorties,
                  const int *lanes, int count, sw_error *error) {
    for (int row = 0; row < count; row++)
        for (int page = 0; sorties[lanes[row]].record->asks == 0 && page < eyes->pages; page++)
            claim(eyes, lanes[row], page, BLANK);
    if (!draw_present(eyes, bridge, slot, sorties, lanes, count, error)) return false;
    if (eyes->pages == 0) return true;
    for (int row = 0; row < count; row++)
        if (!fill_album(eyes, lanes[row], &sorties[lanes[row]], error)) return false;
    if (!draw_queue(eyes, eyes->scratch, nullptr, error)) return false;
#pragma omp parallel for num_threads(eyes->threads)
    for (int row = 0; row < count; row++)
        copy_album(eyes, lanes[row], &sorties[lanes[row]],
                   sw_bridge_row(bridge, slot, SW_COLUMN_RGB_HISTORY, row),
                   sw_bridge_row(bridge, slot, SW_COLUMN_GOAL_RGB, row));
    return true;
}
