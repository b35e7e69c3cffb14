#include "tests/test.h"

#include "runtime/value/value.h"
#include "tests/runtime/probe.h"

typedef struct {
    Probe *client, *server;
    truce_link *link;
} Pair;

static Pair pair_new(Bench *bench)
{
    Pair pair = {probe_spawn(bench->runtime, "client"), probe_spawn(bench->runtime, "server")};

    pair.link = probe_connect(pair.client, pair.server);
    assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
    return pair;
}

static void messages_and_checkpoints_arrive_in_order(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    pair.server->on_message = probe_echo;
    send_number(pair.link, PING, 1);
    truce_checkpoint(pair.client->self, "moved", 2.5);
    truce_checkpoint(pair.server->self, "served", 1);
    send_number(pair.link, PING, 2);
    runtime_run(bench->runtime);
    assert_string_equal(pair.server->log->str, "opened Ping(1) checkpoint(2.5) Ping(2) ");
    assert_string_equal(pair.client->log->str, "opened Pong(1) Pong(2) ");
    assert_contains(bench->log->str, "client:checkpoint(moved) ");
}

static void a_send_copies_its_arguments(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);
    truce_value args[] = {truce_int(3), truce_bool(true), truce_text("kept", 4)};

    truce_send(pair.link, sample(PUT), args);
    truce_value_unref(args[2]);
    args[0] = truce_int(4);
    runtime_run(bench->runtime);
    assert_string_equal(pair.server->log->str, "opened Put(3, true, \"kept\") ");
}

static void closing_delivers_what_was_sent_and_drops_what_comes_back(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    pair.server->on_message = probe_echo;
    send_number(pair.link, PING, 1);
    truce_close(pair.link);
    truce_close(pair.link);
    send_number(pair.link, PING, 2);
    runtime_run(bench->runtime);
    assert_string_equal(pair.server->log->str, "opened Ping(1) closed ");
    assert_string_equal(pair.client->log->str, "opened closed ");
}

static void *note_birth(G_GNUC_UNUSED truce_component *self, const truce_setting *settings)
{
    Bench *bench = (Bench *)settings->text;

    g_string_append(bench->log, "born ");
    return bench;
}

static void note_death(void *bench)
{
    g_string_append(((Bench *)bench)->log, "destroyed ");
}

static void a_released_component_goes_after_its_links_and_makes_room(void **state)
{
    static const truce_component_type mayfly = {TRUCE_VERSION, "mayfly", .create = note_birth,
                                                .destroy = note_death};
    Bench *bench = *state;
    const truce_setting setting = {.text = (const char *)bench};
    Probe *server = probe_spawn(bench->runtime, "server");
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);

    for (unsigned life = 0; life < 100; life++) {
        truce_component *client =
            runtime_spawn(bench->runtime, &mayfly, &setting, (Identity){"mayfly"});

        g_hash_table_add(places, client);
        send_number(
            runtime_connect((Endpoint){client}, (Endpoint){server->self}, sample_protocol()), PING,
            life);
        runtime_kill(client);
        runtime_release(client);
        runtime_run(bench->runtime);
    }
    assert_int_equal(server->n_messages, 100);
    assert_in_range(g_hash_table_size(places), 1, 2);
    assert_contains(bench->log->str, "destroyed ");
}

static void both_ends_may_close_at_once(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    truce_close(pair.link);
    truce_close(probe_link(pair.server, 0));
    runtime_run(bench->runtime);
    assert_string_equal(pair.server->log->str, "opened closed ");
    assert_string_equal(pair.client->log->str, "opened closed ");
}

static void a_link_knows_its_port_and_a_number_never_used_before(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    truce_close(pair.link);
    runtime_run(bench->runtime);
    runtime_connect((Endpoint){pair.client->self, 1}, (Endpoint){pair.server->self, 2}, NULL);
    runtime_run(bench->runtime);

    truce_link *link = probe_link(pair.server, 1);
    assert_int_equal(truce_link_number(link), 1);
    assert_int_equal(truce_link_port(link), 2);
    assert_int_equal(truce_link_port(probe_link(pair.client, 1)), 1);
    assert_null(truce_link_protocol(link));
    truce_link_set_data(link, bench);
    assert_ptr_equal(truce_link_data(link), bench);
    assert_null(truce_link_data(probe_link(pair.client, 1)));
}

static void the_run_finishes_when_all_have_ended(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);
    truce_snapshot snapshot;

    send_number(pair.link, PING, 1);
    runtime_stop(pair.server->self);
    assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
    assert_string_equal(pair.server->log->str, "opened Ping(1) stop closed ");
    runtime_stop(pair.client->self);
    assert_int_equal(runtime_run(bench->runtime), RUN_FINISHED);
    assert_int_equal(component_outcome(pair.server->self), OUTCOME_FINISHED);
    assert_false(runtime_is_faulty(bench->runtime));
    assert_true(component_snapshot(pair.server->self, &snapshot));
    assert_int_equal(snapshot.counters[0].value, 1);
}

static void a_type_may_have_no_handlers(void **state)
{
    static const truce_component_type bare = {.version = TRUCE_VERSION, .name = "bare"};
    Bench *bench = *state;
    Probe *client = probe_spawn(bench->runtime, "client");
    truce_component *server = runtime_spawn(bench->runtime, &bare, NULL, (Identity){"bare", 3});
    truce_snapshot snapshot;

    send_number(
        runtime_connect((Endpoint){client->self, 0}, (Endpoint){server, 0}, sample_protocol()),
        PING, 1);
    truce_checkpoint(client->self, "moved", 1);
    runtime_stop(server);
    runtime_run(bench->runtime);
    assert_int_equal(component_outcome(server), OUTCOME_FINISHED);
    assert_int_equal(truce_index(server), 3);
    assert_false(component_snapshot(server, &snapshot));
}

static void a_failure_is_reported_once_and_before_links_close(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    truce_fail(pair.client->self, "out of %s", "ink\xff");
    truce_fail(pair.client->self, "again");
    truce_complain(pair.client->self, "too late");
    runtime_run(bench->runtime);
    assert_string_equal(bench->log->str, "client:fault client:ended server:closed client:closed ");
    assert_string_equal(bench->fault.text, "out of ink\xef\xbf\xbd");
    assert_int_equal(component_outcome(pair.client->self), OUTCOME_FAILED);
    assert_true(runtime_is_faulty(bench->runtime));
}

static void a_complaint_marks_the_run_and_ends_nothing(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    truce_complain(pair.server->self, "trampled at %d", 4);
    assert_string_equal(bench->log->str, "server:complaint(trampled at 4) ");
    assert_int_equal(component_outcome(pair.server->self), OUTCOME_RUNNING);
    assert_true(runtime_is_faulty(bench->runtime));
}

static void a_killed_component_hears_no_more_but_is_heard(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    send_number(pair.link, PING, 1);
    send_number(probe_link(pair.server, 0), PONG, 2);
    truce_set_timer(pair.client->self, 0, 0);
    runtime_kill(pair.client->self);
    runtime_run(bench->runtime);
    assert_string_equal(pair.client->log->str, "opened closed ");
    assert_string_equal(pair.server->log->str, "opened Ping(1) closed ");
    assert_int_equal(component_outcome(pair.client->self), OUTCOME_KILLED);
    assert_false(runtime_is_faulty(bench->runtime));
}

static void a_link_to_an_ended_component_opens_and_closes(void **state)
{
    Bench *bench = *state;
    Probe *client = probe_spawn(bench->runtime, "client");
    Probe *server = probe_spawn(bench->runtime, "server");

    truce_finish(server->self);
    send_number(probe_connect(client, server), PING, 1);
    runtime_run(bench->runtime);
    assert_string_equal(client->log->str, "opened closed ");
    assert_string_equal(server->log->str, "");
}

static void a_message_outside_the_protocol_fails_its_sender(void **state)
{
    Bench *bench = *state;
    const truce_signature foreign = *sample(PING);
    const struct {
        const truce_signature *signature;
        truce_value first;
        FaultKind kind;
    } cases[] = {
        {&foreign, truce_int(1), FAULT_UNKNOWN_MESSAGE},
        {NULL, truce_int(1), FAULT_UNKNOWN_MESSAGE},
        {sample(PONG), truce_int(1), FAULT_WRONG_DIRECTION},
        {sample(PUT), truce_int(32), FAULT_BAD_VALUE},
        {sample(PING), VALUE_ANY, FAULT_BAD_VALUE},
        {sample(LOCK), truce_name("other"), FAULT_BAD_VALUE},
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        Pair pair = pair_new(bench);

        truce_send(pair.link, cases[i].signature, &cases[i].first);
        runtime_run(bench->runtime);
        assert_int_equal(bench->n_faults, i + 1);
        assert_int_equal(bench->fault.kind, cases[i].kind);
        assert_string_equal(pair.server->log->str, "opened closed ");
    }
}

static void kill_the_receiver(void *data, const Event *event)
{
    Pair *pair = data;

    assert_int_equal(event->kind, EVENT_MESSAGE);
    assert_ptr_equal(event->peer, pair->client->self);
    if (event->args[0].integer == 2)
        runtime_kill(event->component);
}

static void a_sink_sees_only_its_kinds_and_may_kill(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    runtime_add_sink(bench->runtime, EVENT_BIT(EVENT_MESSAGE), kill_the_receiver, &pair);
    for (int n = 1; n <= 3; n++)
        send_number(pair.link, PING, n);
    runtime_run(bench->runtime);
    assert_string_equal(pair.server->log->str, "opened Ping(1) closed ");
}

static void a_step_makes_one_delivery_at_most(void **state)
{
    Bench *bench = *state;
    Pair pair = pair_new(bench);

    for (int n = 0; n < 10; n++)
        send_number(pair.link, PING, n);
    assert_int_equal(component_backlog(pair.server->self), 10);
    for (unsigned before = 0; runtime_step(bench->runtime) == RUN_GOING;) {
        assert_in_range(pair.server->n_messages, before, before + 1);
        before = pair.server->n_messages;
    }
    assert_int_equal(pair.server->n_messages, 10);
}

/* The probes and the sanitizers do the checking, as the runtime goes. */
static void a_runtime_can_be_freed_at_any_step(G_GNUC_UNUSED void **state)
{
    RunState run = RUN_GOING;
    unsigned steps = 0;

    for (; run == RUN_GOING; steps++) {
        g_autoptr(Bench) bench = bench_new((RuntimeOptions){SCHEDULER_SEEDED, 1, 10, 1});
        Probe *client = probe_spawn(bench->runtime, "client");
        truce_link *link = probe_connect(client, probe_spawn(bench->runtime, "server"));
        truce_value args[] = {truce_int(3), truce_bool(true), truce_text("text", 4)};

        truce_send(link, sample(PUT), args);
        truce_value_unref(args[2]);
        truce_set_timer(client->self, 5, 3);
        truce_close(link);
        for (unsigned i = 0; i < steps; i++)
            run = runtime_step(bench->runtime);
    }
    assert_true(steps > 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_all(messages_and_checkpoints_arrive_in_order),
        on_all(a_send_copies_its_arguments),
        on_all(closing_delivers_what_was_sent_and_drops_what_comes_back),
        on_all(both_ends_may_close_at_once),
        on_all(a_released_component_goes_after_its_links_and_makes_room),
        on_all(a_link_knows_its_port_and_a_number_never_used_before),
        on_all(the_run_finishes_when_all_have_ended),
        on_all(a_type_may_have_no_handlers),
        on_all(a_failure_is_reported_once_and_before_links_close),
        on_all(a_complaint_marks_the_run_and_ends_nothing),
        on_all(a_killed_component_hears_no_more_but_is_heard),
        on_all(a_link_to_an_ended_component_opens_and_closes),
        on_all(a_message_outside_the_protocol_fails_its_sender),
        on_all(a_sink_sees_only_its_kinds_and_may_kill),
        on_all(a_step_makes_one_delivery_at_most),
        cmocka_unit_test(a_runtime_can_be_freed_at_any_step),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
