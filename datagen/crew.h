// Threads that hand work to each other through queues, and all stop when one of them fails.
#pragma once

#include "splatwing/base.h"

#include <pthread.h>

// The first member of whatever goes into a queue.
typedef struct sw_link {
    struct sw_link *next;
} sw_link;

// All zero is an empty one. It is bounded by the number of items that its owner has made.
typedef struct sw_queue {
    sw_link *first, *last;
    pthread_cond_t changed;
    int feeders; // members that may still fill it
    bool closed;
    bool outlasts_stop; // what is in it is handed out even after a failure
} sw_queue;

typedef struct sw_crew sw_crew;

typedef struct sw_duty {
    bool (*run)(sw_crew *crew, void *user, sw_error *error);
    void *user;
    sw_queue *feeds; // closed once all who feed it have returned; or nullptr
    bool gives_way;  // its threads have a lower priority than the other duties'
} sw_duty;

// Runs each duty on a thread of its own until all have returned, and keeps the first failure. The calling
// thread meanwhile calls `watch`, several times a second, and passes on warnings. Where `work` allows one
// thread, only one duty runs at a time.
[[nodiscard]] bool sw_crew_run(const sw_duty *duties, size_t count, const sw_work *work,
                               bool (*watch)(void *user, sw_error *error), void *user, sw_error *error);

// For a duty's own long calls: it cancels them when the crew stops, and relays their warnings.
const sw_work *sw_crew_work(const sw_crew *crew);

// `crew` is nullptr before the crew runs.
void sw_queue_put(sw_crew *crew, sw_queue *queue, void *item);

// Waits for an item. nullptr once the queue is closed and empty, or the crew has stopped.
void *sw_queue_take(sw_crew *crew, sw_queue *queue);
