#include "tests/runtime/probe.h"

#include "runtime/value/signature.h"

const truce_protocol *sample_protocol(void)
{
    static truce_value modes[2];
    static const truce_type mode = {TRUCE_NAME, "Mode", 0, 1, modes};
    static const truce_type coord = {TRUCE_INT, "Coord", 0, 31, NULL};
    static const truce_field number[] = {{"n", &type_int}};
    static const truce_field put[] = {{"x", &coord}, {"on", &type_bool}, {"text", &type_string}};
    static const truce_field lock[] = {{"mode", &mode}};
    static const truce_signature signatures[] = {
        {"Ping", TRUCE_REQUEST, PING, 1, number}, {"Pong", TRUCE_REPLY, PONG, 1, number},
        {"Put", TRUCE_ACTION, PUT, 3, put},       {"Done", TRUCE_RESULT, DONE, 0, NULL},
        {"Lock", TRUCE_REQUEST, LOCK, 1, lock},
    };
    static const truce_protocol protocol = {"sample", G_N_ELEMENTS(signatures), signatures};

    if (value_is_any(modes[0])) {
        modes[0] = truce_name("shared");
        modes[1] = truce_name("exclusive");
    }
    return &protocol;
}

const truce_signature *sample(unsigned message)
{
    return &sample_protocol()->signatures[message];
}

static void *on_create(truce_component *self, G_GNUC_UNUSED const truce_setting *settings)
{
    Probe *probe = g_new(Probe, 1);

    *probe = (Probe){.self = self, .log = g_string_new(NULL), .links = g_ptr_array_new()};
    return probe;
}

static void on_opened(void *state, truce_link *link)
{
    Probe *probe = state;

    g_string_append(probe->log, "opened ");
    g_ptr_array_add(probe->links, link);
}

static void on_message(void *state, truce_link *link, const truce_signature *signature,
                       const truce_value *args)
{
    Probe *probe = state;

    g_string_append(probe->log, signature->name);
    tuple_print(probe->log, args, signature->n_fields);
    g_string_append_c(probe->log, ' ');
    probe->n_messages++;
    if (probe->on_message)
        probe->on_message(probe, link, signature, args);
}

static void on_checkpoint(void *state, G_GNUC_UNUSED truce_link *link, double reward)
{
    Probe *probe = state;

    g_string_append_printf(probe->log, "checkpoint(%g) ", reward);
}

static void on_closed(void *state, truce_link *link)
{
    Probe *probe = state;
    unsigned position = 0;

    if (!g_ptr_array_find(probe->links, link, &position))
        g_error("a link closed that was not open");
    probe->links->pdata[position] = NULL;
    g_string_append(probe->log, "closed ");
}

static void on_timer(void *state, unsigned timer)
{
    Probe *probe = state;

    g_string_append_printf(probe->log, "timer(%u) ", timer);
    if (probe->on_timer)
        probe->on_timer(probe, timer);
}

static void on_stop(void *state)
{
    Probe *probe = state;

    g_string_append(probe->log, "stop ");
    truce_finish(probe->self);
}

static void on_snapshot(void *state, truce_snapshot *snapshot)
{
    const Probe *probe = state;

    snapshot->counters[snapshot->n_counters++] = (truce_counter){"messages", probe->n_messages};
}

static void on_destroy(void *state)
{
    Probe *probe = state;

    for (unsigned i = 0; i < probe->links->len; i++)
        if (probe_link(probe, i))
            g_error("a link was still open when its owner was destroyed");
    g_ptr_array_unref(probe->links);
    g_string_free(probe->log, true);
    g_free(probe);
}

Probe *probe_spawn(Runtime *runtime, const char *name)
{
    static const truce_component_type type = {
        .version = TRUCE_VERSION,
        .name = "probe",
        .create = on_create,
        .opened = on_opened,
        .message = on_message,
        .checkpoint = on_checkpoint,
        .closed = on_closed,
        .timer = on_timer,
        .stop = on_stop,
        .snapshot = on_snapshot,
        .destroy = on_destroy,
    };

    return component_state(runtime_spawn(runtime, &type, NULL, (Identity){.name = name}));
}

truce_link *probe_connect(Probe *client, Probe *server)
{
    return runtime_connect((Endpoint){client->self, 0}, (Endpoint){server->self, 0},
                           sample_protocol());
}

truce_link *probe_link(const Probe *probe, unsigned position)
{
    g_assert(position < probe->links->len);
    return probe->links->pdata[position];
}

void send_number(truce_link *link, unsigned message, int64_t n)
{
    truce_send(link, sample(message), (truce_value[]){truce_int(n)});
}

void probe_echo(G_GNUC_UNUSED Probe *probe, truce_link *link, const truce_signature *signature,
                const truce_value *args)
{
    if (signature == sample(PING))
        truce_send(link, sample(PONG), args);
}

static void record(void *data, const Event *event)
{
    static const char *const words[N_EVENT_KINDS] = {
        [EVENT_CLOSED] = "closed", [EVENT_CHECKPOINT] = "checkpoint", [EVENT_FAULT] = "fault",
        [EVENT_ENDED] = "ended",   [EVENT_COMPLAINT] = "complaint",   [EVENT_OVERDUE] = "overdue",
    };
    Bench *bench = data;

    g_string_append_printf(bench->log, "%s:%s", component_identity(event->component).name,
                           words[event->kind]);
    if (event->text)
        g_string_append_printf(bench->log, "(%s)", event->text);
    g_string_append_c(bench->log, ' ');
    if (event->fault) {
        const Fault *fault = event->fault;

        bench->n_faults++;
        bench->fault = *fault;
        bench->fault.text = g_string_chunk_insert(bench->texts, fault->text ? fault->text : "");
        bench->fault.line = g_string_chunk_insert(bench->texts, fault->line ? fault->line : "");
    }
}

Bench *bench_new(RuntimeOptions options)
{
    Bench *bench = g_new(Bench, 1);
    uint32_t unwanted =
        EVENT_BIT(EVENT_SPAWNED) | EVENT_BIT(EVENT_OPENED) | EVENT_BIT(EVENT_MESSAGE);

    *bench = (Bench){
        .runtime = runtime_new(&options),
        .texts = g_string_chunk_new(256),
        .log = g_string_new(NULL),
    };
    runtime_add_sink(bench->runtime, EVENTS_ALL & ~unwanted, record, bench);
    return bench;
}

void bench_free(Bench *bench)
{
    g_clear_pointer(&bench->runtime, runtime_free);
    g_string_chunk_free(bench->texts);
    g_string_free(bench->log, true);
    g_free(bench);
}

int bench_set_up_single(void **state)
{
    *state = bench_new((RuntimeOptions){.scheduler = SCHEDULER_SINGLE});
    return 0;
}

int bench_set_up_seeded(void **state)
{
    *state = bench_new((RuntimeOptions){.scheduler = SCHEDULER_SEEDED, .seed = 1, .max_delay = 50});
    return 0;
}

int bench_set_up_threads(void **state)
{
    *state = bench_new((RuntimeOptions){.scheduler = SCHEDULER_THREADS, .threads = BENCH_THREADS});
    return 0;
}

int bench_tear_down(void **state)
{
    bench_free(*state);
    return 0;
}
