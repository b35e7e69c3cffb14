#include "adaptors/enforcer/journal.h"

enum { WIDEST_KEY = 1 + TRUCE_MAX_FIELDS };

static const truce_value *make_key(const Journal *journal, const Parcel *saving, truce_value *key)
{
    const truce_signature *signature = saving->message->signature;

    key[0] = truce_int(signature->index);
    for (unsigned f = 0; f + 1 < journal->saved.arity; f++)
        key[f + 1] = f < signature->n_fields && !value_is_any(saving->args[f]) ? saving->args[f]
                                                                               : truce_int(0);
    return key;
}

void journal_init(Journal *journal, const Net *server)
{
    unsigned widest = 0;

    for (unsigned m = 0; m < server->protocol.n_signatures; m++)
        if (server->messages[m].mode == MODE_SHARED)
            widest = MAX(widest, server->messages[m].signature->n_fields);
    journal->entries = NULL;
    bag_init(&journal->saved, 1 + widest);
}

static unsigned count_entries(const Journal *journal)
{
    return journal->entries ? journal->entries->len : 0;
}

static JournalEntry *entry_at(const Journal *journal, unsigned i)
{
    return &g_array_index(journal->entries, JournalEntry, i);
}

static void entry_clear(gpointer entry)
{
    parcel_clear(&((JournalEntry *)entry)->saving);
    parcel_clear(&((JournalEntry *)entry)->back);
}

static void add_entry(Journal *journal, const Remedy *remedy, bool doubtful, const Parcel *saving,
                      const Parcel *back)
{
    if (!journal->entries) {
        journal->entries = g_array_new(FALSE, FALSE, sizeof(JournalEntry));
        g_array_set_clear_func(journal->entries, entry_clear);
    }
    g_array_set_size(journal->entries, journal->entries->len + 1);

    JournalEntry *entry = entry_at(journal, journal->entries->len - 1);
    entry->remedy = remedy;
    entry->doubtful = doubtful;
    parcel_copy(&entry->saving, saving);
    parcel_copy(&entry->back, back);
}

void journal_init_copy(Journal *journal, const Journal *original)
{
    journal->entries = NULL;
    bag_init_copy(&journal->saved, &original->saved);
    for (unsigned i = 0; i < count_entries(original); i++) {
        const JournalEntry *entry = entry_at(original, i);
        add_entry(journal, entry->remedy, entry->doubtful, &entry->saving, &entry->back);
    }
}

uint64_t journal_hash(const Journal *journal)
{
    uint64_t hash = 0;

    for (unsigned i = 0; i < count_entries(journal); i++)
        hash = parcel_hash(hash, &entry_at(journal, i)->back);
    return hash;
}

void journal_clear(Journal *journal)
{
    g_clear_pointer(&journal->entries, g_array_unref);
    bag_clear(&journal->saved);
}

bool journal_has(Journal *journal, const Parcel *saving)
{
    truce_value key[WIDEST_KEY];

    return bag_find_exact(&journal->saved, make_key(journal, saving, key)) != BAG_END;
}

bool journal_push(Journal *journal, const Remedy *remedy, const Parcel *saving,
                  const Parcel *result)
{
    truce_value key[WIDEST_KEY];
    Parcel back;

    if (!remedy_make(remedy, saving, result, &back))
        return false;
    bag_add(&journal->saved, make_key(journal, saving, key), 1);
    add_entry(journal, remedy, remedy_restorer(remedy, result->message)->doubtful, saving, &back);
    parcel_clear(&back);
    return true;
}

const JournalEntry *journal_peek(const Journal *journal)
{
    return count_entries(journal) ? entry_at(journal, count_entries(journal) - 1) : NULL;
}

void journal_pop(Journal *journal)
{
    truce_value key[WIDEST_KEY];

    bag_add(&journal->saved, make_key(journal, &journal_peek(journal)->saving, key), -1);
    g_array_set_size(journal->entries, journal->entries->len - 1);
}
