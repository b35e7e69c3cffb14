#include "runtime/trace/trace.h"

typedef struct {
    uint32_t kinds;
    EventSink sink;
    void *data;
} Subscription;

void trace_add_sink(Trace *trace, uint32_t kinds, EventSink sink, void *data)
{
    Subscription subscription = {kinds, sink, data};

    if (!trace->sinks)
        trace->sinks = g_array_new(false, false, sizeof subscription);
    g_array_append_val(trace->sinks, subscription);
    trace->wanted |= kinds;
}

void trace_emit(const Trace *trace, const Event *event)
{
    if (!trace_wants(trace, event->kind))
        return;
    for (unsigned i = 0; i < trace->sinks->len; i++) {
        Subscription subscription = g_array_index(trace->sinks, Subscription, i);

        if (subscription.kinds & EVENT_BIT(event->kind))
            subscription.sink(subscription.data, event);
    }
}

void trace_clear(Trace *trace)
{
    if (trace->sinks)
        g_array_unref(trace->sinks);
    *trace = (Trace){0};
}
