#include "runtime/core/component.h"

#include "runtime/core/link.h"
#include "runtime/core/pressure.h"
#include "runtime/core/random.h"
#include "runtime/core/timer.h"

static Component *component_new(Runtime *runtime, const truce_component_type *type,
                                Identity identity)
{
    Component *component = g_new(Component, 1);

    g_assert(type->version == TRUCE_VERSION);
    identity.name = g_intern_string(identity.name);
    *component = (Component){
        .type = type,
        .runtime = runtime,
        .random = random_next(&runtime->random),
        .identity = identity,
    };
    mailbox_init(&component->mailbox);
    g_ptr_array_add(runtime->components, component);
    runtime->n_running++;
    return component;
}

Component *runtime_spawn(Runtime *runtime, const truce_component_type *type,
                         const truce_setting *settings, Identity identity)
{
    Component *component = component_new(runtime, type, identity);

    component_emit(component, (Event){.kind = EVENT_SPAWNED});
    if (type->create)
        component->state = type->create(component, settings);
    return component;
}

Component *component_spawn_transport(Runtime *runtime, const Transport *transport,
                                     Identity identity, void *state)
{
    Component *component = component_new(runtime, &transport->type, identity);

    component->is_transport = true;
    component->state = state;
    runtime->n_transports++;
    return component;
}

void component_hold(Component *component, bool held)
{
    component->held = held;
    component_wake(component);
}

void component_emit(Component *component, Event event)
{
    event.component = component;
    event.time = component->runtime->clock.now;
    trace_emit(&component->runtime->trace, &event);
}

/* Delivery */

static void deliver_stop(Component *component)
{
    if (component_has_ended(component))
        return;
    if (component->type->stop)
        component->type->stop(component->state);
    else
        truce_finish(component);
}

static G_NO_INLINE void deliver_notice(Component *component, const Letter *letter)
{
    switch (letter->kind) {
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
}

static G_NO_INLINE void trace_message(Component *component, const Letter *letter)
{
    if (!letter->link->closed)
        component_emit(component, (Event){.kind = EVENT_MESSAGE,
                                          .peer = letter->link->peer->owner,
                                          .link = letter->link,
                                          .signature = letter->signature,
                                          .args = letter->args});
}

void component_deliver(Component *component, Letter **at)
{
    Runtime *runtime = component->runtime;
    Letter *letter = mailbox_take(&component->mailbox, at);

    if (G_LIKELY(letter->kind == LETTER_MESSAGE)) {
        if (trace_wants(&runtime->trace, EVENT_MESSAGE))
            trace_message(component, letter);
        if (G_LIKELY(!letter->link->closed && component->type->message))
            component->type->message(component->state, letter->link, letter->signature,
                                     letter->args);
    } else {
        deliver_notice(component, letter);
    }
    letter_free(&runtime->pool, letter);
    if (G_UNLIKELY(component->waiters))
        pressure_relieve(component);
}

/* Ending */

void component_report(Component *component, const Fault *fault)
{
    component->runtime->faulty = true;
    component_emit(component, (Event){.kind = EVENT_FAULT, .fault = fault});
}

static void end(Component *component, Outcome outcome, const Fault *fault)
{
    if (component_has_ended(component))
        return;
    /* First, so that a sink cannot end it a second time. */
    component->outcome = (uint8_t)outcome;
    component->runtime->n_running--;
    component->runtime->n_transports -= component->is_transport;
    if (fault)
        component_report(component, fault);
    link_close_all(component);
    timer_free_all(component);
    component_wake(component);
    component_emit(component, (Event){.kind = EVENT_ENDED, .outcome = outcome});
}

void component_end(Component *component, Outcome outcome)
{
    end(component, outcome, NULL);
}

void component_fail(Component *component, const Fault *fault)
{
    end(component, OUTCOME_FAILED, fault);
}

void truce_finish(Component *self)
{
    component_end(self, OUTCOME_FINISHED);
}

static G_GNUC_PRINTF(1, 0) char *format_valid(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);

    return g_utf8_make_valid(text, -1);
}

void truce_fail(Component *self, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *cause = format_valid(format, args);
    va_end(args);
    component_fail(self, &(Fault){.kind = FAULT_FAILED, .text = cause});
}

void truce_complain(Component *self, const char *format, ...)
{
    va_list args;

    if (component_has_ended(self))
        return;
    va_start(args, format);
    g_autofree char *text = format_valid(format, args);
    va_end(args);
    self->runtime->faulty = true;
    component_emit(self, (Event){.kind = EVENT_COMPLAINT, .text = text});
}

void runtime_stop(Component *component)
{
    component_post(component, letter_new(&component->runtime->pool, LETTER_STOP, NULL, 0));
}

void runtime_kill(Component *component)
{
    if (component->is_transport && !component_has_ended(component))
        component_transport(component)->kill(component->state);
    else
        component_end(component, OUTCOME_KILLED);
}

/* After this, nothing that the component's last handlers do can reach another component. */
static void silence(Component *component)
{
    if (!component_has_ended(component))
        component->outcome = OUTCOME_KILLED;
    for (truce_link *link = component->links; link; link = link->next)
        link->closed = true;
    timer_free_all(component);
    while (component->mailbox.first)
        letter_free(&component->runtime->pool,
                    mailbox_take(&component->mailbox, &component->mailbox.first));
}

static void destroy(Component *component)
{
    while (component->links)
        link_deliver_closed(component->links);
    if (component->type->destroy)
        component->type->destroy(component->state);
}

void component_free_all(Runtime *runtime)
{
    GPtrArray *components = runtime->components;

    for (unsigned i = 0; i < components->len; i++)
        silence(components->pdata[i]);
    for (unsigned i = 0; i < components->len; i++)
        destroy(components->pdata[i]);
    g_ptr_array_set_size(components, 0);
}

/* Questions */

int64_t truce_now(const Component *self)
{
    return self->runtime->clock.now;
}

uint64_t truce_random(Component *self, uint64_t n)
{
    return n ? random_below(&self->random, n) : random_next(&self->random);
}

unsigned truce_index(const Component *self)
{
    return self->identity.index;
}

Identity component_identity(const Component *component)
{
    return component->identity;
}

Outcome component_outcome(const Component *component)
{
    return component->outcome;
}

void *component_state(const Component *component)
{
    return component->state;
}

unsigned component_backlog(const Component *component)
{
    return component->mailbox.depth;
}

bool component_snapshot(Component *component, truce_snapshot *snapshot)
{
    *snapshot = (truce_snapshot){0};
    if (component->type->snapshot)
        component->type->snapshot(component->state, snapshot);
    return snapshot->cells || snapshot->n_counters;
}
