#include "adaptors/joint/claim.h"

bool claim_overlaps(const Claim *a, const Claim *b)
{
    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        if (!value_is_any(a->fields[i]) && !value_is_any(b->fields[i]) &&
            !value_equal(a->fields[i], b->fields[i]))
            return false;
    return true;
}

bool claim_clashes(const Claim *a, const Claim *b)
{
    return MAX(a->mode, b->mode) == MODE_EXCLUSIVE && claim_overlaps(a, b);
}

uint64_t claim_hash(uint64_t hash, const Claim *claim)
{
    return tuple_hash(hash_mix(hash, claim->mode), claim->fields, NET_MAX_RESOURCE_FIELDS);
}

Grain access_grain(const Access *access, unsigned n_fields)
{
    Grain grain = 0;

    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        grain |= (Grain)(i < n_fields && access->fields[i] != NET_EVERY) << i;
    return grain;
}

/* Whether a token of the place agrees with the claim in every field that both name. */
static bool place_meets(const Place *place, const Claim *claim, Marking *marking)
{
    Bag *bag = &marking->bags[place->index];
    truce_value pattern[TRUCE_MAX_FIELDS];

    if (!bag->total || !place->n_fields)
        return bag->total;
    for (unsigned f = 0; f < place->n_fields; f++)
        pattern[f] = VALUE_ANY;
    for (unsigned i = 0; i < marking->net->n_resource_fields; i++) {
        if (place->access.fields[i] == NET_EVERY || value_is_any(claim->fields[i]))
            continue;
        truce_value *field = &pattern[place->access.fields[i]];
        if (!value_is_any(*field) && !value_equal(*field, claim->fields[i]))
            return false;
        *field = claim->fields[i];
    }
    return bag_find(bag, pattern) != BAG_END;
}

bool claim_is_held(const Claim *claim, Marking *marking)
{
    const Net *net = marking->net;
    Grain grain = claim_grain(claim);

    for (unsigned i = 0; i < net->n_holding; i++) {
        const Place *place = net->holding[i];
        if (place->access.mode >= claim->mode &&
            !(access_grain(&place->access, net->n_resource_fields) & ~grain) &&
            place_meets(place, claim, marking))
            return true;
    }
    return false;
}

bool claim_is_touched(const Claim *claim, Marking *marking, Mode least)
{
    for (unsigned i = 0; i < marking->net->n_holding; i++)
        if (marking->net->holding[i]->access.mode >= least &&
            place_meets(marking->net->holding[i], claim, marking))
            return true;
    return false;
}

bool claim_find_held(const Marking *marking, Claim *hold)
{
    const Net *net = marking->net;

    for (unsigned i = 0; i < net->n_holding; i++) {
        const Bag *bag = &marking->bags[net->holding[i]->index];
        if (bag->n_rows) {
            *hold = claim_of(&net->holding[i]->access, net->n_resource_fields, bag_row(bag, 0));
            return true;
        }
    }
    return false;
}

int claim_compare(const void *a, const void *b)
{
    int order = 0;

    for (unsigned i = 0; !order && i < NET_MAX_RESOURCE_FIELDS; i++)
        order = value_compare(((const Claim *)a)->fields[i], ((const Claim *)b)->fields[i]);
    return order;
}

bool claim_next_put(Move move, const Net *net, unsigned *arc, Claim *claim)
{
    truce_value token[TRUCE_MAX_FIELDS];

    while (*arc < move.transition->n_arcs) {
        const Arc *next = &move.transition->arcs[(*arc)++];
        if (next->kind != ARC_PUT || next->place->access.mode == MODE_NONE)
            continue;
        arc_pattern(next, move.values, token);
        *claim = claim_of(&next->place->access, net->n_resource_fields, token);
        return true;
    }
    return false;
}

bool claim_next_gain(Move move, Marking *marking, unsigned *arc, Claim *claim)
{
    while (claim_next_put(move, marking->net, arc, claim))
        if (!claim_is_held(claim, marking))
            return true;
    return false;
}
