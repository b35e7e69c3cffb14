/* What went wrong with a component or with the run, in words. Each function appends a headline to
 * `out`, then any detail on indented lines, with no last newline. */
#pragma once

#include "controller/system/run.h"

void mishap_fault(GString *out, const Instance *instance, const Fault *fault);

/* For a notice that is a fault. */
void mishap_notice(GString *out, const Graph *graph, const Notice *notice);
