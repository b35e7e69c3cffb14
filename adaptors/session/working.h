/* Passing a client's action to the server, and its result back. */
#pragma once

#include "adaptors/session/session.h"

/* The action has fired in the client's marking. */
void working_begin(Session *session, const Message *action, const truce_value *args);

/* Returns whether it got anywhere. */
bool working_go_on(Session *session);

/* Gives up the action in hand, if there is one. */
void working_abandon(Session *session);

/* Gives up the claims that the action has been admitted to, to ask for them again. Nothing may have
 * been locked for it yet. */
void working_step_back(Session *session);

static inline bool working_is_under_way(const Session *session)
{
    return TASK_ADMIT <= session->task && session->task <= TASK_ACT;
}

/* Whether the action is with the server, or its result has come and is yet to be passed on. */
static inline bool working_has_acted(const Session *session)
{
    unsigned phase = session->enforcer.attempt.phase;

    return session->task == TASK_ACT &&
           (phase & PHASE_ANSWERED || (phase & PHASE_SENT && session->enforcer.owed));
}
