#include "adaptors/joint/crossing.h"

#include "nets/lang/mapping.h"
#include "nets/lang/spelling.h"

static const Message *find_message(const Net *net, const char *name)
{
    const truce_signature *signature = net ? truce_protocol_find(&net->protocol, name) : NULL;

    return signature ? net_message(net, signature) : NULL;
}

/* The variables that take their values from what the link itself has been through. A place that
 * starts with many tokens is a table of what is allowed, and fixes nothing. */
static uint64_t remembered_variables(const Transition *transition)
{
    uint64_t variables = 0;

    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++) {
        if ((arc->kind != ARC_TAKE && arc->kind != ARC_READ) || arc->place->starts_full ||
            arc->place->n_initial > 1)
            continue;
        for (unsigned f = 0; f < arc->place->n_fields; f++)
            variables |= UINT64_C(1) << arc->variables[f];
    }
    return variables;
}

bool crossing_field_is_fixed(const Net *net, const Message *message, unsigned field)
{
    for (unsigned i = 0; i < message->n_accesses; i++)
        if (memchr(message->accesses[i].fields, (int)field, net->n_resource_fields))
            return false;
    for (unsigned t = 0; t < message->n_transitions; t++) {
        const Transition *transition = message->transitions[t];
        const Expr *definition = transition->variables[transition->args[field]].definition;
        uint64_t inputs = definition ? definition->reads : UINT64_C(1) << transition->args[field];
        if (!inputs || inputs & ~remembered_variables(transition))
            return false;
    }
    return message->n_transitions > 0;
}

/* As in `Set(x, y, value, 0)`, where the net leaves no choice. */
static bool field_is_constant(const Message *message, unsigned field)
{
    const Transition *only = message->n_transitions == 1 ? message->transitions[0] : NULL;
    const Expr *definition = only ? only->variables[only->args[field]].definition : NULL;

    return definition && !definition->reads;
}

static void cross_fields_by_name(Crossing *crossing, const Net *receiver, bool fill)
{
    const truce_signature *from = crossing->from->signature;
    const truce_signature *to = crossing->to->signature;

    crossing->verbatim = from->n_fields == to->n_fields;
    for (unsigned f = 0; f < to->n_fields; f++) {
        const truce_type *type = to->fields[f].type;
        int source = fields_find(from->fields, from->n_fields, to->fields[f].name);
        bool told = source >= 0 && to->role == TRUCE_EVENT; /* Only its sender knows what about. */

        if (crossing->fields[f] ||
            (fill && !told && crossing_field_is_fixed(receiver, crossing->to, f))) {
            crossing->verbatim = false;
        } else if (source >= 0 && type_is_like(from->fields[source].type, type)) {
            crossing->fields[f] = expr_new_variable((unsigned)source, type->kind);
            crossing->verbatim &= source == (int)f && type_includes(type, from->fields[f].type);
        } else {
            crossing->verbatim = false;
            if (source >= 0 || !fill || !field_is_constant(crossing->to, f))
                crossing->unsourced |= 1U << f;
        }
    }
}

static bool cross(Crossing *crossing, const Net *receiver, const GPtrArray *maps, bool fill,
                  GError **error)
{
    const truce_signature *from = crossing->from->signature;

    crossing->to = find_message(receiver, from->name);
    for (unsigned i = 0; maps && i < maps->len; i++) {
        const MapLine *line = maps->pdata[i];
        const Message *to = find_message(receiver, line->to);
        if (!to || !g_str_equal(line->from, from->name) || to->signature->role != from->role)
            continue;
        crossing->to = to;
        crossing->where = line->to_where;
        if (!map_line_compile(line, from, to->signature, crossing->fields, error))
            return false;
    }
    if (crossing->to && crossing->to->signature->role != from->role)
        crossing->to = NULL;
    if (crossing->to)
        cross_fields_by_name(crossing, receiver, fill);
    return true;
}

Crossings *crossings_new(const Net *from, const Net *to, bool to_server, const GPtrArray *maps,
                         bool fill, GError **error)
{
    unsigned n = from->protocol.n_signatures;
    g_autoptr(Crossings) crossings = g_malloc0(sizeof *crossings + n * sizeof(Crossing));

    crossings->n = n;
    for (unsigned m = 0; m < n; m++) {
        crossings->of[m].from = &from->messages[m];
        if (signature_from_client(from->messages[m].signature) == to_server &&
            !cross(&crossings->of[m], to, maps, fill, error))
            return NULL;
    }
    return g_steal_pointer(&crossings);
}

void crossings_free(Crossings *crossings)
{
    for (unsigned m = 0; m < crossings->n; m++)
        for (unsigned f = 0; f < TRUCE_MAX_FIELDS; f++)
            expr_free(crossings->of[m].fields[f]);
    g_free(crossings);
}

/* What one side of a joint offers: the server's net, or all of the clients'. */
typedef struct {
    const Net *const *nets;
    unsigned n;
} Party;

/* Looks for the message that is being spelled, among those that travel the given way. */
static const Message *party_find(Party party, Spelling *spelling, bool from_client)
{
    for (unsigned i = 0; i < party.n; i++) {
        for (unsigned m = 0; party.nets[i] && m < party.nets[i]->protocol.n_signatures; m++) {
            const Message *message = &party.nets[i]->messages[m];
            if (signature_from_client(message->signature) != from_client)
                continue;
            if (g_str_equal(message->signature->name, spelling->word))
                return message;
            spelling_offer(spelling, message->signature->name);
        }
    }
    return NULL;
}

static bool check_line(const MapLine *line, Party server, Party clients, GError **error)
{
    Spelling source = {.word = line->from};
    Spelling target = {.word = line->to};
    const Message *from = party_find(clients, &source, true);

    if (!from)
        from = party_find(server, &source, false);
    if (!from)
        return spelling_error(error, line->from_where, &source, NULL,
                              "neither side's net sends '%s'", line->from);

    bool from_client = signature_from_client(from->signature);
    const Message *to = party_find(from_client ? server : clients, &target, from_client);
    if (!to)
        return spelling_error(
            error, line->to_where, &target, NULL, "%s '%s'",
            from_client ? "the server's net does not take" : "no client's net takes", line->to);
    if (to->signature->role != from->signature->role)
        return location_error(error, line->to_where,
                              "one of '%s' and '%s' is not the same kind of message as the other",
                              line->from, line->to);
    return true;
}

bool crossings_check_lines(const GPtrArray *maps, const Net *server, const Net *const *clients,
                           unsigned n_clients, GError **error)
{
    for (unsigned i = 0; maps && i < maps->len; i++)
        if (!check_line(maps->pdata[i], (Party){&server, 1}, (Party){clients, n_clients}, error))
            return false;
    return true;
}

bool crossing_evaluate(const Expr *expr, const truce_field *field, const truce_value *args,
                       truce_value *value, Misfit *misfit)
{
    ExprStatus status = EXPR_OK;

    if (expr->n_ops == 1 && expr->ops[0].code == OP_VARIABLE)
        *value = value_ref(args[expr->ops[0].operand]);
    else
        status = expr_evaluate(expr, args, value);
    if (status == EXPR_OK && type_admits(field->type, *value))
        return true;
    if (status == EXPR_OK)
        value_unref(*value);
    *value = VALUE_ANY;
    *misfit = (Misfit){field, status};
    return false;
}

bool crossing_apply(const Crossing *crossing, const truce_value *args, Parcel *parcel,
                    Misfit *misfit)
{
    const truce_signature *to = crossing->to->signature;

    if (crossing->verbatim) {
        parcel_pack(parcel, crossing->to, args);
        return true;
    }
    for (unsigned f = 0; f < to->n_fields; f++) {
        parcel->args[f] = VALUE_ANY;
        if (crossing->fields[f] && !crossing_evaluate(crossing->fields[f], &to->fields[f], args,
                                                      &parcel->args[f], misfit)) {
            tuple_unref(parcel->args, f);
            return false;
        }
    }
    parcel->message = crossing->to;
    return true;
}
