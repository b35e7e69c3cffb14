/* What passes between workers: letters, components, and events on their way home. It all goes
 * through each worker's inbox, under one lock. Work that keeps to its worker never takes the lock.
 *
 * Letters keep their order on a link while its ends move about, by two rules. A worker empties its
 * inbox before it gives a component away, so no letter is left behind. And a component travels
 * through the inbox too, behind what it has sent there and ahead of what is sent after it.
 *
 * Only the home thread ever waits for another, in crew_fetch(), so threads cannot deadlock.
 */
#pragma once

#include "runtime/core/component.h"

/* A worker as the others see it. */
typedef struct {
    Mailbox inbox;       /* Its depth may be read without the lock, as a hint. */
    bool resting;        /* It has run out of work, and has been sent nothing since. */
    pthread_cond_t woke; /* On CLOCK_MONOTONIC. */
    uint64_t n_crossed;  /* Letters between it and others. */
} Berth;

struct Crew {
    pthread_mutex_t lock;
    Component *wanted; /* By crew_fetch(). */
    Mailbox news;      /* The home thread's: collected, and not yet published. */
    Berth berths[];    /* By the workers' numbers. */
};

Crew *crew_new(unsigned n_workers);
void crew_free(Crew *crew, unsigned n_workers);

/* With no crew, these do nothing. */
static inline void crew_lock(const Runtime *runtime)
{
    if (runtime->crew)
        pthread_mutex_lock(&runtime->crew->lock);
}

static inline void crew_unlock(const Runtime *runtime)
{
    if (runtime->crew)
        pthread_mutex_unlock(&runtime->crew->lock);
}

static inline Berth *crew_berth(const Worker *worker)
{
    return &worker->runtime->crew->berths[worker->number];
}

/* Without the lock */

/* From this thread's worker to a component of any. */
void crew_post(Worker *from, Component *receiver, Letter *letter);
void crew_send_news(Worker *from, News *news);

/* On the home thread. It returns when the component is there, where it stays for this turn. */
void crew_fetch(Component *component);

/* On the home thread, before any letter that was collected with them is delivered. */
void crew_publish_news(Runtime *runtime);

/* With the lock. `worker` and `from` are this thread's. */

/* To a component that is not with this worker. */
void crew_forward(Worker *from, Component *receiver, Letter *letter);

void crew_rouse(Runtime *runtime, unsigned number);

/* Empties the inbox. Returns the place in the run queue after which are just those components
 * that were here and idle, and that its letters have woken. */
Component **crew_collect(Worker *worker);

/* The inbox must be empty, and the component off the run queue. */
void crew_hand_over(Worker *from, Component *component, unsigned to);

/* Hands over what crew_fetch() waits for, if it is here. The inbox must be empty. */
void crew_yield_wanted(Worker *worker);
