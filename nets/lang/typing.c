#include "nets/lang/typing.h"

#include <inttypes.h>

#include "nets/lang/spelling.h"

const char *typing_kind_text(truce_kind kind)
{
    static const char *const texts[] = {
        [TRUCE_INT] = "an integer",
        [TRUCE_BOOL] = "a truth value",
        [TRUCE_NAME] = "a member of an enumeration",
        [TRUCE_STRING] = "a string",
    };

    return texts[kind];
}

bool typing_compatible(const truce_type *a, const truce_type *b)
{
    if (a->kind != TRUCE_NAME || b->kind != TRUCE_NAME || a == b)
        return a->kind == b->kind;

    g_autoptr(GHashTable) members = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (int64_t i = 0; i <= a->high; i++)
        g_hash_table_add(members, (void *)&a->members[i].integer);
    for (int64_t i = 0; i <= b->high; i++)
        if (g_hash_table_contains(members, &b->members[i].integer))
            return true;
    return false;
}

static const char *conversion(truce_kind from, truce_kind to)
{
    if (to == TRUCE_STRING)
        return "; \"\" ++ VALUE makes text of it";
    if (from != TRUCE_STRING || to == TRUCE_BOOL)
        return "";
    return to == TRUCE_INT ? "; int(TEXT) makes a number of it" : "; a member has no quotes";
}

bool typing_check_kind(truce_kind kind, truce_kind wanted, const char *subject, Location where,
                       GError **error)
{
    return kind == wanted || location_error(error, where, "%s needs %s, but this is %s%s", subject,
                                            typing_kind_text(wanted), typing_kind_text(kind),
                                            conversion(kind, wanted));
}

bool typing_check_type(const truce_type *type, const truce_type *wanted, const char *subject,
                       Location where, GError **error)
{
    if (!typing_check_kind(type->kind, wanted->kind, subject, where, error))
        return false;
    return typing_compatible(type, wanted) ||
           location_error(error, where,
                          "%s is of type %s, which has no member in common with this one's, %s",
                          subject, wanted->name, type->name);
}

bool typing_check_value(truce_value value, const truce_type *wanted, const char *subject,
                        Location where, GError **error)
{
    if (!typing_check_kind(value.kind, wanted->kind, subject, where, error))
        return false;
    if (type_admits(wanted, value))
        return true;
    if (value.kind == TRUCE_INT)
        return location_error(error, where,
                              "%" PRId64 " is outside the type of %s, %s = %" PRId64 "..%" PRId64,
                              value.integer, subject, wanted->name, wanted->low, wanted->high);

    Spelling spelling = {.word = truce_value_text(value, NULL)};
    for (int64_t i = 0; i <= wanted->high; i++)
        spelling_offer(&spelling, truce_value_text(wanted->members[i], NULL));
    return spelling_error(error, where, &spelling, NULL, "'%s' is outside the type of %s, %s",
                          spelling.word, subject, wanted->name);
}
