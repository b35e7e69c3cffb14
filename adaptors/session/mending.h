/* When the server takes a hold away, or rolls writes back, the client must not go on as if it had
 * not. It is told in its own terms: by an event, or by an answer to what it has open, that takes
 * the same holds away or undoes. If its net has no such message, it is dismissed. */
#pragma once

#include "adaptors/session/session.h"

/* Takes over the enforcer's setback, which the server's last message has caused. */
void mending_begin(Session *session);

/* Returns whether it got anywhere. If not, it waits for the result of an action that has been sent.
 */
bool mending_go_on(Session *session);

/* An action that has just begun may have crossed the event that took its hold away. If so it is
 * turned away, since locking again would hide that others have been there. */
void mending_screen_action(Session *session);
