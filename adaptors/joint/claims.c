#include "adaptors/joint/claims.h"

/* The fields come first, so that a grain is also a set of a row's fields. */
enum { WIDEST_ROW = NET_MAX_RESOURCE_FIELDS + CLAIMS_TAIL };

/* A field that the shelf leaves out is stored as 0, since a row cannot hold a wildcard. */
static inline void make_row(const Claims *claims, Shelf shelf, const truce_value *fields, int owner,
                            truce_value *row)
{
    unsigned n_fields = claims->bag.arity - CLAIMS_TAIL;

    for (unsigned i = 0; i < n_fields; i++)
        row[i] = shelf_grain(shelf) >> i & 1 ? fields[i] : truce_int(0);
    row[n_fields] = truce_int(shelf);
    row[n_fields + 1] = truce_int(owner);
}

static inline int next_on_shelf(Claims *claims, Grain grain, const truce_value *row, int after)
{
    return bag_find_by(&claims->bag, grain | 1U << (claims->bag.arity - CLAIMS_TAIL), row, after);
}

void claims_init(Claims *claims, unsigned n_fields)
{
    bag_init(&claims->bag, n_fields + CLAIMS_TAIL);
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

/* An exclusive claim seldom has two owners, so the index that finds clashes will do for it, and a
 * large set need not keep up a second one. */
static inline int find_row(Claims *claims, Shelf shelf, int owner, const truce_value *row)
{
    int found = BAG_END;

    if (shelf_mode(shelf) == MODE_SHARED)
        return bag_find_exact(&claims->bag, row);
    do
        found = next_on_shelf(claims, shelf_grain(shelf), row, found);
    while (found != BAG_END && claims_owner(claims, found) != owner);
    return found;
}

void claims_add_on(Claims *claims, Shelf shelf, const truce_value *fields, int owner, int64_t count)
{
    truce_value row[WIDEST_ROW];

    make_row(claims, shelf, fields, owner, row);
    bag_add_at(&claims->bag, find_row(claims, shelf, owner, row), row, count);
    claims->shelves = claims->bag.n_rows ? claims->shelves | 1U << shelf : 0;
}

void claims_remove_row(Claims *claims, int row)
{
    bag_add_at(&claims->bag, row, NULL, -claims_repeats(claims, row));
    if (!claims->bag.n_rows)
        claims->shelves = 0;
}

int64_t claims_count_on(Claims *claims, Shelf shelf, const truce_value *fields, int owner)
{
    truce_value row[WIDEST_ROW];

    if (!(claims->shelves >> shelf & 1))
        return 0;
    make_row(claims, shelf, fields, owner, row);

    int found = find_row(claims, shelf, owner, row);
    return found == BAG_END ? 0 : claims_repeats(claims, found);
}

bool claims_cover(Claims *claims, const Claim *claim, int owner)
{
    for (uint32_t shelves = claims->shelves; shelves; shelves &= shelves - 1) {
        Shelf shelf = (Shelf)__builtin_ctz(shelves);
        if (shelf_mode(shelf) >= claim->mode && !(shelf_grain(shelf) & ~claim_grain(claim)) &&
            claims_count_on(claims, shelf, claim->fields, owner))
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
        make_row(claims, cursor->shelf, claim->fields, 0, pattern);
        cursor->row = next_on_shelf(claims, shelf_grain(cursor->shelf) & claim_grain(claim),
                                    pattern, cursor->row);
        if (cursor->row != BAG_END)
            return true;
    }
    return false;
}

Claim claims_get(const Claims *claims, int row)
{
    return shelf_claim(claims_shelf(claims, row), bag_row(&claims->bag, row));
}
