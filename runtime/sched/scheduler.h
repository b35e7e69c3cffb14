/* A scheduler decides who runs next, and moves the clock. */
#pragma once

#include "runtime/core/component.h"

struct Scheduler {
    /* Makes at most `budget` deliveries or, if none is ready, waits for something to happen. */
    void (*advance)(Scheduler *scheduler, Runtime *runtime, unsigned budget);

    /* Around runtime_run(). They may be NULL. */
    void (*begin)(Scheduler *scheduler);
    void (*end)(Scheduler *scheduler);

    void (*free)(Scheduler *scheduler);
    unsigned n_taken; /* Not 0 while it has work that is not on the home's run queue. */
};

Scheduler *single_scheduler_new(void);
Scheduler *threads_scheduler_new(Runtime *runtime, unsigned n_threads);
Scheduler *seeded_scheduler_new(uint64_t seed, int64_t max_delay);

/* Whether a component may yet get a letter, though none has one that it can take now. */
static inline bool scheduler_expects_more(const Runtime *runtime)
{
    return runtime->home.clock.n_vital || runtime->n_transports;
}
