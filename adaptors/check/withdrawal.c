#include "adaptors/check/withdrawal.h"

/* What a place has to do with, a bit for each. */
enum { TO_GRANT = 1, TO_REFUSAL = 2, FROM_WITHDRAWAL = 4, FROM_ELSEWHERE = 8 };

static bool is_grant(const Transition *transition)
{
    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++)
        if (arc->kind == ARC_PUT && arc->place->access.mode != MODE_NONE)
            return transition->message->signature->role == TRUCE_REPLY;
    return false;
}

static void mark(uint8_t *places, const Transition *transition, ArcKind kind, uint8_t bit)
{
    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++)
        if (arc->kind == kind && arc->place->access.mode == MODE_NONE && !arc->place->n_initial)
            places[arc->place->index] |= bit;
}

static bool takes_from(const uint8_t *places, const Transition *transition, uint8_t mask,
                       uint8_t bits)
{
    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++)
        if (arc->kind == ARC_TAKE && (places[arc->place->index] & mask) == bits)
            return true;
    return false;
}

void withdrawal_find_unwanted(Profile *profile)
{
    const Net *net = profile->net;
    const Transition *end = net->transitions + net->n_transitions;
    g_autofree uint8_t *places = g_new0(uint8_t, net->n_places);

    for (const Transition *t = net->transitions; t < end; t++) {
        mark(places, t, ARC_TAKE, is_grant(t) ? TO_GRANT : 0);
        mark(places, t, ARC_TAKE, profile->manners[t->index].refuses ? TO_REFUSAL : 0);
    }
    for (const Transition *t = net->transitions; t < end; t++) {
        bool withdraws = t->message->signature->role == TRUCE_REQUEST &&
                         takes_from(places, t, TO_GRANT, TO_GRANT);
        mark(places, t, ARC_PUT, withdraws ? FROM_WITHDRAWAL : FROM_ELSEWHERE);
    }

    /* A request that only changes how long the client waits withdraws nothing. */
    for (unsigned p = 0; p < net->n_places; p++)
        places[p] |= net->places[p].waits ? FROM_ELSEWHERE : 0;
    for (const Transition *t = net->transitions; t < end; t++)
        profile->manners[t->index].unwanted =
            is_grant(t) &&
            takes_from(places, t, UINT8_MAX, TO_GRANT | TO_REFUSAL | FROM_WITHDRAWAL);
}
