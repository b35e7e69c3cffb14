/* Components from the inside: what schedulers and transports work with.
 *
 * A component that has letters and is not paused is on the run queue. A scheduler takes it off,
 * delivers some letters, and ends its turn. Everything that a message touches on its way is linked
 * through the component itself, so an idle one costs this structure and nothing else.
 */
#pragma once

#include "runtime/core/clock.h"
#include "runtime/core/letter.h"
#include "runtime/trace/trace.h"

typedef struct truce_component Component;
typedef struct Scheduler Scheduler;
typedef struct Loop Loop;

struct truce_component {
    /* Touched by senders. */
    Mailbox mailbox;
    Component *next_ready;
    bool scheduled; /* On the run queue, or having its turn. */

    /* Touched by its own turns. */
    bool is_transport;
    bool held; /* A transport that takes no letters for now. */
    uint8_t outcome;
    unsigned n_throttles;
    const truce_component_type *type;
    void *state;
    Runtime *runtime;

    /* Back-pressure. */
    Component *waits_for; /* The one whose mailbox it overfilled. */
    Component *waiters, *next_waiter;

    truce_link *links; /* Those that require come first. */
    uint64_t n_provided;
    GPtrArray *timers; /* By number; NULL until one is set. */
    uint64_t random;
    Identity identity;
};

struct Runtime {
    Component *ready, **ready_end; /* The run queue. */
    unsigned mailbox_bound;
    bool quit;
    Trace trace;
    Clock clock;
    LetterPool pool;

    bool faulty;
    unsigned n_running;
    unsigned n_transports; /* Among those running. */
    uint64_t random;
    GPtrArray *components;
    GPtrArray *alarms;
    Scheduler *scheduler;
    Loop *loop; /* NULL until it is needed. */
};

/* The type of a component that stands in for something outside the process. Pausing it does not
 * keep its letters from it: it is told, and stops reading. */
typedef struct {
    truce_component_type type;
    void (*attached)(void *state, truce_link *link); /* At once, since input does not queue. */
    void (*paced)(void *state, bool paused);
    void (*turn_ended)(void *state);
    void (*kill)(void *state); /* It calls component_end(), now or later. */
} Transport;

/* The caller emits EVENT_SPAWNED, once the state is ready for what a sink may do. */
Component *component_spawn_transport(Runtime *runtime, const Transport *transport,
                                     Identity identity, void *state);
void component_hold(Component *component, bool held);

/* Fills in the component and the time. */
void component_emit(Component *component, Event event);
void component_report(Component *component, const Fault *fault);

/* These do nothing to a component that has ended. */
void component_end(Component *component, Outcome outcome);
void component_fail(Component *component, const Fault *fault);

/* Hands over the letter at `at`, as for mailbox_take(). */
void component_deliver(Component *component, Letter **at);

/* Takes every component down, with no deliveries and no events. */
void component_free_all(Runtime *runtime);

static inline const Transport *component_transport(const Component *component)
{
    return (const Transport *)component->type;
}

static inline bool component_has_ended(const Component *component)
{
    return component->outcome != OUTCOME_RUNNING;
}

/* A throttle yields to those who wait for room in the mailbox: they may be what would lift it. */
static inline bool component_is_paused(const Component *component)
{
    return component->waits_for || (component->n_throttles && !component->waiters);
}

/* One that has ended still empties its mailbox, so that links close and waiters go on. */
static inline bool component_can_run(const Component *component)
{
    if (!component->mailbox.first)
        return false;
    bool stopped = component->is_transport ? component->held : component_is_paused(component);
    return G_LIKELY(!stopped) || component_has_ended(component);
}

static inline void component_wake(Component *component)
{
    Runtime *runtime = component->runtime;

    if (component->scheduled || !component_can_run(component))
        return;
    component->scheduled = true;
    component->next_ready = NULL;
    *runtime->ready_end = component;
    runtime->ready_end = &component->next_ready;
}

static inline void component_post(Component *component, Letter *letter)
{
    mailbox_put(&component->mailbox, letter);
    component_wake(component);
}

/* The first on the run queue, or NULL. It stays off the queue until component_end_turn(). */
static inline Component *component_next_ready(Runtime *runtime)
{
    Component *component = runtime->ready;

    if (component) {
        runtime->ready = component->next_ready;
        if (!runtime->ready)
            runtime->ready_end = &runtime->ready;
    }
    return component;
}

static inline void component_end_turn(Component *component)
{
    if (G_UNLIKELY(component->is_transport))
        component_transport(component)->turn_ended(component->state);
    component->scheduled = false;
    component_wake(component);
}
