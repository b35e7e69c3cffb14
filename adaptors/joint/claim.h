/* A claim: a pattern of resources, wanted or held in some mode. A hold, a piece and the reach of an
 * action all have this form. */
#pragma once

#include "nets/engine/binding.h"

/* It borrows its strings, unless it came from claim_copy(). Unused fields are TRUCE_ANY. */
typedef struct {
    Mode mode;
    truce_value fields[NET_MAX_RESOURCE_FIELDS];
} Claim;

/* A set of the fields of a resource, a bit for each. */
typedef unsigned Grain;

/* What a token of a holding place holds, or what an action with these arguments touches. */
static inline Claim claim_of(const Access *access, unsigned n_fields, const truce_value *tuple)
{
    Claim claim = {.mode = access->mode};

    for (unsigned i = 0; i < n_fields; i++)
        if (access->fields[i] != NET_EVERY)
            claim.fields[i] = tuple[access->fields[i]];
    return claim;
}

/* The fields that are not `_`. */
static inline Grain claim_grain(const Claim *claim)
{
    Grain grain = 0;

#pragma GCC unroll 4
    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        grain |= (Grain)!value_is_any(claim->fields[i]) << i;
    return grain;
}

/* The same claim with `_` for every field outside `grain`. */
static inline Claim claim_widen(const Claim *claim, Grain grain)
{
    Claim wide = *claim;

    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        if (!(grain & 1U << i))
            wide.fields[i] = VALUE_ANY;
    return wide;
}

static inline Mode mode_least_clashing(Mode mode)
{
    return mode == MODE_EXCLUSIVE ? MODE_SHARED : MODE_EXCLUSIVE;
}

static inline bool claim_covers(const Claim *outer, const Claim *inner)
{
    return outer->mode >= inner->mode &&
           tuple_matches(inner->fields, outer->fields, NET_MAX_RESOURCE_FIELDS);
}

static inline bool claim_equal(const Claim *a, const Claim *b)
{
    return a->mode == b->mode && tuple_equal(a->fields, b->fields, NET_MAX_RESOURCE_FIELDS);
}

static inline Claim claim_copy(const Claim *claim)
{
    Claim copy = {.mode = claim->mode};

    tuple_copy(copy.fields, claim->fields, NET_MAX_RESOURCE_FIELDS);
    return copy;
}

static inline void claim_clear(Claim *claim)
{
    tuple_unref(claim->fields, NET_MAX_RESOURCE_FIELDS);
    *claim = (Claim){0};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Claim, claim_clear)

bool claim_overlaps(const Claim *a, const Claim *b);
bool claim_clashes(const Claim *a, const Claim *b);
uint64_t claim_hash(uint64_t hash, const Claim *claim);
Grain access_grain(const Access *access, unsigned n_fields);

/* Whether some one token of the marking holds all that is claimed. */
bool claim_is_held(const Claim *claim, Marking *marking);

/* Whether some token of the marking holds any part of it, in at least the given mode. */
bool claim_is_touched(const Claim *claim, Marking *marking, Mode least);

/* Some hold of the marking, which it lends. False if there is none. */
bool claim_find_held(const Marking *marking, Claim *hold);

/* Orders claims by their fields, as qsort() wants. */
int claim_compare(const void *a, const void *b);

/* Steps through the holds that a move puts. `arc` starts at 0. */
bool claim_next_put(Move move, const Net *net, unsigned *arc, Claim *claim);

/* The same, but only for those that the marking does not have already. */
bool claim_next_gain(Move move, Marking *marking, unsigned *arc, Claim *claim);

static inline bool move_gains(Move move, Marking *marking)
{
    unsigned arc = 0;
    Claim claim;

    return claim_next_gain(move, marking, &arc, &claim);
}
