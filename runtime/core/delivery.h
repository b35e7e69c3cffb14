/* Handing a letter to its component's handler. */
#pragma once

#include "runtime/core/link.h"
#include "runtime/core/pressure.h"

/* Whether its delivery tells the sinks, or touches both ends of a link. */
static inline bool delivery_needs_home(const Runtime *runtime, const Letter *letter)
{
    if (letter->kind == LETTER_MESSAGE)
        return trace_wants(&runtime->trace, EVENT_MESSAGE);
    return letter->kind == LETTER_OPENED || letter->kind == LETTER_CLOSED;
}

/* For a letter that is not a message, or one that the sinks want to hear of. It frees it. */
void delivery_of_notice(Worker *worker, Component *component, Letter *letter);

static inline void delivery_of_message(Component *component, const Letter *letter)
{
    if (G_LIKELY(!letter->link->closed && component->type->message))
        component->type->message(component->state, letter->link, letter->signature, letter->args);
}

/* Delivers the letter at `at`, as for mailbox_take(). False, with nothing done, if that cannot be
 * done away from home. */
static inline G_ALWAYS_INLINE bool delivery_make(Worker *worker, Component *component, Letter **at)
{
    Letter *letter = *at;

    if (G_LIKELY(letter->kind == LETTER_MESSAGE &&
                 !trace_wants(&worker->runtime->trace, EVENT_MESSAGE))) {
        mailbox_take(&component->mailbox, at);
        worker_beat(worker, letter->signature);
        delivery_of_message(component, letter);
        letter_free(&worker->pool, letter);
    } else if (worker_is_home(worker) || !delivery_needs_home(worker->runtime, letter)) {
        delivery_of_notice(worker, component, mailbox_take(&component->mailbox, at));
    } else {
        return false;
    }
    if (G_UNLIKELY(component->has_waiters))
        pressure_relieve(component);
    return true;
}
