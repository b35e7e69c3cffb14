#include "runtime/core/pressure.h"

static void pace(Component *component)
{
    if (component->is_transport)
        component_transport(component)->paced(component->state, component_is_paused(component));
    component_wake(component);
}

static const Component *end_of_chain(const Component *component)
{
    while (component->waits_for)
        component = component->waits_for;
    return component;
}

void pressure_apply(Component *sender, Component *receiver)
{
    if (sender->waits_for || end_of_chain(receiver) == sender)
        return;
    sender->waits_for = receiver;
    sender->next_waiter = receiver->waiters;
    receiver->waiters = sender;
    pace(sender);
    pace(receiver);
}

void pressure_relieve(Component *receiver)
{
    if (receiver->mailbox.depth > receiver->runtime->mailbox_bound / 2)
        return;
    while (receiver->waiters) {
        Component *waiter = receiver->waiters;

        receiver->waiters = waiter->next_waiter;
        waiter->waits_for = NULL;
        pace(waiter);
    }
    pace(receiver);
}

void pressure_throttle(Component *component, bool paused)
{
    if (paused)
        component->n_throttles++;
    else
        component->n_throttles--;
    pace(component);
}
