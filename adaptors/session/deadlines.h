/* How long each of a client's open requests may still wait, by its token in a place that `waits`.
 */
#pragma once

#include "adaptors/session/session.h"

typedef enum { TIMING_NONE, TIMING_RUNNING, TIMING_UP } Timing;

/* Starts and ends deadlines for the changes that a move has left in the desk's trail. */
void deadlines_follow(Session *session);

/* For when TIMER_DEADLINE has come. */
void deadlines_ring(Session *session);

/* That of the request which a reply would answer. */
Timing deadlines_timing(const Session *session, Move reply);
