#include "adaptors/pair/reflexes.h"

uint8_t reflexes_classify(const Message *message, unsigned field)
{
    Traits traits = 0;
    bool inspected = false;

    for (unsigned t = 0; t < message->n_transitions; t++) {
        const Transition *transition = message->transitions[t];
        const Variable *variable = &transition->variables[transition->args[field]];

        traits |= variable->traits;
        inspected |= variable->definition != NULL;
        for (unsigned other = 0; other < message->signature->n_fields; other++)
            inspected |= other != field && transition->args[other] == transition->args[field];
    }
    if (traits_sole_field(traits) != NET_EVERY && !inspected)
        return traits_sole_field(traits);
    return traits || inspected ? STENCIL_CONSTANT : STENCIL_PAYLOAD;
}

/* Whether a field that names a resource takes every value that the client's does, and no more. */
static bool is_uniform(Traits traits, const truce_type *type, const Net *client)
{
    if (!(traits & TRAIT_RESOURCE))
        return true;
    if (traits & TRAIT_COMPUTED || traits_sole_field(traits) == NET_EVERY)
        return false;

    const truce_field *model = net_resource_field(client, traits_sole_field(traits));
    return model && type_includes(type, model->type) && type_includes(model->type, type);
}

static bool arc_is_uniform(const Transition *transition, const Arc *arc, const Net *client)
{
    unsigned n_named = 0;
    unsigned n_every = 0;

    for (unsigned f = 0; f < arc->place->n_fields; f++) {
        if (!(arc->place->traits[f] & TRAIT_RESOURCE))
            continue;
        if (!is_uniform(arc->place->traits[f], arc->place->fields[f].type, client))
            return false;
        if (arc->variables[f] == NET_EVERY)
            n_every++;
        else if (transition->variables[arc->variables[f]].definition)
            return false;
        else
            n_named++;
    }
    return !n_named || !n_every;
}

static bool net_is_uniform(const Net *net, const Net *client)
{
    for (const Transition *t = net->transitions; t < net->transitions + net->n_transitions; t++) {
        const truce_signature *signature = t->message->signature;

        for (unsigned f = 0; f < signature->n_fields; f++)
            if (!is_uniform(t->variables[t->args[f]].traits, signature->fields[f].type, client))
                return false;
        for (unsigned a = 0; a < t->n_arcs; a++)
            if (!arc_is_uniform(t, &t->arcs[a], client))
                return false;
    }
    return true;
}

static int find_lane(Reflexes *reflexes, Lane lane)
{
    unsigned n = 0;
    unsigned g = 0;

    for (; n < reflexes->n_lanes; n++) {
        const Lane *known = &reflexes->lanes[n];
        if (known->place == lane.place && known->side == lane.side && known->set == lane.set &&
            known->shelf == lane.shelf)
            return (int)n;
    }
    while (g < reflexes->n_grains && reflexes->grains[g] != lane.grain)
        g++;
    if (n == REFLEX_MOST_LANES || (lane.grain && g == REFLEX_MOST_GRAINS))
        return -1;
    if (lane.grain) {
        reflexes->n_grains = MAX(reflexes->n_grains, g + 1);
        reflexes->grains[g] = lane.grain;
        reflexes->lanes_of[g] |= (Counts)LANE_FULL << n * LANE_BITS;
    }
    reflexes->lanes[reflexes->n_lanes++] = lane;
    return (int)n;
}

int reflexes_place_lane(Reflexes *reflexes, const Place *place, Side side)
{
    Lane lane = {.place = place, .side = side};

    for (unsigned f = 0; f < place->n_fields; f++) {
        uint8_t field = traits_sole_field(place->traits[f]);
        if (field == NET_EVERY || lane.grain >> field & 1)
            return -1;
        lane.fields[f] = field;
        lane.grain |= 1U << field;
    }
    return find_lane(reflexes, lane);
}

int reflexes_shelf_lane(Reflexes *reflexes, unsigned set, Shelf shelf)
{
    return find_lane(reflexes, (Lane){.set = set, .shelf = shelf, .grain = shelf_grain(shelf)});
}

static void set_up_trigger(Trigger *trigger, const Message *message, const Net *server)
{
    const truce_signature *signature = message->signature;
    const truce_signature *twin = signature->role == TRUCE_ACTION
                                      ? truce_protocol_find(&server->protocol, signature->name)
                                      : NULL;

    trigger->signature = signature;
    trigger->n_fields = signature->n_fields;
    trigger->is_action = signature->role == TRUCE_ACTION;
    trigger->leading = true;
    trigger->eligible =
        signature->role == TRUCE_REQUEST || (twin && twin->n_fields == signature->n_fields);
    memset(trigger->focus, NET_EVERY, sizeof trigger->focus);
    for (unsigned f = 0; trigger->eligible && f < signature->n_fields; f++) {
        uint8_t source = reflexes_classify(message, f);

        if (twin && source != reflexes_classify(net_message(server, twin), f))
            source = STENCIL_CONSTANT;
        if (source == STENCIL_CONSTANT) {
            trigger->inspected |= 1U << f;
        } else if (source != STENCIL_PAYLOAD) {
            trigger->eligible = trigger->focus[source] == NET_EVERY;
            trigger->focus[source] = (uint8_t)f;
            trigger->grain |= 1U << source;
            trigger->leading &= source == f;
        }
    }
}

static void measure(Reflexes *reflexes, const truce_protocol *protocol)
{
    for (unsigned m = 0; m < protocol->n_signatures; m++) {
        const truce_signature *signature = &protocol->signatures[m];
        reflexes->widest = MAX(reflexes->widest, signature->n_fields);
        for (unsigned f = 0; f < signature->n_fields; f++)
            reflexes->has_strings |= signature->fields[f].type->kind == TRUCE_STRING;
    }
}

Reflexes *reflexes_new(const Net *client, const Net *server)
{
    unsigned n_messages = client->protocol.n_signatures;

    if (!net_is_uniform(client, client) || !net_is_uniform(server, client))
        return NULL;

    Reflexes *reflexes = g_malloc0(sizeof *reflexes + n_messages * sizeof(Trigger));
    reflexes->n_triggers = n_messages;
    for (unsigned m = 0; m < n_messages; m++)
        set_up_trigger(&reflexes->triggers[m], &client->messages[m], server);
    measure(reflexes, &client->protocol);
    measure(reflexes, &server->protocol);
    return reflexes;
}

void stencil_clear(Stencil *stencil)
{
    tuple_unref(stencil->constants, stencil->n_fields);
    stencil->signature = NULL;
    stencil->n_fields = 0;
}

void reflex_clear(Reflex *reflex)
{
    stencil_clear(&reflex->step);
    stencil_clear(&reflex->answer);
    stencil_clear(&reflex->reply);
}

void reflexes_free(Reflexes *reflexes)
{
    for (Trigger *trigger = reflexes->triggers; trigger < reflexes->triggers + reflexes->n_triggers;
         trigger++) {
        for (unsigned i = 0; i < trigger->n; i++) {
            reflex_clear(trigger->variants[i]);
            g_free(trigger->variants[i]);
        }
        g_free(trigger->variants);
    }
    g_free(reflexes);
}

Reflex *trigger_add(Trigger *trigger, Key key)
{
    if (trigger->n == REFLEX_MOST_VARIANTS)
        return NULL;

    Reflex *reflex = g_new(Reflex, 1);
    *reflex = (Reflex){.trigger = trigger, .key = key};
    trigger->variants = g_renew(Reflex *, trigger->variants, trigger->n + 1);
    return trigger->variants[trigger->n++] = reflex;
}
