/* Passing a client's action to the server, and its result back. */
#pragma once

#include "adaptors/session/session.h"

/* The action has fired in the client's marking. */
void working_begin(Session *session, const Message *action, const truce_value *args);

/* Returns whether it got anywhere. */
bool working_go_on(Session *session);

/* Gives up the action in hand, if there is one. */
void working_abandon(Session *session);

static inline bool working_is_under_way(const Session *session)
{
    return TASK_ADMIT <= session->task && session->task <= TASK_ACT;
}
