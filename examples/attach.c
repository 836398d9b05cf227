// A program that attaches to a benchmark by name, and answers with one waypoint: the goal.
//
//     splatwing eval builtin:forest-0 --policy shm:mine --modes point -o results &
//     attach mine
#include "splatwing/bridge.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    const sw_needs needs = {.inputs = SW_INPUT_STATE, .answer = SW_ANSWER_WAYPOINTS};
    sw_error error;
    sw_client *client = sw_client_attach(argc > 1 ? argv[1] : "mine", &needs, nullptr, 60, &error);
    sw_batch batch = {};
    bool is_well = client;
    while (is_well && (is_well = sw_client_next(client, &batch, &error)) && batch.count > 0) {
        // The goal vector is in the tilted body frame, which is near enough the levelled one in gentle
        // flight.
        for (size_t row = 0; row < (size_t)batch.count; row++)
            memcpy(batch.action + row * SW_WAYPOINT_FLOATS, batch.state + row * SW_STATE_FLOATS + 6,
                   sizeof(sw_vec3));
        sw_client_answer(client);
    }
    sw_client_destroy(client);
    if (!is_well) fprintf(stderr, "%s\n", error.message);
    return !is_well;
}
