/* The scheduler for one thread in real time. */
#include "runtime/sched/batch.h"
#include "runtime/sched/loop.h"
#include "runtime/sched/scheduler.h"

static void single_advance(G_GNUC_UNUSED Scheduler *scheduler, Runtime *runtime, unsigned budget)
{
    Worker *home = &runtime->home;
    bool was_idle = !home->ready;
    Batch batch = batch_begin(home, budget);

    while (batch_goes_on(&batch))
        batch_take_turn(&batch);
    batch_end(&batch);

    if (worker_is_interrupted(home))
        return;
    if (home->ready && runtime->loop)
        loop_glance(runtime->loop);
    else if (!home->ready && was_idle && scheduler_expects_more(runtime))
        loop_wait(loop_of(runtime), clock_next(&home->clock));
}

static void single_free(Scheduler *scheduler)
{
    g_free(scheduler);
}

Scheduler *single_scheduler_new(void)
{
    Scheduler *single = g_new(Scheduler, 1);

    *single = (Scheduler){.advance = single_advance, .free = single_free};
    return single;
}
