#include "core/error.h"
#include "core/memory.h"
#include "core/work.h"
#include "policy_bridge/block.h"
#include "splatwing/bridge.h"

#include <stdio.h>
#include <string.h>

struct sw_client {
    sw_block block;
    uint32_t answers;
    double asked_at; // s
};
SW_DEFINE_AUTO(sw_client, sw_client_destroy)

void sw_client_destroy(sw_client *client) {
    if (client) sw_block_end(&client->block);
    free(client);
}

sw_client *sw_client_attach(const char *name, const sw_needs *needs, const char *corpus, double patience,
                            sw_error *error) {
    SW_AUTO(sw_client) *client = SW_NEW(sw_client, 1, error);
    if (!client || !sw_block_attach(&client->block, name, patience, error)) return nullptr;
    sw_header *header = client->block.header;
    if (corpus && strlen(corpus) >= sizeof header->corpus) {
        sw_error_set(error, SW_BAD_INPUT,
                     "The policy's corpus manifest is over 4 MB; leave out its scenes' statistics.");
        sw_client_fail(client, error->message);
        return nullptr;
    }
    header->needs = *needs;
    snprintf(header->corpus, sizeof header->corpus, "%s", corpus ? corpus : "");
    sw_bell_ring(&header->to_benchmark);
    return SW_TAKE(client);
}

bool sw_client_next(sw_client *client, sw_batch *batch, sw_error *error) {
    sw_block *block = &client->block;
    *batch = (sw_batch){};
    while (!sw_bell_wait(&block->header->to_policy, client->answers + 2) && !block->header->closed)
        if (!sw_block_is_held_by(block, SW_SIDE_BENCHMARK) && !block->header->closed)
            return sw_fail(error, SW_SYSTEM, "The benchmark has died; run both programs again to resume.");
    if (block->header->closed) return true;
    const size_t bytes = block->header->layout.bytes;
    if (bytes != block->bytes && !sw_block_follow(block, bytes, error)) return false;
    const int slot = client->answers % SW_SLOTS;
    *batch = sw_batch_in(block->header, &block->header->layout, slot, block->header->count[slot]);
    client->asked_at = sw_seconds();
    return true;
}

void sw_client_answer(sw_client *client) {
    sw_header *header = client->block.header;
    header->seconds[client->answers++ % SW_SLOTS] = sw_seconds() - client->asked_at;
    sw_bell_ring(&header->to_benchmark);
}

void sw_client_fail(sw_client *client, const char *sentence) {
    sw_header *header = client->block.header;
    snprintf(header->message, sizeof header->message, "%s", sentence);
    header->failed = client->answers + 1;
    sw_bell_ring(&header->to_benchmark);
}

void sw_client_decline(const char *name, const char *sentence) {
    sw_client client = {};
    if (!sw_block_attach(&client.block, name, 0, &(sw_error){})) return;
    sw_client_fail(&client, sentence);
    sw_block_end(&client.block);
}

bool sw_policy_serve(const sw_policy *policy, const char *name, double patience, sw_error *error) {
    SW_AUTO(sw_client) *client = sw_client_attach(name, &policy->needs, policy->corpus, patience, error);
    for (sw_batch batch; client && sw_client_next(client, &batch, error); sw_client_answer(client)) {
        if (batch.count == 0) return true;
        const char *fault = policy->act(policy->self, &batch);
        if (!fault) continue;
        sw_client_fail(client, fault);
        return sw_fail(error, SW_BAD_INPUT, "%s", fault);
    }
    return false;
}
