/* What the runtime's tests are built from: a protocol, a component that writes down what it is
 * given, and a sink that does the same for the runtime. */
#pragma once

#include "runtime/runtime.h"

/* request Ping(n: int), reply Pong(n: int), action Put(x: 0..31, on: bool, text: string),
 * result Done, request Lock(mode: shared | exclusive) */
enum { PING, PONG, PUT, DONE, LOCK };
const truce_protocol *sample_protocol(void);
const truce_signature *sample(unsigned message);

typedef struct Probe Probe;
struct Probe {
    truce_component *self;
    GString *log;     /* As in "opened Ping(1) checkpoint(2) timer(0) closed stop ". */
    GPtrArray *links; /* In the order of their opening; NULL once closed. */
    unsigned n_messages;

    /* A test may set these. */
    void (*on_message)(Probe *probe, truce_link *link, const truce_signature *signature,
                       const truce_value *args);
    void (*on_timer)(Probe *probe, unsigned timer);
    void *data;
};

/* It belongs to the runtime, and finishes when it is stopped. */
Probe *probe_spawn(Runtime *runtime, const char *name);

/* Links two probes' first ports with the sample protocol, and returns the client's end. */
truce_link *probe_connect(Probe *client, Probe *server);

truce_link *probe_link(const Probe *probe, unsigned position);
void send_number(truce_link *link, unsigned message, int64_t n);

/* For `on_message`: answers Ping with Pong. */
void probe_echo(Probe *probe, truce_link *link, const truce_signature *signature,
                const truce_value *args);

typedef struct {
    Runtime *runtime;
    unsigned n_faults;
    Fault fault; /* The latest, with texts of its own. */
    GStringChunk *texts;
    GString *log; /* As in "a:fault a:ended b:closed ", with checkpoints and complaints too. */
} Bench;

Bench *bench_new(RuntimeOptions options);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

enum { BENCH_THREADS = 3 };

/* cmocka fixtures, whose state is a Bench. */
int bench_set_up_single(void **state);
int bench_set_up_seeded(void **state);
int bench_set_up_threads(void **state);
int bench_tear_down(void **state);

#define on_single(test) cmocka_unit_test_setup_teardown(test, bench_set_up_single, bench_tear_down)
#define on_seeded(test) cmocka_unit_test_setup_teardown(test, bench_set_up_seeded, bench_tear_down)
#define on_threads(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, bench_set_up_threads, bench_tear_down)
#define in_real_time(test) on_single(test), on_threads(test)
#define on_all(test) in_real_time(test), on_seeded(test)
