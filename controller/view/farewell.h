/* Tells a client on a socket why it is being sent away, since it cannot see the log. */
#pragma once

#include "controller/system/run.h"

/* Becomes a sink of the run. */
void farewell_attach(Run *run);
