/* A variable and the fields that it stands in hold the same values, so they form one class with one
 * set of traits. The classes are found by union-find over all variables and fields of the net. */
#include "nets/model/traits.h"

typedef struct {
    const Net *net;
    unsigned *parents;
    Traits *traits; /* Good for the root of each class. */
} Classes;

static unsigned place_node(const Place *place, unsigned field)
{
    return place->index * TRUCE_MAX_FIELDS + field;
}

static unsigned message_node(const Net *net, const Message *message, unsigned field)
{
    return (net->n_places + message->signature->index) * TRUCE_MAX_FIELDS + field;
}

static unsigned first_variable_node(const Net *net)
{
    return (net->n_places + net->protocol.n_signatures) * TRUCE_MAX_FIELDS;
}

static unsigned root_of(Classes *classes, unsigned node)
{
    while (classes->parents[node] != node)
        node = classes->parents[node] = classes->parents[classes->parents[node]];
    return node;
}

static void mark(Classes *classes, unsigned node, unsigned traits)
{
    classes->traits[root_of(classes, node)] |= traits;
}

static void unite(Classes *classes, unsigned a, unsigned b)
{
    a = root_of(classes, a);
    b = root_of(classes, b);
    classes->parents[a] = b;
    classes->traits[b] |= classes->traits[a];
}

static void mark_access(Classes *classes, const Access *access, unsigned first_field)
{
    for (unsigned i = 0; access->mode != MODE_NONE && i < classes->net->n_resource_fields; i++)
        if (access->fields[i] != NET_EVERY)
            mark(classes, first_field + access->fields[i], 1U << i);
}

/* A variable with a definition joins no class: one constant may stand in unrelated fields. */
static void trace_transition(Classes *classes, const Transition *transition, unsigned first)
{
    const Message *message = transition->message;
    uint64_t computed = transition->guard ? transition->guard->reads : 0;

    for (unsigned f = 0; message && f < message->signature->n_fields; f++)
        if (!transition->variables[transition->args[f]].definition)
            unite(classes, first + transition->args[f], message_node(classes->net, message, f));
    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++) {
        for (unsigned f = 0; f < arc->place->n_fields; f++) {
            unsigned variable = arc->variables[f];
            mark(classes, place_node(arc->place, f), TRAIT_KEPT);
            if (variable != NET_EVERY && !transition->variables[variable].definition)
                unite(classes, first + variable, place_node(arc->place, f));
        }
    }
    for (unsigned v = 0; v < transition->n_variables; v++)
        if (transition->variables[v].definition)
            computed |= transition->variables[v].definition->reads;
    for (unsigned v = 0; v < transition->n_variables; v++)
        if (computed >> v & 1)
            mark(classes, first + v, TRAIT_COMPUTED);
}

static void store_traits(Classes *classes, Net *net)
{
    unsigned node = first_variable_node(net);

    for (Place *place = net->places; place < net->places + net->n_places; place++)
        for (unsigned f = 0; f < place->n_fields; f++)
            place->traits[f] = classes->traits[root_of(classes, place_node(place, f))];
    for (unsigned t = 0; t < net->n_transitions; t++)
        for (unsigned v = 0; v < net->transitions[t].n_variables; v++)
            net->transitions[t].variables[v].traits = classes->traits[root_of(classes, node++)];
}

void traits_trace(Net *net)
{
    unsigned n_nodes = first_variable_node(net);

    for (unsigned t = 0; t < net->n_transitions; t++)
        n_nodes += net->transitions[t].n_variables;

    g_autofree unsigned *parents = g_new(unsigned, n_nodes + 1);
    g_autofree Traits *traits = g_new0(Traits, n_nodes + 1);
    Classes classes = {net, parents, traits};

    for (unsigned node = 0; node <= n_nodes; node++)
        parents[node] = node;
    for (unsigned p = 0; p < net->n_places; p++)
        mark_access(&classes, &net->places[p].access, place_node(&net->places[p], 0));
    for (unsigned m = 0; m < net->protocol.n_signatures; m++)
        for (unsigned i = 0; i < net->messages[m].n_accesses; i++)
            mark_access(&classes, &net->messages[m].accesses[i],
                        message_node(net, &net->messages[m], 0));
    for (unsigned t = 0, first = first_variable_node(net); t < net->n_transitions; t++) {
        trace_transition(&classes, &net->transitions[t], first);
        first += net->transitions[t].n_variables;
    }
    store_traits(&classes, net);
}
