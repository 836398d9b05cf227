// All that is left to chance within an episode. Each is a function of the episode's seed and the step.
#pragma once

#include "core/random.h"
#include "splatwing/sim.h"

// The numbers are part of the data formats.
typedef enum sw_topic : int {
    SW_TOPIC_UPSET = 1,
    SW_TOPIC_CAMERA = 2,
    SW_TOPIC_START = 3,
    SW_TOPIC_OBSTACLES = 4,
    SW_TOPIC_GUSTS = 5,
    SW_TOPIC_NOISE = 6,
    SW_TOPIC_PUSHES = 7,
} sw_topic;

// Each topic has its own stream, so one setting never changes what another draws.
static inline sw_random sw_chance_of(uint64_t seed, sw_topic topic) {
    return sw_random_branch((sw_random){seed}, topic);
}

// Fills the episode's seed, upset and camera mount, as far as the settings call for them.
void sw_draw_variation(const sw_task_def *def, uint64_t seed, sw_episode *episode);

// m/s, world frame, for gusts of standard deviation 1.
sw_vec3 sw_gust(uint64_t seed, int step);

sw_state sw_add_noise(sw_state state, const sw_noise *noise, uint64_t seed, int step);

// What is added to the expert's command, for a push of 1.
sw_action sw_push(uint64_t seed, int step);

// The turn by a vector's length about it.
static inline sw_quat sw_quat_of_turn(sw_vec3 turn) { return sw_quat_about(sw_unit(turn), sw_length(turn)); }
