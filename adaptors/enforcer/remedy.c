#include "adaptors/enforcer/remedy.h"

#include "adaptors/joint/crossing.h"

static int find_like(const truce_signature *signature, const truce_field *field)
{
    int found = fields_find(signature->fields, signature->n_fields, field->name);

    return found >= 0 && type_is_like(signature->fields[found].type, field->type) ? found : -1;
}

/* Where a field of one action is to be had in another on the same resource, or -1. */
static int find_source(const Net *net, const Message *to, unsigned field, const Message *from,
                       unsigned access)
{
    for (unsigned i = 0; i < net->n_resource_fields; i++)
        if (to->accesses[0].fields[i] == field && from->accesses[access].fields[i] != NET_EVERY)
            return from->accesses[access].fields[i];
    return find_like(from->signature, &to->signature->fields[field]);
}

static bool plan_asking(Remedy *remedy, const Net *net, const Message *write, unsigned access,
                        GString *why)
{
    const truce_signature *saver = remedy->saver->signature;

    for (unsigned f = 0; f < saver->n_fields; f++) {
        bool fixed = crossing_field_is_fixed(net, remedy->saver, f);

        remedy->ask[f] = (int8_t)(fixed ? -1 : find_source(net, remedy->saver, f, write, access));
        if (remedy->ask[f] < 0 && !fixed) {
            g_string_printf(why, "nothing in '%s' gives the field '%s' of '%s', which saves for it",
                            write->signature->name, saver->fields[f].name, saver->name);
            return false;
        }
    }
    return true;
}

/* Counts the different things that the server can say to an action, as far as two. */
static bool has_one_answer(const Profile *server, const Message *action)
{
    unsigned n = 0;

    for (unsigned m = 0; m < server->net->protocol.n_signatures; m++)
        if (profile_answers(server, action, &server->net->messages[m]))
            n += 1 + server->net->messages[m].signature->n_fields;
    return n == 1;
}

/* Returns how many of the action's fields come from the result, or -1 if one comes from nowhere. */
static int plan_restoring(Restorer *restorer, const Profile *server, const Message *saver,
                          const Message *result, const Message *action)
{
    int n_found = 0;

    *restorer = (Restorer){.action = action, .doubtful = !has_one_answer(server, action)};
    for (unsigned f = 0; f < action->signature->n_fields; f++) {
        bool fixed = crossing_field_is_fixed(server->net, action, f);
        int asked = fixed ? -1 : find_source(server->net, action, f, saver, 0);
        int found =
            fixed || asked >= 0 ? -1 : find_like(result->signature, &action->signature->fields[f]);

        if (!fixed && asked < 0 && found < 0)
            return -1;
        restorer->asked[f] = (int8_t)asked;
        restorer->found[f] = (int8_t)found;
        n_found += found >= 0;
    }
    return n_found;
}

/* The best takes the most from the result; then it is one that cannot fail; then the write itself.
 */
static Restorer choose_restorer(const Profile *server, const Message *write, const Message *saver,
                                const Message *result)
{
    const Net *net = server->net;
    Restorer best = {0};
    Restorer next;
    int best_score = 0;

    if (result->undone_by)
        return plan_restoring(&next, server, saver, result, result->undone_by) < 0 ? best : next;
    for (const Message *m = net->messages; m < net->messages + net->protocol.n_signatures; m++) {
        if (m->n_accesses != 1 || m->saved_by[0] != saver || !m->n_transitions)
            continue;

        int n_found = plan_restoring(&next, server, saver, result, m);
        int score = n_found > 0 ? 4 * n_found + 2 * !next.doubtful + (m == write) : 0;
        if (score > best_score) {
            best = next;
            best_score = score;
        }
    }
    return best;
}

Remedy *remedy_new(const Profile *server, const Message *write, unsigned access, GString *why)
{
    const Net *net = server->net;
    g_autofree Remedy *remedy =
        g_malloc0(sizeof *remedy + net->protocol.n_signatures * sizeof(Restorer));

    remedy->saver = write->saved_by[access];
    if (!remedy->saver) {
        g_string_printf(why, "'%s' is `saved by` no action", write->signature->name);
        return NULL;
    }
    if (!plan_asking(remedy, net, write, access, why))
        return NULL;
    for (const Message *result = net->messages; result < net->messages + net->protocol.n_signatures;
         result++) {
        Restorer *restorer = &remedy->by_result[result->signature->index];
        if (result->signature->role != TRUCE_RESULT || result->undoes)
            continue;
        *restorer = choose_restorer(server, write, remedy->saver, result);
        if (!restorer->action && profile_answers(server, remedy->saver, result)) {
            g_string_printf(
                why,
                "'%s', which saves for '%s', can be answered by '%s', and no action puts that "
                "back; "
                "one that writes its fields must be `saved by %s`, or it must be `undone by` one",
                remedy->saver->signature->name, write->signature->name, result->signature->name,
                remedy->saver->signature->name);
            return NULL;
        }
    }
    return g_steal_pointer(&remedy);
}

void remedy_ask(const Remedy *remedy, const Parcel *write, Parcel *saving)
{
    saving->message = remedy->saver;
    for (unsigned f = 0; f < saving->message->signature->n_fields; f++)
        saving->args[f] = remedy->ask[f] < 0 ? VALUE_ANY : value_ref(write->args[remedy->ask[f]]);
}

bool remedy_make(const Remedy *remedy, const Parcel *saving, const Parcel *result, Parcel *back)
{
    const Restorer *restorer = remedy_restorer(remedy, result->message);
    truce_value args[TRUCE_MAX_FIELDS];

    if (!restorer->action)
        return false;
    for (unsigned f = 0; f < restorer->action->signature->n_fields; f++) {
        args[f] = restorer->asked[f] >= 0   ? saving->args[restorer->asked[f]]
                  : restorer->found[f] >= 0 ? result->args[restorer->found[f]]
                                            : VALUE_ANY;
        if (!value_is_any(args[f]) &&
            !type_admits(restorer->action->signature->fields[f].type, args[f]))
            return false;
    }
    parcel_pack(back, restorer->action, args);
    return true;
}
