#include "runtime/core/component.h"

#include "runtime/core/census.h"
#include "runtime/core/crew.h"
#include "runtime/core/link.h"
#include "runtime/core/random.h"
#include "runtime/core/timer.h"

static Component *component_new(Runtime *runtime, const truce_component_type *type,
                                Identity identity)
{
    g_assert(type->version == TRUCE_VERSION);

    Component *component = census_add(runtime);
    *component = (Component){
        .worker = &runtime->home,
        .type = type,
        .random = random_next(&runtime->random),
        .runtime = runtime,
        .name = g_quark_from_string(identity.name),
        .index = identity.index,
        .tag = identity.tag,
    };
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

    component->is_transport = component->pinned = true;
    component->state = state;
    runtime->n_transports++;
    return component;
}

void runtime_pin(Component *component)
{
    crew_fetch(component);
    crew_lock(component->runtime);
    component->pinned = true;
    crew_unlock(component->runtime);
}

/* One that has ended still empties its mailbox, so that links close and waiters go on. */
void component_review(Component *component)
{
    bool stopped = component->is_transport ? component->held : component->pace == PACE_PAUSED;

    component->stopped = stopped && !component_has_ended(component);
    component_wake(component, component_worker(component));
}

void component_hold(Component *component, bool held)
{
    component->held = held;
    component_review(component);
}

/* Events */

/* An event from a helper. It has no link and no arguments, which could be gone when it is read. */
struct News {
    Event event;
    Fault fault;
    char *text;
};

/* The runtime learns of a fault or an end together with its sinks. */
static void tell(const Event *event)
{
    Component *component = event->component;
    Runtime *runtime = component->runtime;

    runtime->faulty |=
        (event->kind == EVENT_FAULT || event->kind == EVENT_COMPLAINT) && !component->is_stranger;
    if (event->outcome != OUTCOME_RUNNING && component->told_outcome == OUTCOME_RUNNING) {
        component->told_outcome = (uint8_t)event->outcome;
        runtime->n_running--;
        runtime->n_transports -= component->is_transport;
    }
    if (trace_wants(&runtime->trace, event->kind)) {
        runtime_begin_callback(runtime);
        trace_emit(&runtime->trace, event);
        runtime_end_callback(runtime);
    }
}

static News *news_new(const Event *event)
{
    News *news = g_new(News, 1);

    g_assert(!event->link);
    news->event = *event;
    if (event->fault) {
        news->fault = *event->fault;
        news->fault.text = news->text = g_strdup(event->fault->text);
        news->event.fault = &news->fault;
    } else {
        news->event.text = news->text = g_strdup(event->text);
    }
    return news;
}

void component_publish(News *news)
{
    tell(&news->event);
    g_free(news->text);
    g_free(news);
}

void component_emit(Component *component, Event event)
{
    Worker *worker = component_worker(component);

    event.component = component;
    event.time = worker->clock.now;
    if (worker_is_home(worker))
        tell(&event);
    else
        crew_send_news(worker, news_new(&event));
}

void component_report(Component *component, const Fault *fault)
{
    component_emit(component,
                   (Event){.kind = EVENT_FAULT, .fault = fault, .outcome = component->outcome});
}

/* Ending */

static void end(Component *component, Outcome outcome, const Fault *fault)
{
    const Event ended = {.kind = EVENT_ENDED, .outcome = outcome};
    bool at_home = worker_is_home(component_worker(component));

    if (component_has_ended(component))
        return;
    /* First, so that a sink cannot end it a second time. */
    component->outcome = (uint8_t)outcome;
    if (fault)
        component_report(component, fault);
    /* Either way, the sinks hear of it before a peer sees a link close. */
    if (!at_home)
        component_emit(component, ended);
    link_close_all(component);
    timer_free_all(component);
    component_review(component);
    if (at_home)
        component_emit(component, ended);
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
    component_emit(self, (Event){.kind = EVENT_COMPLAINT, .text = text});
}

void runtime_stop(Component *component)
{
    Worker *home = &component->runtime->home;

    crew_post(home, component, letter_new(&home->pool, LETTER_STOP, NULL, 0));
}

void runtime_kill(Component *component)
{
    crew_fetch(component);
    if (component->is_transport && !component_has_ended(component))
        component_transport(component)->kill(component->state);
    else
        component_end(component, OUTCOME_KILLED);
}

/* After this, nothing that the component's last handlers do can reach another component. */
static void silence(Component *component)
{
    if (!component_has_ended(component))
        component->outcome = component->told_outcome = OUTCOME_KILLED;
    for (truce_link *link = component->links; link; link = link->next)
        link->closed = true;
    timer_free_all(component);
    while (component->mailbox.first)
        letter_free(&component->runtime->home.pool,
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
    for (unsigned i = 0; i < runtime->n_components; i++)
        if (census_at(runtime, i)->type)
            silence(census_at(runtime, i));
    for (unsigned i = 0; i < runtime->n_components; i++)
        if (census_at(runtime, i)->type)
            destroy(census_at(runtime, i));
}

/* Questions */

int64_t truce_now(const Component *self)
{
    return component_worker(self)->clock.now;
}

uint64_t truce_random(Component *self, uint64_t n)
{
    return n ? random_below(&self->random, n) : random_next(&self->random);
}

unsigned truce_index(const Component *self)
{
    return self->index;
}

Identity component_identity(const Component *component)
{
    return (Identity){g_quark_to_string(component->name), component->index, component->tag};
}

Outcome component_outcome(const Component *component)
{
    return component->told_outcome;
}

void *component_state(Component *component)
{
    crew_fetch(component);
    return component->state;
}

unsigned component_backlog(const Component *component)
{
    crew_lock(component->runtime);
    unsigned load = mailbox_load(&component->mailbox);
    crew_unlock(component->runtime);
    return load;
}

bool component_snapshot(Component *component, truce_snapshot *snapshot)
{
    crew_fetch(component);
    *snapshot = (truce_snapshot){0};
    if (component->type->snapshot)
        component->type->snapshot(component->state, snapshot);
    return snapshot->cells || snapshot->n_counters;
}
