/* The joints of a system that is being loaded, from their `[adaptor NAME]` and `[connection NAME]`
 * sections. */
#pragma once

#include "controller/system/roster.h"

/* Gives the system its joints, and checks that they leave no component out. The roster must be
 * complete. `sections` are those of the joints. */
bool wiring_read(Roster *roster, const GPtrArray *sections, GError **error);
