/* A scheduler decides who runs next, and moves the clock. */
#pragma once

#include "runtime/core/component.h"

struct Scheduler {
    /* Makes at most `budget` deliveries or, if none is ready, waits for something to happen. */
    void (*advance)(Scheduler *scheduler, Runtime *runtime, unsigned budget);
    void (*free)(Scheduler *scheduler);
    unsigned n_taken; /* Components that it has taken off the run queue, and has yet to run. */
};

Scheduler *single_scheduler_new(void);
Scheduler *seeded_scheduler_new(uint64_t seed, int64_t max_delay);

/* Whether a component may yet get a letter, though none has one that it can take now. */
static inline bool scheduler_expects_more(const Runtime *runtime)
{
    return runtime->clock.n_vital || runtime->n_transports;
}
