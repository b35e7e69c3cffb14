/* The paths by which one file names another. */
#pragma once

#include "nets/lang/load.h"

/* What starts the path of a net that is not on disk. The NetReader knows where it is. */
#define PATH_BUILTIN "builtin:"

/* Where `name` leads when `from` says it. A relative name in a built-in file is built in too. */
char *path_resolve(const Source *from, const char *name);

/* A string that is the same for all paths to one file. */
char *path_identity(const char *path);

/* Reads a file that is named at `where`. If it cannot, the error points there. */
Source *path_read(const char *path, Location where, NetReader read, GError **error);

/* The name of a file beside `path` that is spelt nearly like it, or NULL. */
char *path_near_miss(const char *path);
