/* What is particular to the threaded scheduler, and the watchdog. */
#include "tests/test.h"

#include <pthread.h>
#include <semaphore.h>

#include "tests/runtime/probe.h"

static void meet(Probe *probe, G_GNUC_UNUSED unsigned timer)
{
    pthread_barrier_wait(probe->data);
    truce_complain(probe->self, "met");
    truce_fail(probe->self, "on purpose");
}

static void independent_handlers_run_side_by_side(void **state)
{
    Bench *bench = *state;
    pthread_barrier_t barrier;

    pthread_barrier_init(&barrier, NULL, 2);
    for (int i = 0; i < 2; i++) {
        Probe *probe = probe_spawn(bench->runtime, i ? "a" : "b");

        probe->data = &barrier;
        probe->on_timer = meet;
        truce_set_timer(probe->self, 0, 0);
    }
    assert_int_equal(runtime_run(bench->runtime), RUN_FINISHED);
    assert_contains(bench->log->str, "a:complaint(met) ");
    assert_contains(bench->log->str, "b:complaint(met) ");
    assert_int_equal(bench->n_faults, 2);
    assert_string_equal(bench->fault.text, "on purpose");
    assert_true(runtime_is_faulty(bench->runtime));
    pthread_barrier_destroy(&barrier);
}

enum { RALLY = 20000 };

typedef struct {
    pthread_t thread;
    unsigned n_changes;
} Trail;

static void volley(Probe *probe, truce_link *link, const truce_signature *signature,
                   const truce_value *args)
{
    Trail *trail = probe->data;

    trail->n_changes += !pthread_equal(trail->thread, pthread_self());
    trail->thread = pthread_self();
    if (args[0].integer < RALLY)
        send_number(link, signature == sample(PING) ? PONG : PING, args[0].integer + 1);
}

static void start_rally(Runtime *runtime, Trail *trail, bool pinned)
{
    Probe *pair[] = {probe_spawn(runtime, "client"), probe_spawn(runtime, "server")};

    *trail = (Trail){pthread_self()};
    for (int i = 0; i < 2; i++) {
        pair[i]->data = trail;
        pair[i]->on_message = volley;
        if (pinned)
            runtime_pin(pair[i]->self);
    }
    send_number(probe_connect(pair[0], pair[1]), PING, 0);
}

static void a_chain_of_messages_keeps_to_one_thread(void **state)
{
    Runtime *runtime = ((Bench *)*state)->runtime;
    Trail trail;

    start_rally(runtime, &trail, false);
    assert_int_equal(runtime_run(runtime), RUN_STUCK);
    assert_in_range(trail.n_changes, 0, RALLY / 100);
}

static void pinned_components_stay_at_home(void **state)
{
    Runtime *runtime = ((Bench *)*state)->runtime;
    Trail trails[6];

    for (unsigned i = 0; i < G_N_ELEMENTS(trails); i++)
        start_rally(runtime, &trails[i], i % 2);
    assert_int_equal(runtime_run(runtime), RUN_STUCK);
    for (unsigned i = 1; i < G_N_ELEMENTS(trails); i += 2)
        assert_int_equal(trails[i].n_changes, 0);
}

static void respawn(void *runtime)
{
    runtime_stop(probe_spawn(runtime, "second")->self);
}

static void a_vital_alarm_keeps_a_run_from_finishing(void **state)
{
    Bench *bench = *state;

    runtime_stop(probe_spawn(bench->runtime, "first")->self);
    runtime_run(bench->runtime);
    alarm_set(runtime_add_vital_alarm(bench->runtime, respawn, bench->runtime), 500);
    assert_int_equal(runtime_run(bench->runtime), RUN_FINISHED);
    assert_string_equal(bench->log->str, "first:ended second:ended ");
}

static void *quit_from_afar(void *runtime)
{
    runtime_quit(runtime);
    return NULL;
}

static void another_thread_can_end_a_sleeping_run(void **state)
{
    Runtime *runtime = ((Bench *)*state)->runtime;
    pthread_t thread = 0;

    truce_set_timer(probe_spawn(runtime, "sleeper")->self, 0, G_TIME_SPAN_DAY);
    pthread_create(&thread, NULL, quit_from_afar, runtime);
    assert_int_equal(runtime_run(runtime), RUN_QUIT);
    pthread_join(thread, NULL);
}

/* The watchdog. These handlers return only because it has named them. */

enum { OVERDUE = 100 * 1000 };

typedef struct {
    Probe *culprit;
    sem_t entered, named;
    GString *log;
} Hang;

static void hang_on_timer(Probe *probe, G_GNUC_UNUSED unsigned timer)
{
    Hang *hang = probe->data;

    sem_post(&hang->entered);
    sem_wait(&hang->named);
}

static void hang_on_message(Probe *probe, G_GNUC_UNUSED truce_link *link,
                            G_GNUC_UNUSED const truce_signature *signature,
                            G_GNUC_UNUSED const truce_value *args)
{
    hang_on_timer(probe, 0);
    truce_set_timer(probe->self, 0, 0);
}

static void on_overdue(void *data, const Event *event)
{
    Hang *hang = data;

    g_assert_true(event->microseconds >= OVERDUE);
    if (event->component == hang->culprit->self) {
        g_string_append_printf(hang->log, "%s:%s(%s) ", component_identity(event->component).name,
                               event->text, event->signature ? event->signature->name : "");
        sem_post(&hang->named);
    }
}

static void hang_init(Hang *hang, Runtime *runtime)
{
    *hang = (Hang){probe_spawn(runtime, "culprit"), .log = g_string_new(NULL)};
    sem_init(&hang->entered, 0, 0);
    sem_init(&hang->named, 0, 0);
    hang->culprit->data = hang;
    hang->culprit->on_message = hang_on_message;
    hang->culprit->on_timer = hang_on_timer;
    runtime_add_sink(runtime, EVENT_BIT(EVENT_OVERDUE), on_overdue, hang);
}

static Bench *watched_bench(SchedulerKind scheduler)
{
    return bench_new((RuntimeOptions){scheduler, .threads = 2, .overdue = OVERDUE});
}

static void a_handler_is_named_while_it_hangs(G_GNUC_UNUSED void **state)
{
    for (int threaded = 0; threaded < 2; threaded++) {
        g_autoptr(Bench) bench = watched_bench(threaded ? SCHEDULER_THREADS : SCHEDULER_SINGLE);
        Hang hang;

        hang_init(&hang, bench->runtime);
        send_number(probe_connect(probe_spawn(bench->runtime, "client"), hang.culprit), PING, 1);
        assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
        assert_string_equal(hang.log->str, "culprit:message(Ping) culprit:timer() ");
        assert_false(runtime_is_faulty(bench->runtime));
        g_string_free(hang.log, true);
    }
}

static void await_culprit(Probe *probe, G_GNUC_UNUSED unsigned timer)
{
    sem_wait(&((Hang *)probe->data)->entered);
    truce_finish(probe->self);
}

static void look_at_culprit(void *data, G_GNUC_UNUSED const Event *event)
{
    Hang *hang = data;
    truce_snapshot snapshot;

    component_snapshot(hang->culprit->self, &snapshot);
    g_string_append(hang->log, "seen ");
}

static void it_is_named_even_while_a_callback_waits_for_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = watched_bench(SCHEDULER_THREADS);
    Probe *witness = probe_spawn(bench->runtime, "witness");
    Hang hang;

    hang_init(&hang, bench->runtime);
    witness->data = &hang;
    witness->on_timer = await_culprit;
    truce_set_timer(witness->self, 0, 0);
    truce_set_timer(hang.culprit->self, 0, 0);
    runtime_add_sink(bench->runtime, EVENT_BIT(EVENT_ENDED), look_at_culprit, &hang);
    assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
    assert_string_equal(hang.log->str, "culprit:timer() seen ");
    g_string_free(hang.log, true);
}

static void a_sleep_is_not_overdue(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = watched_bench(SCHEDULER_SINGLE);
    Probe *probe = probe_spawn(bench->runtime, "probe");

    truce_set_timer(probe->self, 0, 0);
    truce_set_timer(probe->self, 1, 2 * OVERDUE);
    assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
    assert_string_equal(bench->log->str, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_threads(independent_handlers_run_side_by_side),
        on_threads(a_chain_of_messages_keeps_to_one_thread),
        on_threads(pinned_components_stay_at_home),
        on_all(a_vital_alarm_keeps_a_run_from_finishing),
        in_real_time(another_thread_can_end_a_sleeping_run),
        cmocka_unit_test(a_handler_is_named_while_it_hangs),
        cmocka_unit_test(it_is_named_even_while_a_callback_waits_for_it),
        cmocka_unit_test(a_sleep_is_not_overdue),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
