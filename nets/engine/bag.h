/* A multiset of tuples that can be searched by pattern.
 *
 * Rows are dense. A small bag is scanned; a large one builds a hash index for each shape of pattern
 * that it is asked, so a search costs the same however many rows there are. Indexes are a cache:
 * they are not copied, compared or hashed. A bag keeps its memory when it shrinks.
 *
 * A row's number, and its values, are good until the bag next changes.
 */
#pragma once

#include "runtime/value/value.h"

enum { BAG_END = -1, BAG_MOST_SCANNED = 8 };

typedef struct BagIndex BagIndex;

typedef struct {
    int64_t total; /* With repeats. A bag of empty tuples has only this, and no rows. */
    unsigned arity;
    int n_rows, capacity;
    truce_value *values;
    int64_t *counts;
    BagIndex *indexes;
} Bag;

void bag_init(Bag *bag, unsigned arity);
void bag_init_copy(Bag *bag, const Bag *original);
void bag_clear(Bag *bag);

/* The next row after `row` that agrees with the tuple in these fields, a bit for each; or BAG_END.
 */
int bag_find_by(Bag *bag, unsigned fields, const truce_value *tuple, int row);

/* The same, in the fields where a pattern has no wildcard. */
static inline int bag_find_next(Bag *bag, const truce_value *pattern, int row)
{
    unsigned fields = 0;

    for (unsigned i = 0; i < bag->arity; i++)
        fields |= (unsigned)!value_is_any(pattern[i]) << i;
    return bag_find_by(bag, fields, pattern, row);
}

static inline int bag_find(Bag *bag, const truce_value *pattern)
{
    return bag->n_rows ? bag_find_next(bag, pattern, BAG_END) : BAG_END;
}

/* How many tuples match, counting no further than `most`. */
int64_t bag_count(Bag *bag, const truce_value *pattern, int64_t most);

bool bag_equal(Bag *a, Bag *b);

/* The same for equal bags, whatever the order of their rows. */
uint64_t bag_hash(const Bag *bag);

static inline const truce_value *bag_row(const Bag *bag, int row)
{
    return bag->values + (size_t)row * bag->arity;
}

/* As bag_find(), but quicker, for a tuple with no wildcard. */
static inline int bag_find_exact(Bag *bag, const truce_value *tuple)
{
    if (G_UNLIKELY(bag->n_rows > BAG_MOST_SCANNED))
        return bag_find_by(bag, (1U << bag->arity) - 1, tuple, BAG_END);
    for (int row = bag->n_rows; row-- > 0;)
        if (tuple_equal(bag_row(bag, row), tuple, bag->arity))
            return row;
    return BAG_END;
}

/* For bag_add_at() alone. They leave the total as it is. */
void bag_append(Bag *bag, const truce_value *tuple, int64_t count);
void bag_remove(Bag *bag, int row);

/* As bag_add(), where the tuple's row is known, or is known to be BAG_END. */
static inline void bag_add_at(Bag *bag, int row, const truce_value *tuple, int64_t count)
{
    bag->total += count;
    if (row == BAG_END)
        bag_append(bag, tuple, count);
    else if ((bag->counts[row] += count) == 0)
        bag_remove(bag, row);
}

/* Adds copies of a tuple, or with a negative count removes copies that are there. */
static inline void bag_add(Bag *bag, const truce_value *tuple, int64_t count)
{
    if (bag->arity)
        bag_add_at(bag, bag_find_exact(bag, tuple), tuple, count);
    else
        bag->total += count;
}
