#include "components/catalog.h"

#include <gio/gio.h>
#include <string.h>

#include "components/actors/actor.h"
#include "components/builtin_nets.h"
#include "components/whiteboard/whiteboard.h"

const truce_component_type *const catalog_types[] = {
    &whiteboard_type, &ball_type, &line_type, &flood_type, NULL,
};

const truce_component_type *catalog_find(const char *name)
{
    for (const truce_component_type *const *type = catalog_types; *type; type++)
        if (g_str_equal((*type)->name, name))
            return *type;
    return NULL;
}

Source *catalog_read(const char *path, GError **error)
{
    if (!g_str_has_prefix(path, CATALOG_PREFIX))
        return source_read(path, error);

    g_autofree char *name = g_canonicalize_filename(path + strlen(CATALOG_PREFIX), "/truce/nets");
    g_autoptr(GBytes) bytes = g_resource_lookup_data(builtin_nets_get_resource(), name,
                                                     G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

    if (!bytes) {
        g_set_error(error, SOURCE_ERROR, SOURCE_ERROR_UNREADABLE, "%s: no such net is built in",
                    path);
        return NULL;
    }
    return source_new(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}
