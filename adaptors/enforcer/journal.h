/* What was there before each write of a transaction, for a server that cannot undo. */
#pragma once

#include "adaptors/enforcer/remedy.h"
#include "nets/engine/bag.h"

typedef struct {
    const Remedy *remedy;
    bool doubtful;
    Parcel saving; /* The action that read it, */
    Parcel back;   /* and the one that puts it back. */
} JournalEntry;

typedef struct {
    GArray *entries; /* Oldest first. NULL until there is one. */
    Bag saved;       /* Their saving actions, to look up. */
} Journal;

void journal_init(Journal *journal, const Net *server);
void journal_init_copy(Journal *journal, const Journal *original);
uint64_t journal_hash(const Journal *journal);
void journal_clear(Journal *journal);

bool journal_has(Journal *journal, const Parcel *saving);

/* False if the result does not tell what to write back. */
bool journal_push(Journal *journal, const Remedy *remedy, const Parcel *saving,
                  const Parcel *result);

/* The newest entry, or NULL. */
const JournalEntry *journal_peek(const Journal *journal);
void journal_pop(Journal *journal);
