/* Hands events to the sinks that want them. */
#pragma once

#include <glib.h>
#include <stdatomic.h>

#include "runtime/trace/event.h"

/* All zeros is a trace with no sinks. */
typedef struct {
    /* By any sink. Relaxed: a helper only decides by it whether to trouble the home thread. */
    _Atomic uint32_t wanted;
    GArray *sinks;
} Trace;

void trace_add_sink(Trace *trace, uint32_t kinds, EventSink sink, void *data);
void trace_emit(const Trace *trace, const Event *event);
void trace_clear(Trace *trace);

/* Ask before making an event on a hot path. */
static inline bool trace_wants(const Trace *trace, EventKind kind)
{
    return G_UNLIKELY(atomic_load_explicit(&trace->wanted, memory_order_relaxed) & EVENT_BIT(kind));
}
