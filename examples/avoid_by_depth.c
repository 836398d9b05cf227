// A compiled policy that makes for the goal and steers round what its depth picture shows.
//
//     cc -O2 -shared -fPIC -Iinclude examples/avoid_by_depth.c -o avoid_by_depth.so -lm
//     splatwing eval builtin:indoor-0 --policy avoid_by_depth.so --modes point -o results
//
// It has no map and plans nothing, so a dead end holds it. It takes the camera for a 90 degree pinhole.
#include "splatwing/policy.h"

#include <math.h>
#include <stddef.h>

enum { WIDTH = 48, HEIGHT = 32, FOCAL = WIDTH / 2, HEADINGS = 31, CLIMBS = 5 };

static const float BERTH = 0.33f;     // m from the drone's centre to anything that it passes
static const float LOOK_AHEAD = 2.5f; // m
static const float TOP_SPEED = 1.2f;  // m/s
static const float WIDEST = 0.6f;     // rad to either side, among the ways that it tries
static const float STEEPEST = 0.3f;   // rad, likewise

typedef struct vector {
    float x, y, z;
} vector;

static float dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static float clamp(float x, float limit) { return fmaxf(-limit, fminf(x, limit)); }

// From the tilted body frame to the levelled one, in which commands are given. `q` is x y z w.
static vector level(const float *q, vector v) {
    const vector up = {2 * (q[0] * q[2] - q[3] * q[1]), 2 * (q[1] * q[2] + q[3] * q[0]),
                       1 - 2 * (q[0] * q[0] + q[1] * q[1])};
    const float flat = sqrtf(fmaxf(1 - up.x * up.x, 1e-6f)), height = dot(up, v);
    return (vector){(v.x - up.x * height) / flat, (up.z * v.y - up.y * v.z) / flat, height};
}

// How far the drone can go along a unit direction.
static float free_run(const vector *points, int count, vector way) {
    float run = LOOK_AHEAD;
    for (int i = 0; i < count; i++) {
        const float along = dot(points[i], way), aside_squared = dot(points[i], points[i]) - along * along;
        if (along > 0 && aside_squared < BERTH * BERTH && along < run + BERTH)
            run = fminf(run, along - sqrtf(BERTH * BERTH - aside_squared));
    }
    return run;
}

static int see(const float *depth, const float *orientation, vector *points) {
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const float ahead = depth[y * WIDTH + x], by = ahead / FOCAL;
            if (ahead > 0 && ahead < LOOK_AHEAD + BERTH)
                points[count++] = level(orientation, (vector){ahead, (WIDTH / 2.f - x - 0.5f) * by,
                                                              (HEIGHT / 2.f - y - 0.5f) * by});
        }
    return count;
}

// `turning` is the memory: the side that it turns to while every way is shut, so that it does not dither.
static void steer(const float *depth, const float *state, int has_goal, float *turning, float *command) {
    vector points[WIDTH * HEIGHT];
    const int count = see(depth, state + 9, points);
    const vector goal =
        has_goal ? level(state + 9, (vector){state[6], state[7], state[8]}) : (vector){LOOK_AHEAD, 0, 0};
    const float distance = sqrtf(dot(goal, goal)), enough = fminf(distance, LOOK_AHEAD);
    if (distance < 0.6f) {
        command[0] = goal.x, command[1] = goal.y, command[2] = goal.z, command[3] = 0;
        return;
    }

    float best_score = -INFINITY, best_run = 0, best_heading = 0;
    vector best = {1, 0, 0};
    for (int i = 0; i < HEADINGS; i++)
        for (int j = 0; j < CLIMBS; j++) {
            const float heading = WIDEST * (2.f * i / (HEADINGS - 1) - 1),
                        climb = STEEPEST * (2.f * j / (CLIMBS - 1) - 1);
            const vector way = {cosf(heading) * cosf(climb), sinf(heading) * cosf(climb), sinf(climb)};
            const float run = fminf(free_run(points, count, way), enough);
            const float score =
                1.5f * run / enough + dot(way, goal) / distance - 0.3f * fabsf(way.z - goal.z / distance);
            if (score > best_score) best_score = score, best_run = run, best_heading = heading, best = way;
        }

    const int is_shut = best_run < fminf(*turning != 0 ? 1.f : 0.35f, 0.8f * enough);
    if (!is_shut) *turning = 0;
    if (is_shut && *turning == 0) *turning = goal.y < 0 ? -1.f : 1.f;
    const float speed = is_shut ? 0 : fminf(TOP_SPEED, 0.7f * best_run) * (goal.x > 0 ? 1 : 0.4f);
    command[0] = speed * best.x, command[1] = speed * best.y, command[2] = speed * best.z;
    command[3] = is_shut ? *turning : clamp(2.5f * best_heading, 1.2f);
}

static const char *act(void *self, const sw_batch *batch) {
    (void)self;
    for (size_t row = 0; row < (size_t)batch->count; row++)
        steer(batch->depth + row * WIDTH * HEIGHT, batch->state + row * SW_STATE_FLOATS,
              batch->goal_mask[2 * row] > 0, batch->memory + row, batch->action + row * SW_COMMAND_FLOATS);
    return NULL;
}

const char *sw_policy_open(sw_policy *policy, const char *argument) {
    (void)argument;
    policy->version = SW_POLICY_VERSION;
    policy->needs = (sw_needs){
        .inputs = SW_INPUT_DEPTH | SW_INPUT_STATE, .width = WIDTH, .height = HEIGHT, .memory = 1, .rate = 10};
    policy->act = act;
    return NULL;
}
