#include "controller/system/plugin.h"

#include <errno.h>
#include <gmodule.h>
#include <string.h>
#include <unistd.h>

#include "controller/system/keys.h"
#include "nets/lang/path.h"
#include "nets/lang/spelling.h"
#include "runtime/core/settings.h"

static bool is_word(const char *name)
{
    return name && *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

/* What is wrong with a key that has a name, or NULL. */
static const char *key_flaw(const truce_component_type *type, unsigned position)
{
    static const char *const reserved[] = {
        KEYS_OF_ORIGIN, KEYS_OF_ANY_COMPONENT, "requires", "provides", NULL,
    };
    const truce_key *key = &type->keys[position];
    g_autofree char *name = g_ascii_strdown(key->name, -1);
    bool has_range = key->kind == TRUCE_KEY_INT || key->kind == TRUCE_KEY_DURATION;

    if (g_strv_contains(reserved, name))
        return "that Truce needs for itself";
    if (settings_find(type, name) != (int)position)
        return "twice";
    if ((unsigned)key->kind > TRUCE_KEY_TEXT)
        return "of no known kind";
    if (has_range && key->low > key->high)
        return "whose low is above its high";
    if (key->kind == TRUCE_KEY_CHOICE && !(key->choices && key->choices[0]))
        return "with no choices";
    if (key->preset && !setting_parse(key, key->preset, &(truce_setting){0}))
        return "whose preset is not one of its values";
    return NULL;
}

char *plugin_find_flaw(const truce_component_type *type)
{
    /* The rest of another version's table may be laid out otherwise. */
    if (type->version != TRUCE_VERSION)
        return g_strdup_printf("has version %u, but this Truce needs %d", type->version,
                               TRUCE_VERSION);
    if (!type->name || !*type->name)
        return g_strdup("has no name");
    if (type->n_keys > TRUCE_MAX_KEYS)
        return g_strdup_printf("has more keys than the limit of %d", TRUCE_MAX_KEYS);
    if (type->n_keys && !type->keys)
        return g_strdup("counts keys, but has none");

    for (unsigned i = 0; i < type->n_keys; i++) {
        if (!is_word(type->keys[i].name))
            return g_strdup_printf("needs a name of letters, digits, '_' and '-' for keys[%u]", i);
        const char *flaw = key_flaw(type, i);
        if (flaw)
            return g_strdup_printf("has a key '%s' %s", type->keys[i].name, flaw);
    }
    return NULL;
}

char *plugin_find_port_flaw(const truce_port *ports, unsigned n)
{
    if (n > TRUCE_MAX_PORTS)
        return g_strdup_printf("has more ports than the limit of %d", TRUCE_MAX_PORTS);
    for (unsigned i = 0; i < n; i++) {
        if ((n > 1 || ports[i].name) && !is_word(ports[i].name))
            return g_strdup_printf("needs a name of letters, digits, '_' and '-' for ports[%u]", i);
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (g_str_equal(ports[earlier].name, ports[i].name))
                return g_strdup_printf("has a port '%s' twice", ports[i].name);
    }
    return NULL;
}

/* GModule would try other names for a file that is not there, and report the last of them. */
static bool check_file(const char *path, Location where, GError **error)
{
    if (access(path, R_OK) == 0)
        return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
               location_error(error, where, "plugin %s is not a file", path);

    const char *reason = g_strerror(errno);
    g_autofree char *near = path_near_miss(path);
    return spelling_error(error, where, &(Spelling){.best = near}, NULL,
                          "cannot read plugin %s: %s", path, reason);
}

const truce_component_type *plugin_load(const Entry *entry, const char *folder, GError **error)
{
    g_autofree char *path = g_path_is_absolute(entry->text)
                                ? g_strdup(entry->text)
                                : g_build_filename(folder, entry->text, NULL);
    Location where = entry->value.where;

    if (!check_file(path, where, error))
        return NULL;

    GModule *module = g_module_open(path, G_MODULE_BIND_LOCAL);
    if (!module) {
        location_error(error, where, "cannot load the plugin: %s", g_module_error());
        return NULL;
    }

    void *type = NULL;
    g_module_symbol(module, "truce_plugin", &type);
    g_autofree char *flaw = type ? plugin_find_flaw(type) : NULL;
    if (!type)
        location_error(error, where, "%s is not a plugin: it does not export 'truce_plugin'", path);
    else if (flaw)
        location_error(error, where, "the table in plugin %s %s", path, flaw);
    else
        g_module_make_resident(module);
    g_module_close(module);
    return flaw ? NULL : type;
}
