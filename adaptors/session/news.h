/* The server's events, on their way to the client. They go in order, each as soon as the client's
 * net allows it. One that it does not allow even at rest is dropped, like one that it does not
 * know. */
#pragma once

#include "adaptors/session/session.h"

void news_add(Session *session, const Message *event, const truce_value *args);

/* Returns whether it got anywhere. */
bool news_deliver(Session *session);
