/* A component's timers, on its worker's clock. One that is due becomes a letter, so it waits its
 * turn, and waits while the component is paused, as any other does. */
#pragma once

#include "runtime/core/component.h"

/* One that comes to a strained component is put off until timer_resume(). */
void timer_deliver(Component *component, const Letter *letter);
void timer_resume(Component *component);

/* Take them off the clock of the worker that it leaves, and put them on that of the next. */
void timer_pack(Component *component);
void timer_unpack(Component *component);

void timer_free_all(Component *component);
