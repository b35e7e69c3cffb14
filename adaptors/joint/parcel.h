/* A message that a joint keeps for later. It owns its strings. Starts zeroed, which is empty. */
#pragma once

#include "nets/model/net.h"

typedef struct {
    const Message *message;
    truce_value args[TRUCE_MAX_FIELDS];
} Parcel;

/* The parcel must be empty, or not yet set up. */
static inline void parcel_pack(Parcel *parcel, const Message *message, const truce_value *args)
{
    parcel->message = message;
    if (message)
        tuple_copy(parcel->args, args, message->signature->n_fields);
}

static inline void parcel_copy(Parcel *parcel, const Parcel *original)
{
    parcel_pack(parcel, original->message, original->args);
}

/* Leaves the original empty. */
static inline void parcel_move(Parcel *parcel, Parcel *original)
{
    parcel->message = original->message;
    for (unsigned f = 0; f < original->message->signature->n_fields; f++)
        parcel->args[f] = original->args[f];
    original->message = NULL;
}

static inline void parcel_clear(Parcel *parcel)
{
    if (parcel->message)
        tuple_unref(parcel->args, parcel->message->signature->n_fields);
    parcel->message = NULL;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parcel, parcel_clear)

static inline bool parcel_equal(const Parcel *a, const Parcel *b)
{
    return a->message == b->message &&
           (!a->message || tuple_equal(a->args, b->args, a->message->signature->n_fields));
}

static inline uint64_t parcel_hash(uint64_t hash, const Parcel *parcel)
{
    if (!parcel->message)
        return hash_mix(hash, 0);

    const truce_signature *signature = parcel->message->signature;
    return tuple_hash(hash_mix(hash, signature->index + 1), parcel->args, signature->n_fields);
}
