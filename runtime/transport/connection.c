#include "runtime/transport/connection.h"

#include <netinet/tcp.h>
#include <poll.h>

#include "runtime/core/link.h"
#include "runtime/transport/dialer.h"
#include "runtime/transport/program.h"
#include "runtime/transport/proxy.h"
#include "runtime/transport/stream.h"

/* Microseconds between looks at a client that has closed its own direction. */
enum { VIGIL = 100 * 1000 };

typedef struct {
    Component *self;
    Proxy *proxy;
    Dialer *dialer; /* With `early`, until there is a stream. */
    GString *early;
    Stream *stream;
    int fd; /* The stream's. */

    Alarm vigil, burden;
    char *reason;
    bool leaving; /* Its links are closed, and it is heard no more. */
    bool failed;
} Connection;

/* NULL if it is to be sent no more. */
static GString *output(const Connection *connection)
{
    return connection->stream ? stream_output(connection->stream) : connection->early;
}

/* Ending */

static void hang_up(Connection *connection)
{
    connection->leaving = true;
    alarm_cancel(&connection->vigil);
    alarm_cancel(&connection->burden);
    g_clear_pointer(&connection->dialer, dialer_free);
    if (connection->stream)
        stream_close(connection->stream);
}

static void end(Connection *connection)
{
    hang_up(connection);
    component_end(connection->self, connection->failed ? OUTCOME_FAILED : OUTCOME_FINISHED);
}

static void write_reason(GString *out, const char *reason)
{
    json_auto_t *line = json_pack("{sbss}", "closed", true, "why", reason);
    g_autofree char *text = json_dumps(line, 0);

    g_string_append_printf(out, "%s\n", text);
}

static void send_away(Connection *connection)
{
    if (connection->leaving)
        return;
    connection->leaving = true;
    if (!connection->stream) {
        end(connection);
        return;
    }
    if (connection->reason)
        write_reason(output(connection), connection->reason);
    link_close_all(connection->self);
    stream_finish(connection->stream);
}

static void blame(Connection *connection, const Fault *fault)
{
    if (connection->leaving || connection->failed)
        return;
    connection->failed = true;
    component_report(connection->self, fault);
}

/* What the peer does */

static bool has_hung_up(const Connection *connection)
{
    struct pollfd poller = {.fd = connection->fd};

    return poll(&poller, 1, 0) > 0;
}

static void on_line(void *data, Span text)
{
    Connection *connection = data;

    if (connection->leaving)
        return;

    g_auto(Line) line;
    if (!line_parse(&line, text) || !proxy_obey(connection->proxy, &line)) {
        blame(connection, &line.fault);
        send_away(connection);
    }
}

static void on_too_long(void *data, Span start)
{
    g_auto(Line) line = {.text = start};

    line_refuse(&line, (Fault){.kind = FAULT_LINE_TOO_LONG, .number = FRAMER_MAX_LINE});
    blame(data, &line.fault);
    send_away(data);
}

/* A socket at the end of its file is always ready, so the loop cannot wait for the hang-up. */
static void keep_vigil(void *data)
{
    Connection *connection = data;

    if (has_hung_up(connection))
        end(connection);
    else
        alarm_set(&connection->vigil, VIGIL);
}

static void on_input_ended(void *data)
{
    Connection *connection = data;

    /* A line that a death has cut short is no fault. */
    if (!proxy_is_client(connection->proxy) || has_hung_up(connection)) {
        end(connection);
        return;
    }
    alarm_set(&connection->vigil, VIGIL);
    stream_end_line(connection->stream);
    if (!connection->leaving)
        component_emit(connection->self, (Event){.kind = EVENT_SPENT});
}

static void on_stalled(void *data, size_t backlog)
{
    Connection *connection = data;

    if (!has_hung_up(connection))
        blame(connection, &(Fault){.kind = FAULT_NOT_READING,
                                   .number = (int64_t)backlog,
                                   .microseconds = PROGRAM_STALL});
    end(connection);
}

/* Its joint serves others too, and must not wait for it to catch up. */
static void on_burden(void *data)
{
    Connection *connection = data;

    if (!connection->self->held || !connection->self->has_waiters)
        return;
    blame(connection, &(Fault){.kind = FAULT_NOT_READING, .number = STREAM_FULL});
    end(connection);
}

static void weigh(Connection *connection)
{
    if (proxy_is_client(connection->proxy) && connection->self->held)
        alarm_set(&connection->burden, 0);
}

static void on_full(void *data, bool full)
{
    Connection *connection = data;

    component_hold(connection->self, full);
    weigh(connection);
}

static void on_finished(void *data)
{
    end(data);
}

static void open_stream(Connection *connection, int fd)
{
    static const StreamHandlers handlers = {
        .line = on_line,
        .too_long = on_too_long,
        .ended = on_input_ended,
        .stalled = on_stalled,
        .full = on_full,
        .finished = on_finished,
    };
    StreamSpec spec = {
        .from_peer = fd,
        .to_peer = fd,
        .causes_input = proxy_is_client(connection->proxy),
        .stall = PROGRAM_STALL,
        .ration = PROGRAM_RATION,
        .handlers = &handlers,
        .data = connection,
    };

    /* A Unix socket has no such delay, and refuses. */
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    connection->fd = fd;
    connection->stream = stream_new(connection->self->runtime, &spec);
}

static void on_connected(void *data, int fd)
{
    Connection *connection = data;

    g_clear_pointer(&connection->dialer, dialer_free);
    open_stream(connection, fd);
    g_string_append(output(connection), connection->early->str);
    g_string_free(g_steal_pointer(&connection->early), true);
    stream_pace(connection->stream, connection->self->pace);
    stream_flush(connection->stream);
    component_emit(connection->self, (Event){.kind = EVENT_REACHED});
}

static void on_missed(void *data, const char *reason)
{
    component_emit(((Connection *)data)->self, (Event){.kind = EVENT_HINDERED, .text = reason});
}

/* What the runtime does */

static void on_attached(void *state, truce_link *link)
{
    Connection *connection = state;

    proxy_attach(connection->proxy, link);
    if (connection->leaving)
        truce_close(link);
}

static void on_message(void *state, truce_link *link, const truce_signature *signature,
                       const truce_value *args)
{
    Connection *connection = state;
    GString *out = output(connection);

    if (out)
        line_write_message(out, proxy_address(connection->proxy, link), signature, args);
}

static void on_closed(void *state, truce_link *link)
{
    Connection *connection = state;

    proxy_detach(connection->proxy, link);
    if (connection->leaving || component_has_ended(connection->self))
        return;
    if (proxy_is_client(connection->proxy) && !proxy_has_links(connection->proxy))
        send_away(connection);
    else
        line_write_closed(output(connection), proxy_address(connection->proxy, link));
}

static void on_stop(void *state)
{
    send_away(state);
}

static void on_paced(void *state, Pace pace)
{
    Connection *connection = state;

    if (connection->stream)
        stream_pace(connection->stream, pace);
    weigh(connection);
}

static void on_turn_ended(void *state)
{
    Connection *connection = state;

    if (connection->stream)
        stream_flush(connection->stream);
}

static void on_kill(void *state)
{
    hang_up(state);
    component_end(((Connection *)state)->self, OUTCOME_KILLED);
}

static void on_destroy(void *state)
{
    Connection *connection = state;

    hang_up(connection);
    g_clear_pointer(&connection->stream, stream_free);
    if (connection->early)
        g_string_free(connection->early, true);
    proxy_free(connection->proxy);
    g_free(connection->reason);
    g_free(connection);
}

static const Transport connection_transport = {
    .type.version = TRUCE_VERSION,
    .type.name = "connection",
    .type.summary = "The peer of a socket, speaking JSON lines.",
    .type.message = on_message,
    .type.closed = on_closed,
    .type.stop = on_stop,
    .type.destroy = on_destroy,
    .attached = on_attached,
    .paced = on_paced,
    .turn_ended = on_turn_ended,
    .kill = on_kill,
};

/* From outside */

static Connection *connection_new(Runtime *runtime, const ConnectionSpec *spec)
{
    Connection *connection = g_new(Connection, 1);
    Component *self =
        component_spawn_transport(runtime, &connection_transport, spec->identity, connection);

    *connection = (Connection){
        .self = self,
        .proxy = proxy_new(self, spec->ports, spec->n_ports),
        .vigil = {&runtime->home.clock, keep_vigil, connection},
        .burden = {&runtime->home.clock, on_burden, connection},
    };
    return connection;
}

Component *connection_accept(Runtime *runtime, const ConnectionSpec *spec, int fd)
{
    Connection *connection = connection_new(runtime, spec);

    connection->self->is_stranger = true;
    open_stream(connection, fd);
    component_emit(connection->self, (Event){.kind = EVENT_SPAWNED});
    return connection->self;
}

void connection_explain(Component *component, const char *reason)
{
    Connection *connection = component->state;

    if (!connection->reason)
        connection->reason = g_utf8_make_valid(reason, -1);
}

Component *connection_dial(Runtime *runtime, const ConnectionSpec *spec, const Address *address)
{
    Connection *connection = connection_new(runtime, spec);

    connection->early = g_string_new(NULL);
    connection->dialer =
        dialer_new(runtime, address, (DialerHandlers){on_connected, on_missed, connection});
    component_emit(connection->self, (Event){.kind = EVENT_SPAWNED});
    return connection->self;
}
