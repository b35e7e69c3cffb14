/* Starts components again, as their `restart` keys say. Those that it may yet restart are its
 * wards. It acts only from alarms of its own, so no call here calls back. */
#pragma once

#include "controller/system/notice.h"

typedef struct Supervisor Supervisor;

/* Is told of a ward that has ended and will not be restarted, and so is a ward no more. */
typedef void (*Retirement)(void *data, Instance *instance);

/* For a graph that has started. It keeps count in the junctions' `n_expected`. */
Supervisor *supervisor_new(Graph *graph, NoticeReader notify, Retirement retired, void *data);

/* After the graph. */
void supervisor_free(Supervisor *supervisor);

bool supervisor_has(const Supervisor *supervisor, const Instance *instance);

/* Whenever a component or a mount has ended, or a client has left a joint. */
void supervisor_review(Supervisor *supervisor, const Instance *instance);

/* Nothing is restarted from now on, and there are no more wards. False if that is no news. */
bool supervisor_dismiss(Supervisor *supervisor);
