#include "nets/lang/constants.h"

#include <string.h>

static int compare_names(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

static void free_value(void *value)
{
    value_unref(*(truce_value *)value);
    g_free(value);
}

void constants_init(Constants *constants)
{
    *constants = (Constants){g_tree_new_full(compare_names, NULL, g_free, free_value)};
    constants_add(constants, "true", truce_bool(true));
    constants_add(constants, "false", truce_bool(false));
}

void constants_clear(Constants *constants)
{
    g_tree_unref(constants->values);
}

void constants_add(Constants *constants, const char *name, truce_value value)
{
    value = value_ref(value);
    g_tree_insert(constants->values, g_strdup(name), g_memdup2(&value, sizeof value));
}

const truce_value *constants_find(const Constants *constants, const char *name)
{
    return g_tree_lookup(constants->values, name);
}
