#include "sim/chance.h"

constexpr int SLOW_GUST = 2 * SW_CONTROL_RATE;
constexpr int QUICK_GUST = SW_CONTROL_RATE / 2;   // steps between changes
constexpr int PUSH_SPACING = 2 * SW_CONTROL_RATE; // steps; each such span holds one push

// Zero stays +0, so that a field that is not used holds no bits.
static float either_way(sw_random *random, float most) { return sw_random_between(random, -1, 1) * most + 0; }

static sw_vec3 in_cube(sw_random *random, float most) {
    const float x = either_way(random, most), y = either_way(random, most), z = either_way(random, most);
    return (sw_vec3){x, y, z};
}

void sw_draw_variation(const sw_task_def *def, uint64_t seed, sw_episode *episode) {
    const sw_noise *noise = &def->noise;
    if (def->conditions.gusts + def->disturbance.push + noise->velocity + noise->angular_velocity +
            noise->to_goal + noise->orientation >
        0)
        episode->seed = seed;
    sw_random random = sw_chance_of(seed, SW_TOPIC_UPSET);
    const float wind = def->conditions.wind, bearing = either_way(&random, SW_PI);
    if (wind > 0) episode->upset.wind = (sw_vec3){wind * sw_cos(bearing), wind * sw_sin(bearing), 0};
    episode->upset.mass_change = either_way(&random, def->variation.mass);
    episode->upset.drag_change = either_way(&random, def->variation.drag);
    random = sw_chance_of(seed, SW_TOPIC_CAMERA);
    episode->camera_shift = in_cube(&random, def->variation.camera_shift);
    episode->camera_turn = in_cube(&random, def->variation.camera_turn);
}

// Glides from one random vector to the next, and keeps a variance of 1 on the way.
static sw_vec3 wander(sw_random stream, int step, int spacing) {
    constexpr float UNIT_VARIANCE = 1.7320508f;
    stream = sw_random_branch(stream, spacing);
    sw_random last = sw_random_branch(stream, step / spacing),
              next = sw_random_branch(stream, step / spacing + 1);
    const float share = (float)(step % spacing) / spacing, weight = share * share * (3 - 2 * share);
    return sw_scale(sw_lerp(in_cube(&last, UNIT_VARIANCE), in_cube(&next, UNIT_VARIANCE), weight),
                    1 / sqrtf(sw_square(weight) + sw_square(1 - weight)));
}

sw_vec3 sw_gust(uint64_t seed, int step) {
    constexpr float SLOW_SHARE = 0.8944272f;
    constexpr float QUICK_SHARE = 0.4472136f; // four fifths and a fifth of the variance
    const sw_random stream = sw_chance_of(seed, SW_TOPIC_GUSTS);
    const sw_vec3 gust = sw_add_scaled(sw_scale(wander(stream, step, SLOW_GUST), SLOW_SHARE),
                                       wander(stream, step, QUICK_GUST), QUICK_SHARE);
    return (sw_vec3){gust.x, gust.y, gust.z / 2};
}

static sw_vec3 jitter(sw_random *random, float deviation) {
    const float x = sw_random_normal(random), y = sw_random_normal(random), z = sw_random_normal(random);
    return sw_scale((sw_vec3){x, y, z}, deviation);
}

sw_state sw_add_noise(sw_state state, const sw_noise *noise, uint64_t seed, int step) {
    if (noise->velocity + noise->angular_velocity + noise->to_goal + noise->orientation == 0) return state;
    sw_random random = sw_random_branch(sw_chance_of(seed, SW_TOPIC_NOISE), step);
    state.velocity = sw_add(state.velocity, jitter(&random, noise->velocity));
    state.angular_velocity = sw_add(state.angular_velocity, jitter(&random, noise->angular_velocity));
    state.to_goal = sw_add(state.to_goal, jitter(&random, noise->to_goal));
    state.orientation = sw_quat_mul(state.orientation, sw_quat_of_turn(jitter(&random, noise->orientation)));
    return state;
}

// A smooth pulse of 0.8 to 1.4 s, mostly sideways, as that is what takes a drone off its path.
sw_action sw_push(uint64_t seed, int step) {
    sw_random random = sw_random_branch(sw_chance_of(seed, SW_TOPIC_PUSHES), step / PUSH_SPACING);
    const float length = sw_random_between(&random, 0.4f, 0.7f) * PUSH_SPACING;
    const float share =
        ((float)(step % PUSH_SPACING) - sw_random_between(&random, 0, PUSH_SPACING - length)) / length;
    if (share <= 0 || share >= 1) return (sw_action){};
    const float strength = sw_random_between(&random, 0.5f, 1) * sw_square(4 * share * (1 - share));
    const sw_vec3 way = in_cube(&random, 1);
    return (sw_action){sw_scale(sw_unit((sw_vec3){0.4f * way.x, way.y, 0.4f * way.z}), strength),
                       either_way(&random, strength)};
}
