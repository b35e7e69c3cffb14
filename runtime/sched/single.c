/* The scheduler for one thread in real time. Components take bounded turns in the order in which
 * they woke. The clock, the alarms and the descriptors are looked at between batches of turns, so
 * a message between two components in the process costs no call to the system. */
#include "runtime/sched/loop.h"
#include "runtime/sched/scheduler.h"

enum {
    TURN_LENGTH = 64,    /* Deliveries. */
    POLL_INTERVAL = 100, /* Microseconds for which busy components may keep input waiting. */
};

typedef struct {
    Scheduler scheduler;
    int64_t next_poll;
} Single;

static unsigned take_turn(Component *component, unsigned length)
{
    unsigned delivered = 0;

    for (; delivered < length && component_can_run(component); delivered++)
        component_deliver(component, &component->mailbox.first);
    component_end_turn(component);
    return delivered;
}

static void single_advance(Scheduler *scheduler, Runtime *runtime, unsigned budget)
{
    Single *single = (Single *)scheduler;
    Clock *clock = &runtime->clock;
    bool was_idle = !runtime->ready;

    while (budget && runtime->ready && !runtime->quit)
        budget -= take_turn(component_next_ready(runtime), MIN(budget, TURN_LENGTH));
    clock_tick(clock);
    clock_ring(clock);

    if (runtime->quit)
        return;
    if (runtime->ready && runtime->loop && clock->now >= single->next_poll)
        loop_wait(runtime->loop, clock->now);
    else if (!runtime->ready && was_idle && scheduler_expects_more(runtime))
        loop_wait(loop_of(runtime), clock_next(clock));
    else
        return;
    single->next_poll = clock->now + POLL_INTERVAL;
}

static void single_free(Scheduler *scheduler)
{
    g_free(scheduler);
}

Scheduler *single_scheduler_new(void)
{
    Single *single = g_new0(Single, 1);

    single->scheduler = (Scheduler){.advance = single_advance, .free = single_free};
    return &single->scheduler;
}
