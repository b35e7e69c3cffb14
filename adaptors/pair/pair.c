#include "adaptors/pair/pair.h"

#include "adaptors/pair/fitting.h"

/* Why a pair is impossible, and the line to blame if there is one. */
typedef struct {
    GString *why;
    Location where;
} Objection;

static bool check_fields(const Crossing *crossing, Objection *objection)
{
    const truce_signature *from = crossing->from->signature;
    const truce_signature *to = crossing->to->signature;

    for (unsigned f = 0; f < to->n_fields; f++) {
        const Expr *source = crossing->fields[f];
        const truce_field *field = &to->fields[f];

        if (crossing->unsourced >> f & 1)
            g_string_printf(objection->why,
                            "nothing in '%s' gives a value to the field '%s: %s' of '%s'; say how "
                            "with `map.%s = %s(%s = …)`",
                            from->name, field->name, field->type->name, to->name, from->name,
                            to->name, field->name);
        else if (source && source->kind == TRUCE_NAME && source->ops[0].code == OP_VARIABLE &&
                 !type_includes(field->type, from->fields[source->ops[0].operand].type))
            g_string_printf(
                objection->why, "some values of '%s' in '%s' have no counterpart in the type '%s'",
                from->fields[source->ops[0].operand].name, from->name, field->type->name);
        else
            continue;
        if (crossing->where.source)
            objection->where = crossing->where;
        return false;
    }
    return true;
}

static bool check_crossing(const Crossing *crossing, const char *kind, Objection *objection)
{
    const char *name = crossing->from->signature->name;

    if (crossing->to)
        return check_fields(crossing, objection);
    g_string_printf(objection->why, "the %s '%s' has no counterpart; name one with `map.%s = …`",
                    kind, name, name);
    return false;
}

static bool check_results(const Pair *pair, const Crossing *action, Objection *objection)
{
    for (const Crossing *result = pair->results->of; result < pair->results->of + pair->results->n;
         result++) {
        if (!profile_answers(pair->server, action->to, result->from))
            continue;
        if (!check_crossing(result, "server's result", objection))
            return false;
        if (!profile_answers(pair->client, action->from, result->to) &&
            profile_has_answer(pair->client, action->from)) {
            g_string_printf(objection->why,
                            "the server can answer '%s' with '%s', but the client does not take "
                            "'%s' as an answer to '%s'",
                            action->to->signature->name, result->from->signature->name,
                            result->to->signature->name, action->from->signature->name);
            return false;
        }
    }
    return true;
}

static bool check_action(Pair *pair, const Crossing *action, Objection *objection)
{
    if (!check_crossing(action, "client's action", objection) ||
        !check_results(pair, action, objection))
        return false;

    Mode client = action->from->mode;
    Mode server = action->to->mode;
    if (client != MODE_NONE && server == MODE_NONE) {
        g_string_printf(objection->why,
                        "the client's '%s' touches a resource, but the server's '%s' does not say "
                        "which it `reads` or `writes`",
                        action->from->signature->name, action->to->signature->name);
        return false;
    }
    pair->reaches_further |= client == MODE_NONE && server != MODE_NONE;
    pair->writes_more |= client < server && server == MODE_EXCLUSIVE;
    if (!g_ptr_array_find(pair->used, action->to, NULL))
        g_ptr_array_add(pair->used, (gpointer)action->to);
    return true;
}

static bool check_actions(Pair *pair, Objection *objection)
{
    for (const Crossing *action = pair->actions->of; action < pair->actions->of + pair->actions->n;
         action++)
        if (action->from->signature->role == TRUCE_ACTION && action->from->n_transitions &&
            !check_action(pair, action, objection))
            return false;
    return true;
}

static bool come_to_terms(Pair *pair, Objection *objection)
{
    if (!check_actions(pair, objection))
        return false;
    pair->atlas = atlas_new(pair->client->net, pair->server->net, pair->actions);
    return fitting_choose(pair, objection->why);
}

Pair *pair_new(const JointSpec *spec, const Net *client, const Profile *server, GError **error)
{
    g_autoptr(Pair) pair = g_new0(Pair, 1);
    g_autoptr(GString) why = g_string_new(NULL);
    Objection objection = {why, spec->where};

    pair->client = profile_new(client);
    pair->server = server;
    pair->used = g_ptr_array_new();
    pair->remedies = g_ptr_array_new_with_free_func((GDestroyNotify)remedy_free);
    pair->actions = crossings_new(client, server->net, true, spec->maps, true, error);
    pair->results =
        pair->actions ? crossings_new(server->net, client, false, spec->maps, true, error) : NULL;
    if (!pair->results)
        return NULL;
    if (!come_to_terms(pair, &objection)) {
        location_error(error, objection.where.source ? objection.where : client->where,
                       "no adaptor can serve a client of net '%s' from a server of net '%s': %s",
                       client->protocol.name, server->net->protocol.name, why->str);
        return NULL;
    }
    pair->plans = plans_new(&pair->fit);
    pair->tutor = tutor_new(pair->client);
    if (!spec->deliberate && pair->fit.width == pair->fit.grain && pair->atlas->n_charts == 1 &&
        pair->atlas->charts[0].verbatim)
        pair->reflexes = reflexes_new(client, server->net);
    return g_steal_pointer(&pair);
}

void pair_free(Pair *pair)
{
    g_clear_pointer(&pair->reflexes, reflexes_free);
    g_clear_pointer(&pair->tutor, tutor_free);
    g_clear_pointer(&pair->plans, plans_free);
    g_clear_pointer(&pair->atlas, atlas_free);
    g_clear_pointer(&pair->actions, crossings_free);
    g_clear_pointer(&pair->results, crossings_free);
    g_ptr_array_unref(pair->remedies);
    g_ptr_array_unref(pair->used);
    profile_free(pair->client);
    g_free(pair);
}
