#include "runtime/core/link.h"

#include "runtime/core/pressure.h"
#include "runtime/value/signature.h"

static const truce_field untyped_fields[] = {{"name", &type_string}, {"args", &type_string}};

const truce_signature truce_untyped = {
    .name = "untyped",
    .role = TRUCE_UNTYPED,
    .n_fields = G_N_ELEMENTS(untyped_fields),
    .fields = untyped_fields,
};

static void post_notice(truce_link *to, LetterKind kind)
{
    component_post(to->owner, letter_new(&to->owner->runtime->pool, kind, to, 0));
}

static void emit(truce_link *link, EventKind kind)
{
    component_emit(link->owner, (Event){.kind = kind, .peer = link->peer->owner, .link = link});
}

/* Opening */

static void enlist(truce_link *link)
{
    truce_link **place = &link->owner->links;

    while (*place && !(*place)->provides)
        place = &(*place)->next;
    link->place = place;
    link->next = *place;
    if (link->next)
        link->next->place = &link->next;
    *place = link;
}

truce_link *runtime_connect(Endpoint client, Endpoint server, const truce_protocol *protocol)
{
    const Endpoint endpoints[] = {client, server};
    truce_link *ends = g_new(truce_link, 2);
    uint64_t number = server.component->n_provided++;

    server.component->runtime->pool.n_links++;
    for (unsigned i = 0; i < 2; i++) {
        g_assert(endpoints[i].port < TRUCE_MAX_PORTS);
        ends[i] = (truce_link){
            .owner = endpoints[i].component,
            .peer = &ends[1 - i],
            .protocol = protocol,
            .number = number,
            .port = (uint8_t)endpoints[i].port,
            .provides = i == 1,
        };
        enlist(&ends[i]);
        post_notice(&ends[i], LETTER_OPENED);
    }
    for (unsigned i = 0; i < 2; i++) {
        Component *owner = ends[i].owner;

        if (component_has_ended(owner))
            truce_close(&ends[i]);
        else if (owner->is_transport)
            component_transport(owner)->attached(owner->state, &ends[i]);
    }
    return &ends[0];
}

void link_deliver_opened(truce_link *link)
{
    Component *owner = link->owner;

    if (!component_has_ended(owner))
        emit(link, EVENT_OPENED);
    /* Asked again, since a sink may have killed it. */
    link->opened = !component_has_ended(owner);
    if (link->opened && owner->type->opened)
        owner->type->opened(owner->state, link);
}

/* Sending */

static inline void post_to_peer(truce_link *link, Letter *letter)
{
    Component *receiver = link->peer->owner;

    component_post(receiver, letter);
    if (G_UNLIKELY(receiver->mailbox.depth > receiver->runtime->mailbox_bound))
        pressure_apply(link->owner, receiver);
}

static inline bool has_signature(const truce_protocol *protocol, const truce_signature *signature)
{
    if (!protocol)
        return signature == &truce_untyped;
    return signature && signature->index < protocol->n_signatures &&
           signature == &protocol->signatures[signature->index];
}

static G_NO_INLINE bool refuse(truce_link *link, FaultKind kind, const truce_signature *signature,
                               const truce_field *field)
{
    component_fail(link->owner, &(Fault){.kind = kind,
                                         .text = signature ? signature->name : "",
                                         .protocol = link->protocol,
                                         .signature = signature,
                                         .field = field});
    return false;
}

/* Receivers index tables by what they are sent, so no sender is trusted, however it is built. */
static inline bool admit(truce_link *link, const truce_signature *signature,
                         const truce_value *args)
{
    if (G_UNLIKELY(!has_signature(link->protocol, signature)))
        return refuse(link, FAULT_UNKNOWN_MESSAGE, signature, NULL);
    if (G_UNLIKELY(link->protocol && signature_from_client(signature) == link->provides))
        return refuse(link, FAULT_WRONG_DIRECTION, signature, NULL);
    for (unsigned i = 0; i < signature->n_fields; i++)
        if (G_UNLIKELY(!type_admits(signature->fields[i].type, args[i])))
            return refuse(link, FAULT_BAD_VALUE, signature, &signature->fields[i]);
    return true;
}

void truce_send(truce_link *link, const truce_signature *signature, const truce_value *args)
{
    if (G_UNLIKELY(link->closed || !admit(link, signature, args)))
        return;
    Letter *letter =
        letter_new(&link->owner->runtime->pool, LETTER_MESSAGE, link->peer, signature->n_fields);
    letter->signature = signature;
    tuple_copy(letter->args, args, signature->n_fields);
    post_to_peer(link, letter);
}

void truce_checkpoint(Component *self, const char *name, double reward)
{
    if (component_has_ended(self))
        return;
    for (truce_link *link = self->links; link && !link->provides; link = link->next) {
        if (link->closed)
            continue;
        Letter *letter = letter_new(&self->runtime->pool, LETTER_CHECKPOINT, link->peer, 0);
        letter->reward = reward;
        post_to_peer(link, letter);
    }
    if (trace_wants(&self->runtime->trace, EVENT_CHECKPOINT))
        component_emit(self, (Event){.kind = EVENT_CHECKPOINT, .text = name, .reward = reward});
}

void truce_throttle(truce_link *link, bool paused)
{
    if (link->closed || link->throttles == paused)
        return;
    link->throttles = paused;
    pressure_throttle(link->peer->owner, paused);
}

/* Closing */

void truce_close(truce_link *link)
{
    if (link->closed)
        return;
    truce_throttle(link, false);
    link->closed = true;
    post_notice(link->peer, LETTER_CLOSED);
}

void link_close_all(Component *component)
{
    for (truce_link *link = component->links; link; link = link->next)
        truce_close(link);
}

static void release(truce_link *link)
{
    *link->place = link->next;
    if (link->next)
        link->next->place = link->place;
    link->place = NULL;
    if (!link->peer->place) {
        link->owner->runtime->pool.n_links--;
        g_free(link->provides ? link->peer : link);
    }
}

void link_deliver_closed(truce_link *link)
{
    Component *owner = link->owner;

    truce_close(link);
    if (link->opened) {
        emit(link, EVENT_CLOSED);
        if (owner->type->closed)
            owner->type->closed(owner->state, link);
    }
    release(link);
}

/* Questions */

const truce_protocol *truce_link_protocol(const truce_link *link)
{
    return link->protocol;
}

unsigned truce_link_port(const truce_link *link)
{
    return link->port;
}

uint64_t truce_link_number(const truce_link *link)
{
    return link->number;
}

void *truce_link_data(const truce_link *link)
{
    return link->data;
}

void truce_link_set_data(truce_link *link, void *data)
{
    link->data = data;
}
