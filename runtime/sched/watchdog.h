/* The thread that raises EVENT_OVERDUE. It looks at each worker's pulse a few times in the time
 * allowed, so the workers need read no clock. */
#pragma once

#include "runtime/core/worker.h"

typedef struct Watchdog Watchdog;

/* Neither may be called from a callback. */
Watchdog *watchdog_start(Runtime *runtime);
void watchdog_stop(Watchdog *watchdog);
