#include "runtime/value/signature.h"

const truce_type type_int = {.kind = TRUCE_INT, .name = "int", .low = INT64_MIN, .high = INT64_MAX};
const truce_type type_bool = {.kind = TRUCE_BOOL, .name = "bool", .high = 1};
const truce_type type_string = {.kind = TRUCE_STRING, .name = "string"};
const truce_type type_json = {.kind = TRUCE_STRING, .name = "json", .is_json = true};

bool type_includes(const truce_type *outer, const truce_type *inner)
{
    if (!type_is_like(outer, inner))
        return false;
    if (inner->kind != TRUCE_NAME)
        return outer->low <= inner->low && inner->high <= outer->high;
    for (int64_t i = 0; outer != inner && i <= inner->high; i++)
        if (!type_admits(outer, inner->members[i]))
            return false;
    return true;
}

uint64_t type_size(const truce_type *type)
{
    uint64_t span = (uint64_t)type->high - (uint64_t)type->low;

    return type->kind == TRUCE_STRING || span == UINT64_MAX ? UINT64_MAX : span + 1;
}

truce_value type_value(const truce_type *type, uint64_t position)
{
    g_assert(type->kind != TRUCE_STRING);
    if (type->kind == TRUCE_NAME)
        return type->members[position];
    return (truce_value){.kind = type->kind, .integer = (int64_t)((uint64_t)type->low + position)};
}

int fields_find(const truce_field *fields, unsigned n_fields, const char *name)
{
    for (unsigned i = 0; i < n_fields; i++)
        if (g_str_equal(fields[i].name, name))
            return (int)i;
    return -1;
}

const truce_signature *truce_protocol_find(const truce_protocol *protocol, const char *name)
{
    for (unsigned i = 0; i < protocol->n_signatures; i++)
        if (g_str_equal(protocol->signatures[i].name, name))
            return &protocol->signatures[i];
    return NULL;
}
