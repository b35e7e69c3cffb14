/* A joint's reports in words. Each function appends to `out`, with no last newline. */
#pragma once

#include "controller/system/graph.h"

/* One line for a routine report. */
void story_routine(GString *out, const Junction *junction, const Report *report);

/* Why the client of a REPORT_WAITS or a REPORT_REFUSED cannot go on: "ball#2 has it". */
void story_obstacle(GString *out, const Junction *junction, const Report *report);

/* A headline for a fault, then the evidence on indented lines. */
void story_fault(GString *out, const Junction *junction, const Report *report);
