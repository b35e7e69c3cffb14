/* Back-pressure. A send always succeeds; a sender that overfills a mailbox then waits until that
 * mailbox is half empty.
 *
 * Each component waits for at most one other, so waits form chains, and a wait that would close a
 * chain into a cycle is not begun. The component at the end of a chain can therefore always run,
 * which rules out deadlock. Only within a cycle of components that each send more than they
 * receive can a mailbox go on growing, and there nothing but loss or deadlock would stop it.
 */
#pragma once

#include "runtime/core/component.h"

/* The sender has overfilled the receiver's mailbox. */
void pressure_apply(Component *sender, Component *receiver);

/* Lets its waiters go on, if there is room now. */
void pressure_relieve(Component *receiver);

/* Adds or removes one throttle. */
void pressure_throttle(Component *component, bool paused);
