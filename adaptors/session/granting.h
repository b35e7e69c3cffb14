/* Answering a client's requests: first the guard, then the server, and only then the client. */
#pragma once

#include "adaptors/session/session.h"

/* Each returns whether it got anywhere. */
bool granting_begin(Session *session);
bool granting_go_on(Session *session);

/* Gives up the grant in hand, if there is one, and any wait for one. */
void granting_abandon(Session *session);
