/* Types and message signatures. Whoever declares them owns them; the runtime only reads them. */
#pragma once

#include "runtime/value/value.h"

extern const truce_type type_int, type_bool, type_string, type_json;

/* The position of a name among an enumeration's members, or -1. */
static inline int type_position(const truce_type *type, truce_value name)
{
    for (int i = 0; name.kind == TRUCE_NAME && i <= type->high; i++)
        if (type->members[i].integer == name.integer)
            return i;
    return -1;
}

static inline bool type_admits(const truce_type *type, truce_value value)
{
    if (G_UNLIKELY(value.kind != type->kind))
        return false;
    if (G_LIKELY(value.kind == TRUCE_INT))
        return type->low <= value.integer && value.integer <= type->high;
    return value.kind != TRUCE_NAME || type_position(type, value) >= 0;
}

/* Whether a value of one can stand for a value of the other, if it is in range. */
static inline bool type_is_like(const truce_type *a, const truce_type *b)
{
    return a->kind == b->kind && a->is_json == b->is_json;
}

/* Whether every value of `inner` is one of `outer`. */
bool type_includes(const truce_type *outer, const truce_type *inner);

/* How many values there are, or UINT64_MAX for `int` and `string`. */
uint64_t type_size(const truce_type *type);

/* The value at a position below type_size(), counting from the least. Not for strings. */
truce_value type_value(const truce_type *type, uint64_t position);

/* The position of the field of that name, or -1. */
int fields_find(const truce_field *fields, unsigned n_fields, const char *name);

static inline bool signature_from_client(const truce_signature *signature)
{
    return signature->role == TRUCE_REQUEST || signature->role == TRUCE_ACTION;
}
