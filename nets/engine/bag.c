#include "nets/engine/bag.h"

#include <string.h>

enum { SPREAD = 4 }; /* Buckets for each row that there is room for. */

/* The first row of a chain has no previous one, and keeps the complement of its bucket there. So a
 * row can be unchained or moved without being hashed again. */
typedef struct {
    int next, previous;
} Chain;

/* Rows chained by the hash of some of their fields. It is dropped when the bag grows, to be built
 * again on demand. */
struct BagIndex {
    BagIndex *next;
    unsigned fields; /* A bit for each. */
    int *buckets;
    Chain chains[];
};

static inline int bucket_of(const Bag *bag, const BagIndex *index, const truce_value *tuple)
{
    uint64_t hash = 0;

    for (unsigned fields = index->fields; fields; fields &= fields - 1) {
        truce_value value = tuple[__builtin_ctz(fields)];
        hash += G_UNLIKELY(value.kind == TRUCE_STRING) ? value_string_hash(value.string)
                                                       : (uint64_t)value.integer;
        hash *= 0x9e3779b97f4a7c15U;
    }
    return (int)(hash >> (64 - __builtin_ctz((unsigned)bag->capacity * SPREAD)));
}

/* Where the number of a row is written down: in its bucket, or in the row before it. */
static int *link_to(BagIndex *index, Chain chain)
{
    return chain.previous < 0 ? &index->buckets[~chain.previous]
                              : &index->chains[chain.previous].next;
}

static void place_row(BagIndex *index, int row, Chain chain)
{
    index->chains[row] = chain;
    *link_to(index, chain) = row;
    if (chain.next != BAG_END)
        index->chains[chain.next].previous = row;
}

static void chain_row(const Bag *bag, BagIndex *index, int row)
{
    int bucket = bucket_of(bag, index, bag_row(bag, row));

    place_row(index, row, (Chain){index->buckets[bucket], ~bucket});
}

static void unchain_row(BagIndex *index, int row)
{
    Chain chain = index->chains[row];

    *link_to(index, chain) = chain.next;
    if (chain.next != BAG_END)
        index->chains[chain.next].previous = chain.previous;
}

G_GNUC_NO_INLINE static BagIndex *build_index(Bag *bag, unsigned fields)
{
    size_t capacity = (size_t)bag->capacity;
    BagIndex *index = g_malloc(sizeof *index + capacity * (sizeof(Chain) + SPREAD * sizeof(int)));

    *index = (BagIndex){bag->indexes, fields, (int *)(index->chains + capacity)};
    for (size_t i = 0; i < capacity * SPREAD; i++)
        index->buckets[i] = BAG_END;
    for (int row = 0; row < bag->n_rows; row++)
        chain_row(bag, index, row);
    return bag->indexes = index;
}

static inline BagIndex *index_for(Bag *bag, unsigned fields)
{
    for (BagIndex *index = bag->indexes; index; index = index->next)
        if (index->fields == fields)
            return index;
    return build_index(bag, fields);
}

static void drop_indexes(Bag *bag)
{
    while (bag->indexes) {
        BagIndex *index = bag->indexes;
        bag->indexes = index->next;
        g_free(index);
    }
}

void bag_init(Bag *bag, unsigned arity)
{
    *bag = (Bag){.arity = arity};
}

static void resize(Bag *bag, int capacity)
{
    drop_indexes(bag);
    bag->capacity = capacity;
    bag->values = g_renew(truce_value, bag->values, (size_t)capacity * bag->arity);
    bag->counts = g_renew(int64_t, bag->counts, capacity);
}

void bag_init_copy(Bag *bag, const Bag *original)
{
    *bag = (Bag){.total = original->total, .arity = original->arity, .n_rows = original->n_rows};
    if (!bag->n_rows)
        return;
    resize(bag, original->capacity);
    tuple_copy(bag->values, original->values, (unsigned)bag->n_rows * bag->arity);
    memcpy(bag->counts, original->counts, (size_t)bag->n_rows * sizeof *bag->counts);
}

void bag_clear(Bag *bag)
{
    tuple_unref(bag->values, (unsigned)bag->n_rows * bag->arity);
    drop_indexes(bag);
    g_free(bag->values);
    g_free(bag->counts);
    bag_init(bag, bag->arity);
}

static inline bool row_agrees(const Bag *bag, int row, unsigned fields, const truce_value *tuple)
{
    const truce_value *values = bag_row(bag, row);

    for (; fields; fields &= fields - 1)
        if (!value_equal(values[__builtin_ctz(fields)], tuple[__builtin_ctz(fields)]))
            return false;
    return true;
}

int bag_find_by(Bag *bag, unsigned fields, const truce_value *tuple, int row)
{
    if (bag->n_rows <= BAG_MOST_SCANNED || !fields) {
        while (++row < bag->n_rows)
            if (row_agrees(bag, row, fields, tuple))
                return row;
        return BAG_END;
    }

    const BagIndex *index = index_for(bag, fields);
    row = row == BAG_END ? index->buckets[bucket_of(bag, index, tuple)] : index->chains[row].next;
    while (row != BAG_END && !row_agrees(bag, row, fields, tuple))
        row = index->chains[row].next;
    return row;
}

void bag_append(Bag *bag, const truce_value *tuple, int64_t count)
{
    g_assert(count > 0);
    if (G_UNLIKELY(bag->n_rows == bag->capacity))
        resize(bag, MAX(2, 2 * bag->capacity));

    int row = bag->n_rows++;
    tuple_copy(bag->values + (size_t)row * bag->arity, tuple, bag->arity);
    bag->counts[row] = count;
    for (BagIndex *index = bag->indexes; index; index = index->next)
        chain_row(bag, index, row);
}

/* The last row takes the place of the one that goes. */
void bag_remove(Bag *bag, int row)
{
    int last = --bag->n_rows;
    truce_value *values = bag->values + (size_t)row * bag->arity;

    for (BagIndex *index = bag->indexes; index; index = index->next) {
        unchain_row(index, row);
        if (row != last)
            place_row(index, row, index->chains[last]);
    }
    tuple_unref(values, bag->arity);
    if (row == last)
        return;
    for (unsigned i = 0; i < bag->arity; i++)
        values[i] = bag_row(bag, last)[i];
    bag->counts[row] = bag->counts[last];
}

int64_t bag_count(Bag *bag, const truce_value *pattern, int64_t most)
{
    int64_t count = bag->arity ? 0 : bag->total;

    for (int row = bag_find(bag, pattern); row != BAG_END; row = bag_find_next(bag, pattern, row))
        if ((count += bag->counts[row]) >= most)
            break;
    return MIN(count, most);
}

bool bag_equal(Bag *a, Bag *b)
{
    if (a->total != b->total || a->n_rows != b->n_rows)
        return false;
    for (int row = 0; row < a->n_rows; row++)
        if (bag_count(b, bag_row(a, row), INT64_MAX) != a->counts[row])
            return false;
    return true;
}

uint64_t bag_hash(const Bag *bag)
{
    uint64_t sum = hash_mix(0, (uint64_t)bag->total);

    for (int row = 0; row < bag->n_rows; row++)
        sum += tuple_hash(0, bag_row(bag, row), bag->arity) * (uint64_t)bag->counts[row];
    return sum;
}
