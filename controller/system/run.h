/* One run of a system: it starts the graph, decides when and how it ends, and tells its sinks what
 * happens. It prints nothing and catches no signal, so that a host program can embed it. */
#pragma once

#include "controller/system/graph.h"

/* In microseconds: how long open sections have to finish once a run is stopping, and how long the
 * joints then have to clean up after those that were cut off. */
enum { RUN_GRACE = 3 * G_USEC_PER_SEC, RUN_CLEAN_UP = 5 * G_USEC_PER_SEC };

typedef enum {
    NOTICE_STARTED,
    NOTICE_STOPPING,    /* Open sections may still finish. */
    NOTICE_CUTTING_OFF, /* The wait for them is over. */

    /* Faults. */
    NOTICE_SERVER_GONE, /* instance: it ended, or failed, while it had clients. */
    NOTICE_STUCK,       /* Nothing can happen any more, though some clients have not finished. */
    NOTICE_ABANDONED,   /* instance: it was ended by force, with links or work still open. */
    NOTICE_FIRST_FAULT = NOTICE_SERVER_GONE,
} NoticeKind;

/* What the run itself has decided. */
typedef struct {
    NoticeKind kind;
    const Instance *instance;
} Notice;

/* Any function may be NULL. */
typedef struct {
    EventSink event;
    uint32_t events; /* An EVENT_BIT() for each kind that event() wants. */
    void (*report)(void *data, const Junction *junction, const Report *report);
    void (*notice)(void *data, const Notice *notice);
    void *data;
} RunSink;

typedef struct Run Run;

/* Fails as graph_new() does, with nothing started. The system must outlive the run. */
Run *run_new(const System *system, SchedulerKind scheduler, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

const Graph *run_graph(const Run *run);

/* Before run_to_end(). */
void run_add_sink(Run *run, const RunSink *sink);

/* Starts every component, and returns when all have ended. Fails if one cannot be started. */
bool run_to_end(Run *run, GError **error);

bool run_is_faulty(const Run *run);

/* Lets open sections finish and closes each link at rest. It does nothing a second time. */
void run_stop(Run *run);

/* Stops the run, or if it is stopping already, gives up what it is waiting for. */
void run_hurry(Run *run);
