/* The gatekeepers that a session gives its liveness module: whether a grant may be made now, and if
 * not, whether the client is to wait or be refused. */
#pragma once

#include "adaptors/session/session.h"

/* What was in the way of the first grant that could not be let through. Starts with only its
 * session. */
typedef struct {
    Session *session;
    bool blocked;
    Claim claim; /* The caller's to clear. */
    Hindrance hindrance;
} Verdict;

/* Each takes a Verdict. */

/* Asks the guard. */
Gate gate_by_guard(void *verdict, Move grant);

/* For when the server has said no to the grant in hand. */
Gate gate_after_refusal(void *verdict, Move grant);

/* For when the link is busy, and so nothing can be granted: refuses those whose time is up. */
Gate gate_by_clock(void *verdict, Move grant);
