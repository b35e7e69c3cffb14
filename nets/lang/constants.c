#include "nets/lang/constants.h"

static void free_value(void *value)
{
    value_unref(*(truce_value *)value);
    g_free(value);
}

void constants_init(Constants *constants)
{
    *constants = (Constants){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value)};
    constants_add(constants, "true", truce_bool(true));
    constants_add(constants, "false", truce_bool(false));
}

void constants_clear(Constants *constants)
{
    g_hash_table_unref(constants->values);
}

void constants_add(Constants *constants, const char *name, truce_value value)
{
    value = value_ref(value);
    g_hash_table_insert(constants->values, g_strdup(name), g_memdup2(&value, sizeof value));
}

const truce_value *constants_find(const Constants *constants, const char *name)
{
    return g_hash_table_lookup(constants->values, name);
}
