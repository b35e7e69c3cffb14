#include "controller/system/system.h"

#include "controller/system/wiring.h"
#include "nets/lang/path.h"
#include "nets/lang/spelling.h"

static const char *const kinds[] = {"system", "component", "adaptor", "connection", NULL};

static bool is_kind(const Section *section, const char *kind)
{
    return g_str_equal(section->kind, kind);
}

static bool check_heading(const Section *section, GError **error)
{
    if (!g_strv_contains(kinds, section->kind)) {
        Spelling spelling = {.word = section->kind};
        spelling_offer_all(&spelling, kinds);
        return spelling_error(error, section->where, &spelling,
                              "a heading is [system], [component NAME], [adaptor NAME] or "
                              "[connection NAME]",
                              "unknown section '%s'", section->kind);
    }
    if (is_kind(section, "system"))
        return !*section->name ||
               location_error(error, section->name_where, "[system] takes no name");
    if (!*section->name)
        return location_error(error, section->where, "the section needs a name: [%s NAME]",
                              section->kind);
    return section_check_name(section->name, section->name_where, error);
}

/* Components have one set of names, and joints of both kinds another. */
static bool check_headings(const GPtrArray *sections, GError **error)
{
    g_autoptr(GHashTable) components = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < sections->len; i++) {
        Section *section = sections->pdata[i];
        GHashTable *names = is_kind(section, "component") ? components : others;
        const Section *earlier = g_hash_table_lookup(names, section->name);
        if (!check_heading(section, error))
            return false;
        if (earlier)
            return location_error(error, section->where,
                                  "the section is repeated; [%s%s%s] is on line %u", earlier->kind,
                                  *earlier->name ? " " : "", earlier->name,
                                  location_line(earlier->where));
        g_hash_table_insert(names, section->name, section);
    }
    return true;
}

static bool read_options(System *system, const Section *section, GError **error)
{
    static const char *const keys[] = {"seed", NULL};

    for (unsigned i = 0; i < section->entries->len; i++) {
        const Entry *entry = section->entries->pdata[i];
        if (!g_str_equal(entry->key, "seed"))
            return entry_refuse(entry, keys, error);
        if (!entry_number(entry, 0, UINT64_MAX, &system->seed, error))
            return false;
        system->seeded = true;
    }
    return true;
}

/* Joints come last, so that they may name components further down. */
static bool read_sections(System *system, const GPtrArray *sections, const SystemCatalog *catalog,
                          GError **error)
{
    g_auto(Roster) roster = roster_new(system, catalog);
    g_autoptr(GPtrArray) joints = g_ptr_array_new();

    for (unsigned i = 0; i < sections->len; i++) {
        Section *section = sections->pdata[i];
        bool good = true;
        if (is_kind(section, "system"))
            good = read_options(system, section, error);
        else if (is_kind(section, "component"))
            good = roster_add(&roster, section, error);
        else
            g_ptr_array_add(joints, section);
        if (!good)
            return false;
    }
    if (!system->components->len)
        return location_error(error, (Location){system->source, 0},
                              "the system is empty; it needs [component NAME] sections");
    return wiring_read(&roster, joints, error);
}

System *system_parse(Source *source, const SystemCatalog *catalog, GError **error)
{
    g_autoptr(GPtrArray) sections = section_read_all(source, error);

    if (!sections || !check_headings(sections, error))
        return NULL;

    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autoptr(System) system = g_new(System, 1);
    *system = (System){
        .source = source_ref(source),
        .folder = path_identity(folder),
        .nets = g_ptr_array_new_with_free_func((GDestroyNotify)net_free),
        .texts = g_string_chunk_new(256),
    };
    return read_sections(system, sections, catalog, error) ? g_steal_pointer(&system) : NULL;
}

System *system_load(const char *path, const SystemCatalog *catalog, GError **error)
{
    g_autoptr(Source) source = source_read(path, error);

    return source ? system_parse(source, catalog, error) : NULL;
}

void system_free(System *system)
{
    g_clear_pointer(&system->joints, g_ptr_array_unref);
    g_ptr_array_unref(system->components);
    g_ptr_array_unref(system->nets);
    g_string_chunk_free(system->texts);
    g_free(system->folder);
    source_unref(system->source);
    g_free(system);
}
