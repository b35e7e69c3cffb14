/* How a run went. Each function appends to `out`. */
#pragma once

#include "controller/system/graph.h"

/* A table with a line for each client, or for each section that has very many copies. */
void summary_clients(GString *out, const Graph *graph);

/* "board: writes 120, tramples 0", with no newline. */
void summary_counters(GString *out, const Instance *instance, const truce_snapshot *snapshot);
