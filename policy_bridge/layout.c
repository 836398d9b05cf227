#include "policy_bridge/layout.h"

#include "core/memory.h"
#include "core/ranges.h"
#include "splatwing/camera.h"

constexpr size_t ALIGNMENT = 64; // bytes. At least as many lie unused after each array.

const char sw_bridge_magic[8] = {'S', 'W', 'B', 'R', 'I', 'D', 'G', 'E'};

bool sw_needs_resolve(sw_needs *needs, sw_error *error) {
    if (needs->chunk == 0) needs->chunk = 1;
    if (needs->flown == 0) needs->flown = needs->chunk;
    const sw_range ranges[] = {
        SW_RANGE(needs, inputs, 0, 2 * SW_INPUT_DEPTH - 1),
        SW_RANGE(needs, width, needs->height > 0, SW_MAX_IMAGE_SIDE),
        SW_RANGE(needs, height, needs->width > 0, SW_MAX_IMAGE_SIDE),
        SW_RANGE(needs, history, 0, 64),
        SW_RANGE(needs, history_stride, 0, 250),
        SW_RANGE(needs, noise, 0, 1 << 20),
        SW_RANGE(needs, memory, 0, 1 << 22),
        SW_RANGE(needs, answer, SW_ANSWER_COMMANDS, SW_ANSWER_WAYPOINTS),
        SW_RANGE(needs, chunk, 1, 256),
        SW_RANGE(needs, flown, 1, needs->chunk),
        SW_RANGE(needs, interval, needs->interval != 0 ? 0.02f : 0, 10),
        SW_RANGE(needs, rate, needs->rate != 0 ? 0.1f : 0, 50),
        SW_RANGE(needs, max_batch, 0, INT32_MAX),
    };
    if (sw_check_ranges("policy", ranges, SW_COUNT(ranges), error)) return true;
    error->status = SW_BAD_INPUT;
    return false;
}

bool sw_needs_pictures(const sw_needs *needs) { return needs->inputs & ~SW_INPUT_STATE || needs->history; }

size_t sw_row_bytes(const sw_needs *needs, sw_column column) {
    const size_t pixels = (size_t)needs->width * needs->height;
    const int answer_values = needs->answer == SW_ANSWER_COMMANDS ? SW_COMMAND_FLOATS : SW_WAYPOINT_FLOATS;
    const size_t bytes[SW_COLUMNS] = {
        [SW_COLUMN_LANE] = sizeof(int32_t),
        [SW_COLUMN_RESET] = 1,
        [SW_COLUMN_STEP] = sizeof(int32_t),
        [SW_COLUMN_SEED] = sizeof(uint64_t),
        [SW_COLUMN_GOAL_MASK] = 2 * sizeof(float),
        [SW_COLUMN_STATE] = needs->inputs & SW_INPUT_STATE ? SW_STATE_FLOATS * sizeof(float) : 0,
        [SW_COLUMN_RGB] = needs->inputs & SW_INPUT_RGB ? 3 * pixels : 0,
        [SW_COLUMN_RGB_HISTORY] = 3 * pixels * needs->history,
        [SW_COLUMN_GOAL_RGB] = needs->inputs & SW_INPUT_GOAL_RGB ? 3 * pixels : 0,
        [SW_COLUMN_DEPTH] = needs->inputs & SW_INPUT_DEPTH ? pixels * sizeof(float) : 0,
        [SW_COLUMN_NOISE] = needs->noise * sizeof(float),
        [SW_COLUMN_MEMORY] = needs->memory * sizeof(float),
        [SW_COLUMN_ACTION] = sizeof(float) * needs->chunk * answer_values,
    };
    return bytes[column];
}

sw_layout sw_layout_of(const sw_needs *needs, int capacity) {
    sw_layout layout = {capacity, needs->width, needs->height, sizeof(sw_header)};
    for (int slot = 0; slot < SW_SLOTS; slot++)
        for (sw_column column = 0; column < SW_COLUMNS; column++) {
            // A spare row of actions keeps a policy that writes too many from spoiling other arrays.
            const size_t bytes = sw_row_bytes(needs, column) * (capacity + (column == SW_COLUMN_ACTION));
            if (bytes == 0) continue;
            layout.offset[slot][column] = layout.bytes;
            layout.bytes += (bytes + 2 * ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        }
    return layout;
}

sw_batch sw_batch_in(void *block, const sw_layout *layout, int slot, int count) {
    void *at[SW_COLUMNS];
    for (sw_column column = 0; column < SW_COLUMNS; column++)
        at[column] = layout->offset[slot][column] ? (char *)block + layout->offset[slot][column] : nullptr;
    return (sw_batch){
        .count = count,
        .lanes = SW_SLOTS * layout->capacity,
        .width = layout->width,
        .height = layout->height,
        .lane = at[SW_COLUMN_LANE],
        .reset = at[SW_COLUMN_RESET],
        .step = at[SW_COLUMN_STEP],
        .seed = at[SW_COLUMN_SEED],
        .goal_mask = at[SW_COLUMN_GOAL_MASK],
        .state = at[SW_COLUMN_STATE],
        .rgb = at[SW_COLUMN_RGB],
        .rgb_history = at[SW_COLUMN_RGB_HISTORY],
        .goal_rgb = at[SW_COLUMN_GOAL_RGB],
        .depth = at[SW_COLUMN_DEPTH],
        .noise = at[SW_COLUMN_NOISE],
        .memory = at[SW_COLUMN_MEMORY],
        .action = at[SW_COLUMN_ACTION],
    };
}
