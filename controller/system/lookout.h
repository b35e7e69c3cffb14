/* The half of the watchdog that watches waits; the runtime watches handlers. It looks round now and
 * then, so a message costs it nothing. It warns once of each wait, and does nothing else. */
#pragma once

#include "controller/system/notice.h"

typedef struct Lookout Lookout;

/* For a graph that has started. */
Lookout *lookout_new(Graph *graph, NoticeReader notify, void *data);

/* After the graph. */
void lookout_free(Lookout *lookout);

/* A client that polls is always answered, and yet may be kept waiting. */
void lookout_note_refusal(Lookout *lookout, const Junction *junction, const Report *report);
