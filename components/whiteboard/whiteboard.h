/* A server that keeps a grid of squares, each free or owned by an actor, under any of the lockings.
 */
#pragma once

#include "runtime/truce.h"

extern const truce_component_type whiteboard_type;
