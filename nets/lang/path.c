#include "nets/lang/path.h"

#include <stdlib.h>
#include <string.h>

#include "nets/lang/spelling.h"

static bool is_builtin(const char *path)
{
    return g_str_has_prefix(path, PATH_BUILTIN);
}

static char *tidy_builtin(const char *path)
{
    g_autofree char *rooted = g_canonicalize_filename(path + strlen(PATH_BUILTIN), "/");

    return g_strconcat(PATH_BUILTIN, g_path_skip_root(rooted), NULL);
}

char *path_resolve(const Source *from, const char *name)
{
    if (is_builtin(name))
        return tidy_builtin(name);
    if (g_path_is_absolute(name))
        return g_strdup(name);

    const char *slash = strrchr(from->path, '/');
    size_t prefix = is_builtin(from->path) ? strlen(PATH_BUILTIN) : 0;
    int folder = slash ? (int)(slash + 1 - from->path) : (int)prefix;
    g_autofree char *path = g_strdup_printf("%.*s%s", folder, from->path, name);
    return prefix ? tidy_builtin(path) : g_steal_pointer(&path);
}

char *path_identity(const char *path)
{
    if (is_builtin(path))
        return tidy_builtin(path);

    g_autofree char *real = realpath(path, NULL);
    return real ? g_steal_pointer(&real) : g_canonicalize_filename(path, NULL);
}

char *path_near_miss(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *with_ending = g_strconcat(base, ".l2net", NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    Spelling spelling = {.word = base};

    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        if (g_str_equal(name, base))
            return NULL;
        if (g_str_equal(name, with_ending))
            return g_steal_pointer(&with_ending);
        spelling_offer(&spelling, g_string_chunk_insert(names, name));
    }
    return g_strdup(spelling.best);
}

Source *path_read(const char *path, Location where, NetReader read, GError **error)
{
    g_autoptr(GError) failure = NULL;
    Source *source = read(path, &failure);

    if (source)
        return source;
    if (g_error_matches(failure, SOURCE_ERROR, SOURCE_ERROR_MISTAKE)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    g_autofree char *near = is_builtin(path) ? NULL : path_near_miss(path);
    spelling_error(error, where, &(Spelling){.best = near}, NULL, "%s", failure->message);
    return NULL;
}
