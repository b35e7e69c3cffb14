/* The peer: a lock shim as an engineer would write it by hand, for nested polling actors on a flat
 * waiting whiteboard and nothing else. It trusts both sides, and cleans up after nobody. */
#pragma once

#include "runtime/truce.h"

enum { SHIM_PORT_ACTORS, SHIM_PORT_BOARD };

/* Its one setting is the board's side. Connect a link to the board before each actor's. */
extern const truce_component_type shim_type;
