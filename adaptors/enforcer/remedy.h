/* How a write to one resource is taken back, at a server that cannot undo.
 *
 * The saving action reads what is there. Its result is put back by the action that it is `undone
 * by`, or else by a write that is saved by the same action and takes its values from that result.
 * That need not be the write in question: a transfer, an increment or a deletion is undone by a
 * plain write.
 */
#pragma once

#include "adaptors/check/profile.h"
#include "adaptors/joint/parcel.h"

/* The way back from one result. Each field of the action is one of the saving action's, or of the
 * result's, or with -1 in both is left to the marking. */
typedef struct {
    const Message *action; /* NULL if there is none. */
    int8_t asked[TRUCE_MAX_FIELDS], found[TRUCE_MAX_FIELDS];

    /* The net allows it several answers, and cannot say which mean that it was done. So what it
     * wrote is read back and compared. */
    bool doubtful;
} Restorer;

typedef struct {
    const Message *saver;
    int8_t ask[TRUCE_MAX_FIELDS]; /* For each of its fields, the write's, or -1. */
    Restorer by_result[];
} Remedy;

/* For one access of a write. NULL if there is no way back; `why` then says what is missing. The
 * caller frees it with g_free(). */
Remedy *remedy_new(const Profile *server, const Message *write, unsigned access, GString *why);

/* The action that saves what a write is about to replace. */
void remedy_ask(const Remedy *remedy, const Parcel *write, Parcel *saving);

/* The action that puts back what was found. False if the result does not tell. */
bool remedy_make(const Remedy *remedy, const Parcel *saving, const Parcel *result, Parcel *back);

static inline const Restorer *remedy_restorer(const Remedy *remedy, const Message *result)
{
    return &remedy->by_result[result->signature->index];
}
