#include "adaptors/enforcer/journal.h"

#include "adaptors/joint/crossing.h"

static int find_like(const truce_signature *signature, const truce_field *field)
{
    int found = fields_find(signature->fields, signature->n_fields, field->name);

    return found >= 0 && signature->fields[found].type->kind == field->type->kind ? found : -1;
}

static bool plan_asking(Remedy *remedy, const Net *net, GString *why)
{
    const Message *write = remedy->write;
    const Message *saver = write->saved_by[0];

    for (unsigned f = 0; f < saver->signature->n_fields; f++) {
        bool fixed = crossing_field_is_fixed(net, saver, f);
        int source = fixed ? -1 : find_like(write->signature, &saver->signature->fields[f]);

        for (unsigned i = 0; i < net->n_resource_fields; i++)
            if (saver->accesses[0].fields[i] == f && write->accesses[0].fields[i] != NET_EVERY)
                source = write->accesses[0].fields[i];
        if (source < 0 && !fixed) {
            g_string_printf(why, "nothing in '%s' gives the field '%s' of '%s', which saves for it",
                            write->signature->name, saver->signature->fields[f].name,
                            saver->signature->name);
            return false;
        }
        remedy->ask[f] = (int8_t)source;
        if (source >= 0)
            remedy->same[source] = true;
    }
    for (unsigned i = 0; i < net->n_resource_fields; i++)
        if (write->accesses[0].fields[i] != NET_EVERY)
            remedy->same[write->accesses[0].fields[i]] = true;
    return true;
}

static bool plan_giving(Remedy *remedy, const Profile *server, const Message *result, GString *why)
{
    const truce_signature *write = remedy->write->signature;

    for (unsigned f = 0; f < write->n_fields; f++) {
        bool known = remedy->same[f] || crossing_field_is_fixed(server->net, remedy->write, f);
        int source = known ? -1 : find_like(result->signature, &write->fields[f]);

        remedy->give[result->signature->index][f] = (int8_t)source;
        if (!known && source < 0 && profile_answers(server, remedy->write->saved_by[0], result)) {
            g_string_printf(why, "'%s' can be answered by '%s', which has no '%s' to write back",
                            remedy->write->saved_by[0]->signature->name, result->signature->name,
                            write->fields[f].name);
            return false;
        }
    }
    return true;
}

Remedy *remedy_new(const Profile *server, const Message *write, GString *why)
{
    const Net *net = server->net;
    unsigned n_answers = 0;

    if (!write->saved_by[0]) {
        g_string_printf(why, "'%s' is `saved by` no action", write->signature->name);
        return NULL;
    }

    Remedy *remedy = g_new0(Remedy, 1);
    remedy->write = write;
    remedy->give = g_malloc_n(net->protocol.n_signatures, sizeof *remedy->give);

    bool possible = plan_asking(remedy, net, why);
    for (unsigned m = 0; possible && m < net->protocol.n_signatures; m++) {
        possible = plan_giving(remedy, server, &net->messages[m], why);
        if (profile_answers(server, write, &net->messages[m]))
            n_answers += 1 + net->messages[m].signature->n_fields;
    }
    remedy->doubtful = n_answers > 1;
    if (!possible)
        g_clear_pointer(&remedy, remedy_free);
    return remedy;
}

void remedy_free(Remedy *remedy)
{
    if (remedy)
        g_free(remedy->give);
    g_free(remedy);
}

void remedy_ask(const Remedy *remedy, const Parcel *write, Parcel *saving)
{
    saving->message = remedy->write->saved_by[0];
    for (unsigned f = 0; f < saving->message->signature->n_fields; f++)
        saving->args[f] = remedy->ask[f] < 0 ? VALUE_ANY : value_ref(write->args[remedy->ask[f]]);
}

bool remedy_make(const Remedy *remedy, const Parcel *write, const Parcel *result, Parcel *back)
{
    const truce_signature *signature = remedy->write->signature;
    const int8_t *give = remedy->give[result->message->signature->index];
    truce_value args[TRUCE_MAX_FIELDS];

    for (unsigned f = 0; f < signature->n_fields; f++) {
        args[f] = remedy->same[f] ? write->args[f]
                  : give[f] < 0   ? VALUE_ANY
                                  : result->args[give[f]];
        if (give[f] >= 0 && !type_admits(signature->fields[f].type, args[f]))
            return false;
    }
    parcel_pack(back, remedy->write, args);
    return true;
}

static void make_key(const Journal *journal, const Remedy *remedy, const Parcel *write,
                     truce_value *key)
{
    const truce_signature *signature = write->message->signature;

    key[0] = truce_int(signature->index);
    for (unsigned f = 0; f + 1 < journal->saved.arity; f++)
        key[f + 1] = f < signature->n_fields && remedy->same[f] && !value_is_any(write->args[f])
                         ? write->args[f]
                         : truce_int(0);
}

void journal_init(Journal *journal, const Net *server)
{
    unsigned widest = 0;

    for (unsigned m = 0; m < server->protocol.n_signatures; m++)
        if (server->messages[m].saved_by[0])
            widest = MAX(widest, server->messages[m].signature->n_fields);
    journal->backs = NULL;
    bag_init(&journal->saved, 1 + widest);
}

static unsigned count_backs(const Journal *journal)
{
    return journal->backs ? journal->backs->len : 0;
}

static Parcel *add_back(Journal *journal)
{
    if (!journal->backs) {
        journal->backs = g_array_new(FALSE, FALSE, sizeof(Parcel));
        g_array_set_clear_func(journal->backs, (GDestroyNotify)parcel_clear);
    }
    g_array_set_size(journal->backs, journal->backs->len + 1);
    return &g_array_index(journal->backs, Parcel, journal->backs->len - 1);
}

void journal_init_copy(Journal *journal, const Journal *original)
{
    journal->backs = NULL;
    bag_init_copy(&journal->saved, &original->saved);
    for (unsigned i = 0; i < count_backs(original); i++)
        parcel_copy(add_back(journal), &g_array_index(original->backs, Parcel, i));
}

uint64_t journal_hash(const Journal *journal)
{
    uint64_t hash = 0;

    for (unsigned i = 0; i < count_backs(journal); i++)
        hash = parcel_hash(hash, &g_array_index(journal->backs, Parcel, i));
    return hash;
}

void journal_clear(Journal *journal)
{
    g_clear_pointer(&journal->backs, g_array_unref);
    bag_clear(&journal->saved);
}

bool journal_has(Journal *journal, const Remedy *remedy, const Parcel *write)
{
    truce_value key[1 + TRUCE_MAX_FIELDS];

    make_key(journal, remedy, write, key);
    return bag_find(&journal->saved, key) != BAG_END;
}

void journal_push(Journal *journal, const Remedy *remedy, Parcel *back)
{
    truce_value key[1 + TRUCE_MAX_FIELDS];

    make_key(journal, remedy, back, key);
    bag_add(&journal->saved, key, 1);
    parcel_move(add_back(journal), back);
}

const Parcel *journal_peek(const Journal *journal)
{
    unsigned n = count_backs(journal);

    return n ? &g_array_index(journal->backs, Parcel, n - 1) : NULL;
}

void journal_pop(Journal *journal, const Remedy *remedy)
{
    truce_value key[1 + TRUCE_MAX_FIELDS];

    make_key(journal, remedy, journal_peek(journal), key);
    bag_add(&journal->saved, key, -1);
    g_array_set_size(journal->backs, journal->backs->len - 1);
}
