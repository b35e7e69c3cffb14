/* What whoever builds and runs a graph of components needs.
 *
 * Sinks, alarms and signal callbacks may call anything here but runtime_run(), runtime_step() and
 * runtime_free(). No other call runs a handler, except that runtime_spawn() runs create().
 */
#pragma once

#include <glib.h>

#include "runtime/trace/event.h"

typedef struct Runtime Runtime;

typedef enum {
    SCHEDULER_SINGLE, /* One thread, in real time. */
    SCHEDULER_SEEDED, /* Virtual time, in an order that the seed fixes. It runs no programs. */
} SchedulerKind;

enum { RUNTIME_MAILBOX_BOUND = 1024 };

typedef struct {
    SchedulerKind scheduler;
    uint64_t seed;
    int64_t max_delay;      /* Seeded only: a message is under way for up to this many µs. */
    unsigned mailbox_bound; /* 0 for RUNTIME_MAILBOX_BOUND. */
} RuntimeOptions;

Runtime *runtime_new(const RuntimeOptions *options);

/* Destroys every component, and kills and reaps any program that still runs. Sinks hear nothing of
 * this. Protocols must live until it returns. */
void runtime_free(Runtime *runtime);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runtime, runtime_free)

/* `kinds` has an EVENT_BIT() for each kind of event that the sink wants. */
void runtime_add_sink(Runtime *runtime, uint32_t kinds, EventSink sink, void *data);

/* Building */

typedef struct {
    const char *name; /* Interned, so a declared name. */
    unsigned index;   /* Among the copies that share the name. */
    void *tag;        /* The caller's own. */
} Identity;

/* The component stays valid, even after it has ended, until the runtime is freed. */
truce_component *runtime_spawn(Runtime *runtime, const truce_component_type *type,
                               const truce_setting *settings, Identity identity);

typedef struct {
    truce_component *component;
    unsigned port;
} Endpoint;

/* Links a requiring port to a providing one, at any time, and returns the client's end. `protocol`
 * is NULL for an untyped link. If one of the two has ended, the other sees the link open and
 * close. */
truce_link *runtime_connect(Endpoint client, Endpoint server, const truce_protocol *protocol);

/* Running */

typedef enum {
    RUN_GOING,    /* Only from runtime_step(). */
    RUN_QUIT,     /* runtime_quit() was called. The run can be taken up again. */
    RUN_FINISHED, /* Every component has ended. */
    RUN_STUCK,    /* Some have not, but there is no message, timer or program to wake them. */
} RunState;

RunState runtime_run(Runtime *runtime);

/* Makes at most one delivery. If none is ready, it lets time pass until something happens. */
RunState runtime_step(Runtime *runtime);

void runtime_quit(Runtime *runtime);

/* Asks a component to finish, after what is now in its mailbox. */
void runtime_stop(truce_component *component);

/* Ends it with no warning, as a crash would, but with no fault. What it has sent still arrives. A
 * program has ended only when it has been reaped, a little later. */
void runtime_kill(truce_component *component);

int64_t runtime_now(const Runtime *runtime);

/* Whether there has been a fault or a complaint. */
bool runtime_is_faulty(const Runtime *runtime);

/* Alarms and signals belong to the runtime, and do not keep a run from being finished or stuck. */

typedef struct Alarm Alarm;

Alarm *runtime_add_alarm(Runtime *runtime, void (*ring)(void *data), void *data);

/* It rings once, on the runtime's clock. Setting it again replaces the earlier time. */
void alarm_set(Alarm *alarm, int64_t microseconds);
void alarm_cancel(Alarm *alarm);

/* The callback runs between turns. Only one runtime in a process can watch signals or run
 * programs, and while it does, SIGPIPE is harmless: a write fails with EPIPE instead. */
void runtime_watch_signal(Runtime *runtime, int signal, void (*caught)(void *data, int signal),
                          void *data);

/* Looking */

Identity component_identity(const truce_component *component);
Outcome component_outcome(const truce_component *component);

/* What create() returned, for the code that wrote the component's type. */
void *component_state(const truce_component *component);

/* How many deliveries wait in its mailbox. */
unsigned component_backlog(const truce_component *component);

/* False if it has nothing to show. It still has after it has ended. */
bool component_snapshot(truce_component *component, truce_snapshot *snapshot);
