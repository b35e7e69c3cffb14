#include "runtime/core/delivery.h"

#include "runtime/core/timer.h"

static void deliver_stop(Component *component)
{
    if (component_has_ended(component))
        return;
    if (component->type->stop)
        component->type->stop(component->state);
    else
        truce_finish(component);
}

static void deliver_traced(Component *component, const Letter *letter)
{
    if (!letter->link->closed)
        component_emit(component, (Event){.kind = EVENT_MESSAGE,
                                          .peer = link_peer(letter->link)->owner,
                                          .link = letter->link,
                                          .signature = letter->signature,
                                          .args = letter->args});
    delivery_of_message(component, letter);
}

void delivery_of_notice(Worker *worker, Component *component, Letter *letter)
{
    worker_beat(worker, letter->kind == LETTER_MESSAGE ? letter->signature : NULL);
    atomic_store_explicit(&worker->pulse.notice, letter->kind, memory_order_release);
    switch (letter->kind) {
    case LETTER_MESSAGE:
        deliver_traced(component, letter);
        break;
    case LETTER_CHECKPOINT:
        if (!letter->link->closed && component->type->checkpoint)
            component->type->checkpoint(component->state, letter->link, letter->reward);
        break;
    case LETTER_OPENED:
        link_deliver_opened(letter->link);
        break;
    case LETTER_CLOSED:
        link_deliver_closed(letter->link);
        break;
    case LETTER_TIMER:
        timer_deliver(component, letter);
        break;
    case LETTER_STOP:
        deliver_stop(component);
        break;
    default:
        g_assert_not_reached();
    }
    /* A link opens once, so a system that then stands idle would have no use for these. */
    if (letter->kind == LETTER_OPENED)
        g_free(letter);
    else
        letter_free(&worker->pool, letter);
}
