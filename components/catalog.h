/* The component types that are built in, and their nets. */
#pragma once

#include "nets/model/source.h"
#include "runtime/truce.h"

/* Starts the path of a net that is part of the program, as in "builtin:whiteboard/none.l2net". */
#define CATALOG_PREFIX "builtin:"

/* Ends with NULL. */
extern const truce_component_type *const catalog_types[];

/* The type of that name, or NULL. */
const truce_component_type *catalog_find(const char *name);

/* A NetReader. It serves the built-in nets, and leaves any other path to source_read(). */
Source *catalog_read(const char *path, GError **error);
