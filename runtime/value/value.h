/* Values and tuples of values, as the hot paths use them. A tuple is a plain array; one that may
 * hold TRUCE_ANY is a pattern. */
#pragma once

#include <glib.h>

#include "runtime/truce.h"

#define VALUE_ANY ((truce_value){.kind = TRUCE_ANY})

bool value_strings_equal(const truce_string *a, const truce_string *b);
uint64_t value_string_hash(const truce_string *string);

/* A total order, for sorting. Strings and names compare by their bytes. */
int value_compare(truce_value a, truce_value b);

/* Appends the value as a net would spell it: 3, true, shared, "text" or _. Control characters in
 * strings are escaped, so the result is safe on a terminal. */
void value_print(GString *out, truce_value value);

/* Appends "(a, b)", or nothing for an empty tuple. */
void tuple_print(GString *out, const truce_value *tuple, unsigned n);

static inline bool value_is_any(truce_value value)
{
    return value.kind == TRUCE_ANY;
}

static inline truce_value value_ref(truce_value value)
{
    return G_UNLIKELY(value.kind == TRUCE_STRING) ? truce_value_ref(value) : value;
}

static inline void value_unref(truce_value value)
{
    if (G_UNLIKELY(value.kind == TRUCE_STRING))
        truce_value_unref(value);
}

static inline bool value_equal(truce_value a, truce_value b)
{
    if (a.kind != b.kind)
        return false;
    return a.integer == b.integer ||
           (G_UNLIKELY(a.kind == TRUCE_STRING) && value_strings_equal(a.string, b.string));
}

/* Folds one more word into a hash. Every bit of the result depends on every bit of both. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash + 0x9e3779b97f4a7c15U + word * 0xd6e8feb86659fd93U);
    hash = (hash ^ (hash >> 32)) * 0xbf58476d1ce4e5b9U;
    return hash ^ (hash >> 29);
}

static inline uint64_t value_hash(uint64_t hash, truce_value value)
{
    if (G_UNLIKELY(value.kind == TRUCE_STRING))
        return hash_mix(hash, value_string_hash(value.string));
    return hash_mix(hash + value.kind, (uint64_t)value.integer);
}

static inline void tuple_copy(truce_value *to, const truce_value *from, unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        to[i] = value_ref(from[i]);
}

static inline void tuple_unref(const truce_value *tuple, unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        value_unref(tuple[i]);
}

static inline bool tuple_equal(const truce_value *a, const truce_value *b, unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        if (!value_equal(a[i], b[i]))
            return false;
    return true;
}

static inline bool tuple_matches(const truce_value *tuple, const truce_value *pattern, unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        if (!value_is_any(pattern[i]) && !value_equal(tuple[i], pattern[i]))
            return false;
    return true;
}

static inline uint64_t tuple_hash(uint64_t hash, const truce_value *tuple, unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        hash = value_hash(hash, tuple[i]);
    return hash;
}
