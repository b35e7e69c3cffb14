#include "controller/system/roster.h"

#include <inttypes.h>
#include <string.h>

#include "controller/system/executable.h"
#include "nets/lang/path.h"
#include "nets/lang/spelling.h"
#include "runtime/core/settings.h"

/* The keys that say what a component is. It has exactly one of them. */
static const char *const origins[] = {"type", "command", "plugin", "listen", "connect", NULL};

static void component_free(void *data)
{
    SystemComponent *component = data;

    g_free(component->settings);
    g_free(component->program);
    g_strfreev(component->argv);
    g_ptr_array_unref(component->ports);
    g_free(component);
}

Roster roster_new(System *system, const SystemCatalog *catalog)
{
    system->components = g_ptr_array_new_with_free_func(component_free);
    return (Roster){
        .system = system,
        .catalog = catalog,
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .sections = g_ptr_array_new(),
        .nets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

void roster_clear(Roster *roster)
{
    g_hash_table_unref(roster->by_name);
    g_ptr_array_unref(roster->sections);
    g_hash_table_unref(roster->nets);
}

static const char *keep(Roster *roster, const char *text)
{
    return text ? g_string_chunk_insert(roster->system->texts, text) : NULL;
}

/* Ports */

SystemPort *roster_add_port(Roster *roster, SystemComponent *component, const char *name,
                            bool provides, Location where)
{
    SystemPort *port = g_new(SystemPort, 1);

    *port = (SystemPort){component, component->ports->len, keep(roster, name), where, provides};
    g_ptr_array_add(component->ports, port);
    return port;
}

SystemPort *roster_find_port(const SystemComponent *component, const char *name)
{
    for (unsigned i = 0; i < component->ports->len; i++) {
        SystemPort *port = component->ports->pdata[i];
        if (!g_strcmp0(port->name, name))
            return port;
    }
    return NULL;
}

static const Net *load_net(Roster *roster, const char *name, Location where, GError **error)
{
    g_autofree char *path = path_resolve(roster->system->source, name);
    g_autofree char *identity = path_identity(path);
    Net *net = g_hash_table_lookup(roster->nets, identity);

    if (net)
        return net;

    g_autoptr(Source) source = path_read(path, where, roster->catalog->read, error);
    if (!source || !(net = net_parse(source, roster->catalog->read, error)))
        return NULL;
    g_ptr_array_add(roster->system->nets, net);
    g_hash_table_insert(roster->nets, g_steal_pointer(&identity), net);
    return net;
}

static bool names_a_net(const Entry *entry)
{
    return g_str_equal(entry->key, "requires") || entry_suffix(entry, "requires") ||
           g_str_equal(entry->key, "provides") || entry_suffix(entry, "provides");
}

static bool read_port(Roster *roster, SystemComponent *component, const Entry *entry,
                      GError **error)
{
    bool provides = g_str_has_prefix(entry->key, "provides");
    const char *name = entry_suffix(entry, provides ? "provides" : "requires");

    if (name && !section_check_name(name, entry->where, error))
        return false;
    if (component->ports->len && (!name || roster_find_port(component, NULL)))
        return location_error(error, entry->where,
                              "a component with several ports names each of them: write "
                              "requires.PORT and provides.PORT");
    if (roster_find_port(component, name))
        return location_error(error, entry->where, "there is already a port '%s'", name);
    if (component->ports->len == TRUCE_MAX_PORTS)
        return location_error(error, entry->where, "there are more ports than the limit of %d",
                              TRUCE_MAX_PORTS);
    if (!*entry->text)
        return location_error(error, entry->value.where, "the name of the file is empty");

    SystemPort *port = roster_add_port(roster, component, name, provides, entry->where);
    return (port->net = load_net(roster, entry->text, entry->value.where, error));
}

/* Programs */

static bool read_program(Roster *roster, SystemComponent *component, const Section *section,
                         GError **error)
{
    static const char *const keys[] = {
        "command", "count", "requires", "provides", "requires.PORT", "provides.PORT", NULL,
    };

    for (unsigned i = 0; i < section->entries->len; i++) {
        const Entry *entry = section->entries->pdata[i];
        bool good = true;
        if (names_a_net(entry))
            good = read_port(roster, component, entry, error);
        else if (g_str_equal(entry->key, "command"))
            good = executable_find(entry, roster->system->folder, &component->argv,
                                   &component->program, error);
        else if (!g_str_equal(entry->key, "count"))
            good = entry_refuse(entry, keys, error);
        if (!good)
            return false;
    }
    return true;
}

/* Built-in components */

static bool refuse_among(const Entry *entry, const char *const *choices, GError **error)
{
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    g_autofree char *advice = g_strconcat("choose from ", list, NULL);
    Spelling spelling = {.word = entry->text};

    spelling_offer_all(&spelling, choices);
    return spelling_error(error, entry->value.where, &spelling, advice, "unknown %s '%s'",
                          entry->key, entry->text);
}

static const truce_component_type *find_type(const Roster *roster, const Entry *entry,
                                             GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (const truce_component_type *const *type = roster->catalog->types; *type; type++) {
        if (!g_ascii_strcasecmp((*type)->name, entry->text))
            return *type;
        g_ptr_array_add(names, (void *)(*type)->name);
    }
    g_ptr_array_add(names, NULL);
    refuse_among(entry, (const char *const *)names->pdata, error);
    return NULL;
}

static bool refuse_setting(const truce_key *key, const Entry *entry, GError **error)
{
    Location where = entry->value.where;

    if (key->kind == TRUCE_KEY_CHOICE)
        return refuse_among(entry, key->choices, error);
    if (key->kind == TRUCE_KEY_BOOL)
        return location_error(error, where, "'%s' is true or false, not '%s'", key->name,
                              entry->text);
    if (key->kind == TRUCE_KEY_INT)
        return location_error(error, where,
                              "'%s' is a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                              key->name, key->low, key->high, entry->text);
    return location_error(
        error, where, "'%s' is a time from %gs to %gs with a unit (us, ms, s, m or h), not '%s'",
        key->name, (double)key->low / G_USEC_PER_SEC, (double)key->high / G_USEC_PER_SEC,
        entry->text);
}

static bool read_setting(Roster *roster, SystemComponent *component, const Entry *entry,
                         GError **error)
{
    const truce_component_type *type = component->type;
    int position = settings_find(type, entry->key);

    if (position >= 0)
        return setting_parse(&type->keys[position], keep(roster, entry->text),
                             &component->settings[position]) ||
               refuse_setting(&type->keys[position], entry, error);
    if (names_a_net(entry))
        return location_error(error, entry->where, "a built-in %s brings its own net; remove '%s'",
                              type->name, entry->key);

    const char *keys[TRUCE_MAX_KEYS + 3] = {"type", "count"};
    for (unsigned i = 0; i < type->n_keys; i++)
        keys[2 + i] = type->keys[i].name;
    return g_strv_contains(keys, entry->key) || entry_refuse(entry, keys, error);
}

static bool add_own_ports(Roster *roster, SystemComponent *component, Location where,
                          GError **error)
{
    truce_port ports[TRUCE_MAX_PORTS] = {0};
    unsigned n = component->type->ports ? component->type->ports(component->settings, ports) : 0;

    for (const truce_port *own = ports; own < ports + n; own++) {
        SystemPort *port = roster_add_port(roster, component, own->name, own->provides, where);
        if (own->net && !(port->net = load_net(roster, own->net, where, error)))
            return false;
    }
    return true;
}

static bool read_built_in(Roster *roster, SystemComponent *component, const Section *section,
                          GError **error)
{
    const Entry *origin = section_find(section, "type");
    const truce_component_type *type = component->type = find_type(roster, origin, error);

    if (!type)
        return false;
    component->settings = g_new0(truce_setting, TRUCE_MAX_KEYS);
    settings_preset(type, component->settings);
    for (unsigned i = 0; i < section->entries->len; i++)
        if (!read_setting(roster, component, section->entries->pdata[i], error))
            return false;
    for (unsigned i = 0; i < type->n_keys; i++)
        if (!component->settings[i].text)
            return location_error(error, section->where, "a %s needs the key '%s'", type->name,
                                  type->keys[i].name);
    return add_own_ports(roster, component, origin->value.where, error);
}

/* Any component */

static bool refuse_no_origin(const Section *section, GError **error)
{
    for (unsigned i = 0; i < section->entries->len; i++) {
        const Entry *entry = section->entries->pdata[i];
        Spelling spelling = {.word = entry->key};
        spelling_offer_all(&spelling, origins);
        if (spelling.best && !g_str_equal(entry->key, "count"))
            return entry_refuse(entry, origins, error);
    }
    return location_error(error, section->where,
                          "component '%s' needs a 'command' to run or a built-in 'type'",
                          section->name);
}

static bool read_by_origin(Roster *roster, SystemComponent *component, const Section *section,
                           GError **error)
{
    const Entry *origin = NULL;

    for (unsigned i = 0; i < section->entries->len; i++) {
        const Entry *entry = section->entries->pdata[i];
        if (!g_strv_contains(origins, entry->key))
            continue;
        if (origin)
            return location_error(error, entry->where,
                                  "'%s' and '%s' exclude each other; keep one of them", origin->key,
                                  entry->key);
        origin = entry;
    }
    if (!origin)
        return refuse_no_origin(section, error);
    if (g_str_equal(origin->key, "type"))
        return read_built_in(roster, component, section, error);
    if (g_str_equal(origin->key, "command"))
        return read_program(roster, component, section, error);
    return location_error(error, origin->where, "'%s' is not supported yet", origin->key);
}

bool roster_add(Roster *roster, const Section *section, GError **error)
{
    SystemComponent *component = g_new(SystemComponent, 1);
    const Entry *count = section_find(section, "count");
    uint64_t copies = 1;

    *component = (SystemComponent){
        .name = keep(roster, section->name),
        .where = section->name_where,
        .index = roster->system->components->len,
        .ports = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_add(roster->system->components, component);
    g_ptr_array_add(roster->sections, (void *)section);
    g_hash_table_insert(roster->by_name, (void *)component->name, component);
    if (!read_by_origin(roster, component, section, error))
        return false;

    uint64_t most = component->type ? ROSTER_MAX_BUILT_IN : ROSTER_MAX_PROGRAMS;
    if (count && !entry_number(count, 1, most, &copies, error))
        return false;
    component->count = (unsigned)copies;
    return true;
}
