#include "datagen/crew.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/work.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

constexpr long WATCH_INTERVAL = 50'000'000; // ns
constexpr int GIVING_WAY = 5;               // steps of niceness

typedef struct member {
    sw_crew *crew;
    sw_duty duty;
    pthread_t thread;
} member;

// A thread in sw_queue_take, which a stop must wake.
typedef struct waiter {
    sw_queue *queue;
    struct waiter *next;
} waiter;

typedef struct warning {
    sw_link link;
    char sentence[];
} warning;

struct sw_crew {
    sw_work work;
    pthread_mutex_t baton; // held by the one duty that may run, where `work` has one thread
    pthread_mutex_t mutex; // guards the queues and what follows
    pthread_cond_t one_returned;
    size_t running;
    waiter *waiters;
    sw_queue warnings;
    atomic_bool stopped;
    sw_error failure;
};

static void take_baton(sw_crew *crew) {
    if (crew->work.threads == 1) pthread_mutex_lock(&crew->baton);
}

static void pass_baton(sw_crew *crew) {
    if (crew->work.threads == 1) pthread_mutex_unlock(&crew->baton);
}

static void append(sw_queue *queue, sw_link *link) {
    link->next = nullptr;
    *(queue->first ? &queue->last->next : &queue->first) = link;
    queue->last = link;
}

void sw_queue_put(sw_crew *crew, sw_queue *queue, void *item) {
    if (crew) pthread_mutex_lock(&crew->mutex);
    append(queue, item);
    if (crew) pthread_mutex_unlock(&crew->mutex);
    pthread_cond_signal(&queue->changed);
}

static bool is_abandoned(const sw_crew *crew, const sw_queue *queue) {
    return crew->stopped && !queue->outlasts_stop;
}

void *sw_queue_take(sw_crew *crew, sw_queue *queue) {
    pass_baton(crew);
    pthread_mutex_lock(&crew->mutex);
    waiter self = {queue, crew->waiters}, **place = &crew->waiters;
    crew->waiters = &self;
    while (!queue->first && !queue->closed && !is_abandoned(crew, queue))
        pthread_cond_wait(&queue->changed, &crew->mutex);
    while (*place != &self) place = &(*place)->next;
    *place = self.next;
    sw_link *item = is_abandoned(crew, queue) ? nullptr : queue->first;
    if (item) queue->first = item->next;
    pthread_mutex_unlock(&crew->mutex);
    take_baton(crew);
    return item;
}

static void stop(sw_crew *crew, const sw_error *cause) {
    pthread_mutex_lock(&crew->mutex);
    if (!crew->stopped) crew->failure = *cause;
    crew->stopped = true;
    for (const waiter *each = crew->waiters; each; each = each->next)
        pthread_cond_broadcast(&each->queue->changed);
    pthread_mutex_unlock(&crew->mutex);
}

static void retire(const member *self) {
    sw_crew *crew = self->crew;
    sw_queue *fed = self->duty.feeds;
    pthread_mutex_lock(&crew->mutex);
    if (fed && --fed->feeders == 0) {
        fed->closed = true;
        pthread_cond_broadcast(&fed->changed);
    }
    crew->running--;
    pthread_cond_signal(&crew->one_returned);
    pthread_mutex_unlock(&crew->mutex);
}

static void *serve(void *argument) {
    const member *self = argument;
    sw_error error = {SW_NO_MEMORY, "Out of memory."};
    if (self->duty.gives_way) // on Linux this is the thread's own, and its OpenMP workers inherit it
        setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + GIVING_WAY);
    take_baton(self->crew);
    if (!self->duty.run(self->crew, self->duty.user, &error)) stop(self->crew, &error);
    pass_baton(self->crew);
    retire(self);
    return nullptr;
}

static bool goes_on(void *crew, const char *, size_t, size_t) { return !((sw_crew *)crew)->stopped; }

static void keep_warning(void *user, const char *sentence) {
    sw_crew *crew = user;
    warning *kept = malloc(sizeof *kept + strlen(sentence) + 1);
    if (!kept) return;
    memcpy(kept->sentence, sentence, strlen(sentence) + 1);
    pthread_mutex_lock(&crew->mutex);
    append(&crew->warnings, &kept->link);
    pthread_mutex_unlock(&crew->mutex);
}

const sw_work *sw_crew_work(const sw_crew *crew) { return &crew->work; }

// False once every duty has returned.
static bool wait_a_moment(sw_crew *crew, const sw_work *work) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += WATCH_INTERVAL;
    until.tv_sec += until.tv_nsec / 1'000'000'000;
    until.tv_nsec %= 1'000'000'000;
    pthread_mutex_lock(&crew->mutex);
    if (crew->running) pthread_cond_clockwait(&crew->one_returned, &crew->mutex, CLOCK_MONOTONIC, &until);
    const bool running = crew->running;
    sw_link *warnings = SW_TAKE(crew->warnings.first);
    pthread_mutex_unlock(&crew->mutex);
    while (warnings) {
        SW_AUTO_FREE warning *next = (warning *)warnings;
        warnings = warnings->next;
        if (work && work->warn) work->warn(work->user, next->sentence);
    }
    return running;
}

bool sw_crew_run(const sw_duty *duties, size_t count, const sw_work *work,
                 bool (*watch)(void *user, sw_error *error), void *user, sw_error *error) {
    SW_AUTO_FREE member *members = SW_NEW(member, count, error);
    if (!members || !watch(user, error)) return false;
    sw_crew crew = {.work = {sw_threads(work), goes_on, &crew, keep_warning}, .running = count};
    for (size_t i = 0; i < count; i++) {
        members[i] = (member){&crew, duties[i]};
        if (duties[i].feeds) duties[i].feeds->feeders++;
    }
    size_t started = 0;
    while (started < count &&
           (errno = pthread_create(&members[started].thread, nullptr, serve, &members[started])) == 0)
        started++;
    if (started < count) {
        sw_error_set_system(error, "Cannot start a thread");
        stop(&crew, error);
        for (size_t i = started; i < count; i++) retire(&members[i]);
    }
    while (wait_a_moment(&crew, work))
        if (!crew.stopped && !watch(user, error)) stop(&crew, error);
    for (size_t i = 0; i < started; i++) pthread_join(members[i].thread, nullptr);
    if (crew.stopped) *error = crew.failure;
    return !crew.stopped;
}
