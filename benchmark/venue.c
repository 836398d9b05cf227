#include "benchmark/venue.h"

#include "core/work.h"

bool sw_venue_begin(sw_venue *venue, const sw_scene *scene, const sw_eval_settings *settings,
                    const sw_rounds *rounds, const sw_work *work, sw_error *error) {
    *venue = (sw_venue){settings, rounds, scene, sw_task_create(scene, &settings->task, work, error)};
    if (!venue->task) return false;
    venue->arriving = *venue->task;
    venue->arriving.def.rules.must_stop = false;
    return true;
}

void sw_venue_end(sw_venue *venue) {
    sw_renderer_destroy(venue->renderer);
    sw_courses_end(&venue->courses);
    sw_task_destroy(venue->task);
}

sw_renderer *sw_venue_renderer(sw_venue *venue, const sw_work *work, sw_error *error) {
    sw_renderer_def def = venue->settings->renderer;
    if (def.threads == 0) def.threads = sw_threads(work);
    if (!venue->renderer)
        venue->renderer = sw_task_renderer(venue->scene, &venue->settings->task, &def, error);
    return venue->renderer;
}

sw_job sw_venue_job(const sw_venue *venue, size_t number) {
    const sw_round *round = &venue->rounds->round[number / venue->courses.count];
    return (sw_job){number, &venue->courses.course[number % venue->courses.count], round,
                    round->mode == SW_MODE_FREE ? &venue->arriving : venue->task};
}
