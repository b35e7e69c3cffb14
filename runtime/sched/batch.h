/* A batch is the turns that a worker gives between two looks at the world. Components take bounded
 * turns in the order in which they woke, and a message between them costs no call to the system. */
#pragma once

#include "runtime/core/delivery.h"

enum {
    BATCH_LENGTH = 256, /* Deliveries, at most. */
    BATCH_TIME = 50,    /* Microseconds that it is meant to take, at most. */
    TURN_LENGTH = 64,   /* Deliveries. */
};

typedef struct {
    Worker *worker;
    int64_t start;
    unsigned length, left;
} Batch;

static inline Batch batch_begin(Worker *worker, unsigned budget)
{
    unsigned length = MIN(budget, worker->batch);

    return (Batch){worker, worker->clock.now, length, length};
}

static inline bool batch_goes_on(const Batch *batch)
{
    return batch->left && batch->worker->ready && !worker_is_interrupted(batch->worker);
}

/* Gives the first on the run queue its turn. Returns it, with the turn not ended, if it has a
 * letter that needs the home thread. */
static inline G_ALWAYS_INLINE Component *batch_take_turn(Batch *batch)
{
    Worker *worker = batch->worker;
    Component *component = component_dequeue(worker, &worker->ready);
    unsigned last = batch->left - MIN(batch->left, TURN_LENGTH);

    atomic_store_explicit(&worker->pulse.component, component, memory_order_release);
    while (component_can_run(component)) {
        if (G_UNLIKELY(!delivery_make(worker, component, &component->mailbox.first)))
            return component;
        if (--batch->left == last || worker_is_interrupted(worker))
            break;
    }
    component_end_turn(component, worker);
    return NULL;
}

/* Reads the clock, and rings what is due. The slower the handlers were, the shorter is the next
 * batch, so that they keep nothing waiting for long. */
static inline void batch_end(const Batch *batch)
{
    Worker *worker = batch->worker;
    unsigned delivered = batch->length - batch->left;

    atomic_store_explicit(&worker->pulse.component, NULL, memory_order_release);
    letter_pool_age(&worker->pool, delivered);
    clock_tick(&worker->clock);

    int64_t taken = worker->clock.now - batch->start;
    if (delivered && taken > BATCH_TIME)
        worker->batch = (unsigned)MAX(delivered * BATCH_TIME / taken, 1);
    else if (!batch->left)
        worker->batch = MIN(2 * worker->batch, BATCH_LENGTH);
    clock_ring(&worker->clock);
}
