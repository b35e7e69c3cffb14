#include "tests/test.h"

#include "tests/runtime/probe.h"

enum { BOUND = 8, BURST = 5, N_BURSTS = 100, N_SEEDS = 20 };

/* Seed 0 stands for the scheduler in real time. */
static Bench *narrow_bench(uint64_t seed)
{
    return bench_new((RuntimeOptions){seed ? SCHEDULER_SEEDED : SCHEDULER_SINGLE, seed,
                                      (int64_t)(seed % 3) * 20, BOUND});
}

typedef struct {
    truce_link *link;
    unsigned message;
    int64_t n_sent, n_received;
} Flow;

static void send_burst(Flow *flow)
{
    for (int i = 0; i < BURST; i++)
        send_number(flow->link, flow->message, flow->n_sent++);
}

static void flood(Probe *probe, unsigned timer)
{
    Flow *flow = probe->data;

    send_burst(flow);
    if (flow->n_sent < BURST * N_BURSTS)
        truce_set_timer(probe->self, timer, 0);
}

static void count_in_order(Probe *probe, G_GNUC_UNUSED truce_link *link,
                           G_GNUC_UNUSED const truce_signature *signature, const truce_value *args)
{
    Flow *flow = probe->data;

    assert_int_equal(args[0].integer, flow->n_received++);
}

static void multiply(Probe *probe, truce_link *link, const truce_signature *signature,
                     const truce_value *args)
{
    count_in_order(probe, link, signature, args);
    send_burst(probe->data);
}

static void start_flood(Probe *probe, Flow *flow)
{
    probe->data = flow;
    probe->on_timer = flood;
    probe->on_message = count_in_order;
    truce_set_timer(probe->self, 0, 0);
}

static void a_chain_that_multiplies_stays_within_bounds(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(Bench) bench = narrow_bench(seed);
        Probe *source = probe_spawn(bench->runtime, "source");
        Probe *middle = probe_spawn(bench->runtime, "middle");
        Probe *sink = probe_spawn(bench->runtime, "sink");
        Flow flows[3] = {{probe_connect(source, middle)}, {probe_connect(middle, sink)}};

        start_flood(source, &flows[0]);
        middle->data = &flows[1];
        middle->on_message = multiply;
        sink->data = &flows[2];
        sink->on_message = count_in_order;
        while (runtime_step(bench->runtime) == RUN_GOING) {
            assert_true(component_backlog(middle->self) <= BOUND + BURST);
            assert_true(component_backlog(sink->self) <= BOUND + BURST);
        }
        assert_int_equal(flows[2].n_received, BURST * BURST * N_BURSTS);
    }
}

static void a_ring_of_floods_loses_nothing_and_ends(G_GNUC_UNUSED void **state)
{
    enum { MOST = 4 };

    for (uint64_t seed = 0; seed < N_SEEDS; seed++) {
        for (unsigned size = 1; size <= MOST; size++) {
            g_autoptr(Bench) bench = narrow_bench(seed);
            Probe *probes[MOST];
            Flow flows[MOST];

            for (unsigned i = 0; i < size; i++)
                probes[i] = probe_spawn(bench->runtime, "flooder");
            for (unsigned i = 0; i < size; i++) {
                flows[i] = (Flow){probe_connect(probes[i], probes[(i + 1) % size]), PING};
                start_flood(probes[i], &flows[i]);
                /* So that every mailbox starts overfull. */
                send_burst(&flows[i]);
                send_burst(&flows[i]);
            }
            runtime_run(bench->runtime);
            for (unsigned i = 0; i < size; i++)
                assert_int_equal(flows[i].n_received, BURST * N_BURSTS);
        }
    }
}

static void a_sender_goes_on_when_the_receiver_dies(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = narrow_bench(1);
    Probe *client = probe_spawn(bench->runtime, "client");
    Probe *server = probe_spawn(bench->runtime, "server");
    Flow flow = {probe_connect(client, server), PING};

    runtime_run(bench->runtime);
    send_burst(&flow);
    send_burst(&flow);
    runtime_kill(server->self);
    runtime_run(bench->runtime);
    assert_string_equal(client->log->str, "opened closed ");
}

static void a_throttled_peer_waits_until_it_is_let_go(void **state)
{
    Runtime *runtime = ((Bench *)*state)->runtime;
    Probe *client = probe_spawn(runtime, "client");
    Probe *server = probe_spawn(runtime, "server");

    probe_connect(client, server);
    runtime_run(runtime);

    truce_link *link = probe_link(server, 0);
    truce_throttle(link, true);
    truce_throttle(link, true);
    truce_set_timer(client->self, 0, 0);
    assert_int_equal(runtime_run(runtime), RUN_STUCK);
    assert_string_equal(client->log->str, "opened ");
    truce_throttle(link, false);
    runtime_run(runtime);
    assert_string_equal(client->log->str, "opened timer(0) ");

    truce_throttle(link, true);
    truce_close(link);
    runtime_run(runtime);
    assert_string_equal(client->log->str, "opened timer(0) closed ");
}

static void to_flood_a_peer_that_one_has_throttled_is_no_deadlock(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(Bench) bench = narrow_bench(seed);
        Probe *client = probe_spawn(bench->runtime, "client");
        Probe *server = probe_spawn(bench->runtime, "server");

        probe_connect(client, server);
        runtime_run(bench->runtime);

        Flow flow = {probe_link(server, 0), PONG};
        truce_throttle(flow.link, true);
        start_flood(server, &flow);
        runtime_run(bench->runtime);
        assert_int_equal(flow.n_sent, BURST * N_BURSTS);
        assert_in_range(component_backlog(client->self), 1, BOUND);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_that_multiplies_stays_within_bounds),
        cmocka_unit_test(a_ring_of_floods_loses_nothing_and_ends),
        cmocka_unit_test(a_sender_goes_on_when_the_receiver_dies),
        on_all(a_throttled_peer_waits_until_it_is_let_go),
        cmocka_unit_test(to_flood_a_peer_that_one_has_throttled_is_no_deadlock),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
