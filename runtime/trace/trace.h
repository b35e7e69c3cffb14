/* Hands events to the sinks that want them. */
#pragma once

#include <glib.h>

#include "runtime/trace/event.h"

/* All zeros is a trace with no sinks. */
typedef struct {
    uint32_t wanted; /* By any sink. */
    GArray *sinks;
} Trace;

void trace_add_sink(Trace *trace, uint32_t kinds, EventSink sink, void *data);
void trace_emit(const Trace *trace, const Event *event);
void trace_clear(Trace *trace);

/* Ask before making an event on a hot path. */
static inline bool trace_wants(const Trace *trace, EventKind kind)
{
    return G_UNLIKELY(trace->wanted & EVENT_BIT(kind));
}
