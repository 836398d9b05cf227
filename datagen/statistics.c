#include "datagen/statistics.h"

#include "core/maths.h"
#include "core/memory.h"

#include <math.h>
#include <string.h>

constexpr double LEAST_DEVIATION = 1e-6; // below this, a channel counts as constant

static const struct group {
    const char *key;
    int first, count;
} GROUPS[] = {{"action", 0, SW_ACTION_VALUES}, {"state", SW_ACTION_VALUES, SW_STATE_VALUES}};

enum { MIN, MAX, MEAN, DEVIATION, SCALE, MEASURES };
static const char *const MEASURE_KEYS[MEASURES] = {"min", "max", "mean", "std", "scale"};

sw_flight_summary sw_flight_summarise(const sw_flight *flight, const sw_scene *scene) {
    float length = 0, longest_step = 0, nearest = sw_sdf_distance(scene->sdf, flight->pose->position);
    for (const sw_pose *pose = flight->pose + 1; pose < flight->pose + flight->frames; pose++) {
        const float step = sw_distance(pose[-1].position, pose->position);
        length += step;
        longest_step = fmaxf(longest_step, step);
        nearest = fminf(nearest, sw_sdf_distance(scene->sdf, pose->position));
    }
    return (sw_flight_summary){flight->frames, length,
                               length * SW_CONTROL_RATE / fmaxf(flight->frames - 1, 1),
                               longest_step * SW_CONTROL_RATE, nearest - flight->episode.hull_radius};
}

// The pairwise update of Chan, Golub and LeVeque, which never subtracts large sums.
void sw_statistics_merge(sw_statistics *total, const sw_statistics *part) {
    if (part->frames == 0) return;
    if (total->frames == 0) {
        *total = *part;
        return;
    }
    total->frames += part->frames;
    const double share = (double)part->frames / (double)total->frames;
    for (int i = 0; i < SW_CHANNELS; i++) {
        const sw_channel a = total->channel[i], b = part->channel[i];
        const double step = b.mean - a.mean;
        total->channel[i] =
            (sw_channel){a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max, a.mean + share * step,
                         (1 - share) * (a.variance + share * step * step) + share * b.variance};
    }
}

void sw_statistics_add_flight(sw_statistics *total, const sw_flight *flight) {
    for (size_t frame = 0; frame < flight->frames; frame++) {
        float values[SW_CHANNELS];
        memcpy(values, &flight->action[frame], sizeof(sw_action));
        memcpy(values + SW_ACTION_VALUES, &flight->state[frame], sizeof(sw_state));
        sw_statistics row = {.frames = 1};
        for (int i = 0; i < SW_CHANNELS; i++)
            row.channel[i] = (sw_channel){values[i], values[i], values[i], 0};
        sw_statistics_merge(total, &row);
    }
}

static json_t *group_to_json(const sw_channel *channels, int count) {
    float values[MEASURES][SW_CHANNELS];
    for (int i = 0; i < count; i++) {
        const double deviation = sqrt(channels[i].variance);
        values[MIN][i] = (float)channels[i].min;
        values[MAX][i] = (float)channels[i].max;
        values[MEAN][i] = (float)channels[i].mean;
        values[DEVIATION][i] = (float)deviation;
        values[SCALE][i] = deviation > LEAST_DEVIATION ? (float)deviation : 1;
    }
    json_t *group = json_object();
    for (int measure = 0; measure < MEASURES; measure++)
        json_object_set_new(group, MEASURE_KEYS[measure], sw_json_floats(values[measure], count));
    return group;
}

json_t *sw_statistics_to_json(const sw_statistics *statistics) {
    if (statistics->frames == 0) return json_null();
    json_t *stored = json_object();
    for (const struct group *group = GROUPS; group < GROUPS + SW_COUNT(GROUPS); group++)
        json_object_set_new(stored, group->key,
                            group_to_json(statistics->channel + group->first, group->count));
    return stored;
}

static bool group_from_json(const json_t *group, sw_channel *channels, int count) {
    float values[MEASURES][SW_CHANNELS];
    for (int measure = 0; measure < MEASURES; measure++)
        if (!sw_json_to_floats(json_object_get(group, MEASURE_KEYS[measure]), values[measure], count))
            return false;
    for (int i = 0; i < count; i++)
        channels[i] = (sw_channel){values[MIN][i], values[MAX][i], values[MEAN][i],
                                   (double)values[DEVIATION][i] * values[DEVIATION][i]};
    return true;
}

bool sw_statistics_from_json(const json_t *stored, uint64_t frames, sw_statistics *statistics) {
    *statistics = (sw_statistics){.frames = frames};
    for (const struct group *group = GROUPS; frames > 0 && group < GROUPS + SW_COUNT(GROUPS); group++)
        if (!group_from_json(json_object_get(stored, group->key), statistics->channel + group->first,
                             group->count))
            return false;
    return true;
}
