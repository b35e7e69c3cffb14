/* The scheduler for one thread in real time.
 *
 * If thousands of busy clients took turns one message at a time, each would find that the cache had
 * forgotten it, and a message would cost ten times as much. So in a crowd, conversations that are
 * under way go before new ones. A component with a single link that has had a run of turns, and is
 * about to start something of its own, waits in the wings. From there a few at a time are called
 * when the run queue is empty, or has not been for a while. Nobody waits there with an answer
 * unread, and so perhaps with locks that the others need.
 */
#include "runtime/sched/batch.h"
#include "runtime/sched/loop.h"
#include "runtime/sched/scheduler.h"

enum {
    CROWD = 2048, /* Components. */
    RUN_OF_TURNS = 255,
    CAST = 8,             /* Called from the wings at once. */
    LONGEST_SCENE = 16384 /* Deliveries between two calls. */
};

typedef struct {
    Scheduler scheduler;
    Component *wings, **wings_end;
    unsigned scene_length;
} Single;

static bool must_make_way(Component *component)
{
    if (component->turns_left) {
        component->turns_left--;
        return false;
    }
    return component->mailbox.first && component->mailbox.first->kind != LETTER_MESSAGE &&
           component->links && !component->links->next && !component->is_transport;
}

static void send_to_wings(Single *single, Worker *home)
{
    Component *component = component_dequeue(home, &home->ready);

    component->next_ready = NULL;
    *(single->wings ? single->wings_end : &single->wings) = component;
    single->wings_end = &component->next_ready;
    single->scheduler.n_taken++;
}

static void call_from_wings(Single *single, Worker *home, unsigned delivered)
{
    single->scene_length += delivered;
    if (home->ready && single->scene_length < LONGEST_SCENE)
        return;
    single->scene_length = 0;
    for (unsigned i = 0; i < CAST && single->wings; i++) {
        Component *component = single->wings;

        single->wings = component->next_ready;
        single->scheduler.n_taken--;
        component->turns_left = RUN_OF_TURNS;
        component_enqueue(component, home);
    }
}

static void single_advance(Scheduler *scheduler, Runtime *runtime, unsigned budget)
{
    Single *single = (Single *)scheduler;
    Worker *home = &runtime->home;
    bool was_idle = !home->ready && !single->wings;
    bool crowded = runtime->n_running >= CROWD;
    Batch batch = batch_begin(home, budget);

    while (batch_goes_on(&batch)) {
        if (G_UNLIKELY(crowded) && must_make_way(home->ready))
            send_to_wings(single, home);
        else
            batch_take_turn(&batch);
    }
    batch_end(&batch);
    if (single->wings)
        call_from_wings(single, home, batch.length - batch.left);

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
    Single *single = g_new(Single, 1);

    *single = (Single){.scheduler = {.advance = single_advance, .free = single_free}};
    return &single->scheduler;
}
