/* Undoing for a server that cannot: what was there before each write, and how to put it back. */
#pragma once

#include "adaptors/check/profile.h"
#include "adaptors/joint/parcel.h"

/* How one writing action of the server is taken back. */
typedef struct {
    const Message *write;
    int8_t ask[TRUCE_MAX_FIELDS]; /* For each field of the saving action, the write's, or -1. */
    bool same[TRUCE_MAX_FIELDS];  /* The fields of the write that the write-back repeats. */
    int8_t (
        *give)[TRUCE_MAX_FIELDS]; /* By result: for each field of the write, the result's, or -1. */

    /* The net allows several answers to the write, and cannot say which mean that it was done. So
     * the write-back is read back and compared. */
    bool doubtful;
} Remedy;

/* NULL if there is no way back; `why` then says what is missing. */
Remedy *remedy_new(const Profile *server, const Message *write, GString *why);
void remedy_free(Remedy *remedy);

/* The action that saves what a write is about to replace. */
void remedy_ask(const Remedy *remedy, const Parcel *write, Parcel *saving);

/* The write that puts back what the saving action found. False if its result does not tell. */
bool remedy_make(const Remedy *remedy, const Parcel *write, const Parcel *result, Parcel *back);

typedef struct {
    GArray *backs; /* Of Parcel: the write-backs, oldest first. NULL until there is one. */
    Bag saved;     /* The same, as keys: the action, and the fields that it repeats. */
} Journal;

void journal_init(Journal *journal, const Net *server);
void journal_init_copy(Journal *journal, const Journal *original);
uint64_t journal_hash(const Journal *journal);
void journal_clear(Journal *journal);

bool journal_has(Journal *journal, const Remedy *remedy, const Parcel *write);

/* Takes what the parcel holds. */
void journal_push(Journal *journal, const Remedy *remedy, Parcel *back);

/* The newest write-back, or NULL. */
const Parcel *journal_peek(const Journal *journal);
void journal_pop(Journal *journal, const Remedy *remedy);
