/* A multiset of claims, each with an owner. Asking what covers or overlaps a claim takes one
 * look-up for each grain and mode that is present, however many claims there are. */
#pragma once

#include "adaptors/joint/claim.h"

/* A grain and a mode, as one small number. */
typedef unsigned Shelf;
enum { N_SHELVES = 2U << NET_MAX_RESOURCE_FIELDS, CLAIMS_TAIL = 2 };

static inline Shelf shelf_of(const Claim *claim)
{
    return claim_grain(claim) << 1 | (claim->mode == MODE_EXCLUSIVE);
}

static inline Grain shelf_grain(Shelf shelf)
{
    return shelf >> 1;
}

static inline Mode shelf_mode(Shelf shelf)
{
    return shelf & 1 ? MODE_EXCLUSIVE : MODE_SHARED;
}

/* The claim on that shelf with these fields, or as many of them as the shelf names. */
static inline Claim shelf_claim(Shelf shelf, const truce_value *fields)
{
    Claim claim = {.mode = shelf_mode(shelf)};

    for (Grain grain = shelf_grain(shelf); grain; grain &= grain - 1)
        claim.fields[__builtin_ctz(grain)] = fields[__builtin_ctz(grain)];
    return claim;
}

typedef struct {
    Bag bag;          /* A row is the fields, and then a tail: the shelf and the owner. */
    uint32_t shelves; /* A bit for each shelf that has been in use since the set was last empty. */
} Claims;

/* Where a walk through the claims that overlap one has got to. Start with CLAIMS_START. */
typedef struct {
    Shelf shelf;
    int row;
} ClaimsCursor;
#define CLAIMS_START ((ClaimsCursor){0, BAG_END})

void claims_init(Claims *claims, unsigned n_fields);
void claims_init_copy(Claims *claims, const Claims *original);
void claims_clear(Claims *claims);

/* For a shelf_claim(). */
void claims_add_on(Claims *claims, Shelf shelf, const truce_value *fields, int owner,
                   int64_t count);
int64_t claims_count_on(Claims *claims, Shelf shelf, const truce_value *fields, int owner);

/* A negative count takes away claims that are there. `claim` may borrow from the set itself. */
static inline void claims_add(Claims *claims, const Claim *claim, int owner, int64_t count)
{
    claims_add_on(claims, shelf_of(claim), claim->fields, owner, count);
}

static inline int64_t claims_count(Claims *claims, const Claim *claim, int owner)
{
    return claims_count_on(claims, shelf_of(claim), claim->fields, owner);
}

/* Whether some one claim of the owner covers this one. */
bool claims_cover(Claims *claims, const Claim *claim, int owner);

/* Moves the cursor to the next claim, of at least the given mode, that overlaps `claim`. */
bool claims_next_overlap(Claims *claims, const Claim *claim, Mode least, ClaimsCursor *cursor);

static inline bool claims_next_clash(Claims *claims, const Claim *claim, ClaimsCursor *cursor)
{
    return claims->shelves &&
           claims_next_overlap(claims, claim, mode_least_clashing(claim->mode), cursor);
}

/* Rows run from 0 to claims_size(). Taking one away moves the last into its place. */
static inline int claims_size(const Claims *claims)
{
    return claims->bag.n_rows;
}

/* The claim borrows from the set. */
Claim claims_get(const Claims *claims, int row);

static inline Shelf claims_shelf(const Claims *claims, int row)
{
    return (Shelf)bag_row(&claims->bag, row)[claims->bag.arity - 2].integer;
}

static inline int claims_owner(const Claims *claims, int row)
{
    return (int)bag_row(&claims->bag, row)[claims->bag.arity - 1].integer;
}

static inline int64_t claims_repeats(const Claims *claims, int row)
{
    return claims->bag.counts[row];
}

void claims_remove_row(Claims *claims, int row);
