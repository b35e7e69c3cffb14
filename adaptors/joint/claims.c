#include "adaptors/joint/claims.h"

enum { HEADER = 2, WIDEST_ROW = HEADER + NET_MAX_RESOURCE_FIELDS, N_SHELVES = 32 };

static unsigned shelf_of(const Claim *claim)
{
    return claim_grain(claim) << 1 | (claim->mode == MODE_EXCLUSIVE);
}

static Grain shelf_grain(unsigned shelf)
{
    return shelf >> 1;
}

static Mode shelf_mode(unsigned shelf)
{
    return shelf & 1 ? MODE_EXCLUSIVE : MODE_SHARED;
}

/* A field that the shelf leaves out is stored as 0, since a row cannot hold a wildcard. */
static void make_row(const Claims *claims, unsigned shelf, const Claim *claim, truce_value owner,
                     truce_value *row)
{
    row[0] = truce_int(shelf);
    row[1] = owner;
    for (unsigned i = 0; i + HEADER < claims->bag.arity; i++)
        row[HEADER + i] = shelf_grain(shelf) >> i & 1 ? claim->fields[i] : truce_int(0);
}

void claims_init(Claims *claims, unsigned n_fields)
{
    bag_init(&claims->bag, HEADER + n_fields);
    claims->shelves = 0;
}

void claims_init_copy(Claims *claims, const Claims *original)
{
    bag_init_copy(&claims->bag, &original->bag);
    claims->shelves = original->shelves;
}

void claims_clear(Claims *claims)
{
    bag_clear(&claims->bag);
    claims->shelves = 0;
}

void claims_add(Claims *claims, const Claim *claim, int owner, int64_t count)
{
    unsigned shelf = shelf_of(claim);
    truce_value row[WIDEST_ROW];

    make_row(claims, shelf, claim, truce_int(owner), row);
    bag_add(&claims->bag, row, count);
    claims->shelves = claims->bag.n_rows ? claims->shelves | 1U << shelf : 0;
}

void claims_remove_row(Claims *claims, int row)
{
    Claim claim = claims_get(claims, row);

    claims_add(claims, &claim, claims_owner(claims, row), -claims_repeats(claims, row));
}

static int64_t count_on_shelf(Claims *claims, unsigned shelf, const Claim *claim, int owner)
{
    truce_value pattern[WIDEST_ROW];

    make_row(claims, shelf, claim, truce_int(owner), pattern);
    int row = bag_find(&claims->bag, pattern);
    return row == BAG_END ? 0 : claims_repeats(claims, row);
}

int64_t claims_count(Claims *claims, const Claim *claim, int owner)
{
    return claims->shelves ? count_on_shelf(claims, shelf_of(claim), claim, owner) : 0;
}

bool claims_cover(Claims *claims, const Claim *claim, int owner)
{
    for (uint32_t shelves = claims->shelves; shelves; shelves &= shelves - 1) {
        unsigned shelf = (unsigned)__builtin_ctz(shelves);
        if (shelf_mode(shelf) >= claim->mode && !(shelf_grain(shelf) & ~claim_grain(claim)) &&
            count_on_shelf(claims, shelf, claim, owner))
            return true;
    }
    return false;
}

bool claims_next_overlap(Claims *claims, const Claim *claim, Mode least, ClaimsCursor *cursor)
{
    truce_value pattern[WIDEST_ROW];

    for (; cursor->shelf < N_SHELVES && claims->shelves >> cursor->shelf; cursor->shelf++) {
        cursor->shelf += (unsigned)__builtin_ctz(claims->shelves >> cursor->shelf);
        if (shelf_mode(cursor->shelf) < least)
            continue;
        make_row(claims, cursor->shelf, claim, VALUE_ANY, pattern);
        cursor->row = bag_find_next(&claims->bag, pattern, cursor->row);
        if (cursor->row != BAG_END)
            return true;
    }
    return false;
}

Claim claims_get(const Claims *claims, int row)
{
    const truce_value *values = bag_row(&claims->bag, row);
    unsigned shelf = (unsigned)values[0].integer;
    Claim claim = {.mode = shelf_mode(shelf)};

    for (unsigned i = 0; i + HEADER < claims->bag.arity; i++)
        if (shelf_grain(shelf) >> i & 1)
            claim.fields[i] = values[HEADER + i];
    return claim;
}
