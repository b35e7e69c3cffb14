/* Lets in the clients of the sections that listen. Each connection is one life of a *visitor*: an
 * instance that is used again once it has been cleaned up after. So there are only ever as many
 * visitors as there have been connections at one time.
 *
 * While there is no room, or a server is away, newcomers wait in the socket's backlog.
 */
#pragma once

#include "controller/system/notice.h"

typedef struct Reception Reception;

/* For a graph that has started. A socket counts in its junctions' `n_expected`. */
Reception *reception_new(Graph *graph, NoticeReader notify, void *data);

/* After the graph. */
void reception_free(Reception *reception);

/* Whenever a component or a mount has started, ended, been reached or lost, or left a joint. */
void reception_review(Reception *reception, Instance *instance);

/* A visitor that is in the way of another, and silent for too long, is cut off. The reception finds
 * those who wait by itself, but must be told of refusals. */
void reception_note_obstacle(const Junction *junction, const Report *report);

/* Nobody is let in from now on. Call it once. */
void reception_close(Reception *reception);
