/* A component's timers. One that is due becomes a letter, so it waits its turn, and waits while the
 * component is paused, as any other does. */
#pragma once

#include "runtime/core/component.h"

void timer_deliver(Component *component, const Letter *letter);
void timer_free_all(Component *component);
