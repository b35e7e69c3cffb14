/* Back-pressure. A send always succeeds; a sender that overfills a mailbox then waits until that
 * mailbox is half empty. Of several, it waits for the fullest.
 *
 * So waits form chains. A wait that closes a chain into a cycle only *strains* the sender: it goes
 * on taking messages, which frees those that wait for it, but starts nothing of its own. Its timers
 * are put off, and if it is a program, it is read only within a ration. Every chain thus has a
 * member that can run, which rules out deadlock. Only within a cycle of components that answer each
 * message with several can a mailbox go on growing, and there nothing but loss would stop it.
 *
 * Who waits for whom is kept under the crew's lock. What follows from it for a component is copied
 * to fields of its worker's, so that a turn reads nothing that another thread writes.
 */
#pragma once

#include "runtime/core/component.h"

/* With the crew's lock, on the sender's worker: it has just sent the receiver a letter. */
void pressure_apply(Component *sender, Component *receiver);

/* With the crew's lock, on its worker: makes that copy. */
void pressure_take_effect(Component *component);

/* Lets its waiters go on, if there is room now. */
void pressure_relieve(Component *receiver);

/* Adds or removes one throttle. `worker` is this thread's. */
void pressure_throttle(Worker *worker, Component *component, bool paused);
