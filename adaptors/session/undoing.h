/* Taking a client's writes back: by the server's own request, or by writing old values back. */
#pragma once

#include "adaptors/session/session.h"

/* Starts an undo that is due, unless it is better left until the section is over. */
bool undoing_begin(Session *session, bool section_over);

/* Returns whether it got anywhere. */
bool undoing_go_on(Session *session);

/* The writes are there to stay. */
void undoing_forget(Session *session);

static inline bool undoing_is_under_way(const Session *session)
{
    return session->task >= TASK_UNDO;
}
