/* Answering a client's requests: first the guard, then the server, and only then the client. */
#pragma once

#include "adaptors/session/session.h"

/* Each returns whether it got anywhere. */
bool granting_begin(Session *session);
bool granting_go_on(Session *session);

/* While the link is busy: reads a request, or gives a reply that asks nothing of the link. */
bool granting_attend(Session *session);

/* Gives up the grant in hand if a move, which has just fired, has overtaken it. */
void granting_review(Session *session, Move move);

/* Gives up the grant in hand, if there is one, and any wait for one. */
void granting_abandon(Session *session);
