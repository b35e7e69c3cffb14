/* Component types that are not Truce's own, and so may be malformed. */
#pragma once

#include "controller/system/section.h"
#include "runtime/truce.h"

/* The sound table of the library that `plugin = …` names. It stays loaded for good, since what it
 * has handed to the C library or to a host may point into it. */
const truce_component_type *plugin_load(const Entry *entry, const char *folder, GError **error);

/* What is wrong with a table, as in "has no name", or NULL. The caller owns it. */
char *plugin_find_flaw(const truce_component_type *type);

/* The same for what its ports() gave. */
char *plugin_find_port_flaw(const truce_port *ports, unsigned n);
