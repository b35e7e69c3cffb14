/* Where components are kept. They are cut from blocks, at no cost for each, and the place of one
 * that has been released is used again. All of this is the home thread's. */
#pragma once

#include "runtime/core/component.h"

/* Room for one more. */
Component *census_add(Runtime *runtime);

/* For positions below `n_components`. One with no type is a vacant place. */
Component *census_at(const Runtime *runtime, unsigned position);

/* Between turns: destroys the released components that nothing refers to any more. */
void census_sweep(Runtime *runtime);
