#include "tests/test.h"

#include <signal.h>

#include "runtime/core/random.h"
#include "tests/runtime/probe.h"

static void timers_come_in_order_and_once(void **state)
{
    Bench *bench = *state;
    Probe *probe = probe_spawn(bench->runtime, "probe");

    truce_set_timer(probe->self, 0, G_TIME_SPAN_HOUR);
    truce_set_timer(probe->self, 7, G_TIME_SPAN_MINUTE);
    truce_set_timer(probe->self, 2, 1);
    truce_set_timer(probe->self, 2, G_TIME_SPAN_DAY);
    truce_set_timer(probe->self, 3, 1);
    truce_cancel_timer(probe->self, 3);
    truce_cancel_timer(probe->self, 99);
    assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
    assert_string_equal(probe->log->str, "timer(7) timer(0) timer(2) ");
    assert_in_range(truce_now(probe->self), G_TIME_SPAN_DAY, G_TIME_SPAN_DAY + 1);
}

static void a_timer_is_never_early(void **state)
{
    Bench *bench = *state;
    Probe *probe = probe_spawn(bench->runtime, "probe");

    truce_set_timer(probe->self, 0, 300);
    int64_t start = truce_now(probe->self);
    assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
    assert_string_equal(probe->log->str, "timer(0) ");
    assert_true(truce_now(probe->self) >= start + 300);
}

static void cancel_one_and_replace_two(Probe *probe, unsigned timer)
{
    if (timer == 0) {
        truce_cancel_timer(probe->self, 1);
        truce_set_timer(probe->self, 2, 0);
    }
}

static void a_timer_already_in_the_mailbox_can_be_taken_back(void **state)
{
    Bench *bench = *state;
    Probe *probe = probe_spawn(bench->runtime, "probe");

    probe->on_timer = cancel_one_and_replace_two;
    for (unsigned timer = 0; timer < 4; timer++)
        truce_set_timer(probe->self, timer, 0);
    runtime_run(bench->runtime);
    assert_string_equal(probe->log->str, "timer(0) timer(3) timer(2) ");
}

enum { N_SHUFFLED = 200, UNSET = -1 };

static void check_is_soonest(Probe *probe, unsigned timer)
{
    int64_t *dues = probe->data;

    assert_int_not_equal(dues[timer], UNSET);
    for (unsigned other = 0; other < N_SHUFFLED; other++)
        assert_true(dues[other] == UNSET || dues[other] >= dues[timer]);
    dues[timer] = UNSET;
}

static void many_timers_set_and_cancelled_at_random_stay_sorted(void **state)
{
    Bench *bench = *state;
    Probe *probe = probe_spawn(bench->runtime, "probe");
    int64_t dues[N_SHUFFLED];
    uint64_t random = 1;

    for (unsigned i = 0; i < 10 * N_SHUFFLED; i++) {
        unsigned timer = i < N_SHUFFLED ? i : random_below(&random, N_SHUFFLED);

        dues[timer] = random_below(&random, 4) ? (int64_t)random_below(&random, 100000) : UNSET;
        if (dues[timer] == UNSET)
            truce_cancel_timer(probe->self, timer);
        else
            truce_set_timer(probe->self, timer, dues[timer]);
    }
    probe->data = dues;
    probe->on_timer = check_is_soonest;
    runtime_run(bench->runtime);
    for (unsigned timer = 0; timer < N_SHUFFLED; timer++)
        assert_int_equal(dues[timer], UNSET);
}

static void quit(void *runtime)
{
    runtime_quit(runtime);
}

static void an_alarm_does_not_hide_that_the_run_is_stuck(void **state)
{
    Bench *bench = *state;

    probe_spawn(bench->runtime, "probe");
    alarm_set(runtime_add_alarm(bench->runtime, quit, bench->runtime), G_TIME_SPAN_HOUR);
    assert_int_equal(runtime_run(bench->runtime), RUN_STUCK);
}

static void ping_again(G_GNUC_UNUSED Probe *probe, truce_link *link,
                       G_GNUC_UNUSED const truce_signature *signature, const truce_value *args)
{
    send_number(link, PING, args[0].integer + 1);
}

static Probe *start_endless_rally(Runtime *runtime, Probe *server)
{
    Probe *client = probe_spawn(runtime, "client");

    client->on_message = ping_again;
    server->on_message = probe_echo;
    send_number(probe_connect(client, server), PING, 0);
    return client;
}

static void quit_on_timer(Probe *probe, G_GNUC_UNUSED unsigned timer)
{
    runtime_quit(probe->data);
}

static void quit_on_signal(void *runtime, int signal)
{
    assert_int_equal(signal, SIGUSR1);
    runtime_quit(runtime);
}

static void busy_components_starve_no_timer_alarm_or_signal(void **state)
{
    Runtime *runtime = ((Bench *)*state)->runtime;
    Probe *sleeper = probe_spawn(runtime, "sleeper");

    start_endless_rally(runtime, probe_spawn(runtime, "server"));
    sleeper->on_timer = quit_on_timer;
    sleeper->data = runtime;
    truce_set_timer(sleeper->self, 0, 200);
    assert_int_equal(runtime_run(runtime), RUN_QUIT);

    alarm_set(runtime_add_alarm(runtime, quit, runtime), 200);
    assert_int_equal(runtime_run(runtime), RUN_QUIT);

    runtime_watch_signal(runtime, SIGUSR1, quit_on_signal, runtime);
    raise(SIGUSR1);
    assert_int_equal(runtime_run(runtime), RUN_QUIT);
}

static void a_signal_ends_a_sleep(void **state)
{
    Runtime *runtime = ((Bench *)*state)->runtime;

    truce_set_timer(probe_spawn(runtime, "sleeper")->self, 0, INT64_MAX);
    runtime_watch_signal(runtime, SIGUSR1, quit_on_signal, runtime);
    raise(SIGUSR1);
    assert_int_equal(runtime_run(runtime), RUN_QUIT);
}

static void a_full_mailbox_does_not_keep_others_from_their_turn(void **state)
{
    Runtime *runtime = ((Bench *)*state)->runtime;
    Probe *swamped = probe_spawn(runtime, "swamped");
    Probe *other = probe_spawn(runtime, "other");
    truce_link *link = probe_connect(probe_spawn(runtime, "client"), swamped);

    for (int n = 0; n < 1000; n++)
        send_number(link, PING, n);
    other->on_timer = quit_on_timer;
    other->data = runtime;
    truce_set_timer(other->self, 0, 0);
    assert_int_equal(runtime_run(runtime), RUN_QUIT);
    assert_true(swamped->n_messages < 1000);
}

/* What a server hears from two clients, who have each sent two messages before it runs. */
static char *interleaving(uint64_t seed, int64_t max_delay)
{
    g_autoptr(Bench) bench = bench_new((RuntimeOptions){SCHEDULER_SEEDED, seed, max_delay});
    Probe *server = probe_spawn(bench->runtime, "server");
    truce_link *links[] = {probe_connect(probe_spawn(bench->runtime, "a"), server),
                           probe_connect(probe_spawn(bench->runtime, "b"), server)};

    for (int n = 0; n < 4; n++)
        send_number(links[n / 2], PING, n);
    runtime_run(bench->runtime);
    return g_strdup(server->log->str);
}

static void seeds_give_every_order_that_keeps_each_links_own(G_GNUC_UNUSED void **state)
{
    for (int64_t max_delay = 0; max_delay <= 100; max_delay += 100) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

        for (uint64_t seed = 0; seed < 200; seed++) {
            char *order = interleaving(seed, max_delay);
            g_autofree char *again = interleaving(seed, max_delay);

            assert_string_equal(order, again);
            assert_true(g_str_has_prefix(order, "opened opened "));
            assert_true(strchr(order, '0') < strchr(order, '1'));
            assert_true(strchr(order, '2') < strchr(order, '3'));
            g_hash_table_add(seen, order);
        }
        assert_int_equal(g_hash_table_size(seen), 6);
    }
}

static void delays_are_drawn_up_to_the_limit(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new((RuntimeOptions){SCHEDULER_SEEDED, 1, 1000});
    Probe *server = probe_spawn(bench->runtime, "server");

    start_endless_rally(bench->runtime, server);
    while (server->n_messages < 500)
        runtime_step(bench->runtime);
    /* A thousand messages, at half the limit on average. */
    assert_in_range(runtime_now(bench->runtime), 450 * 1000, 550 * 1000);
}

static uint64_t first_number(SchedulerKind scheduler, uint64_t seed, unsigned position)
{
    g_autoptr(Bench) bench = bench_new((RuntimeOptions){scheduler, seed});
    Probe *probes[] = {probe_spawn(bench->runtime, "a"), probe_spawn(bench->runtime, "b")};

    assert_in_range(truce_random(probes[position]->self, 3), 0, 2);
    return truce_random(probes[position]->self, 0);
}

static void each_component_has_numbers_of_its_own_from_the_seed(G_GNUC_UNUSED void **state)
{
    uint64_t number = first_number(SCHEDULER_SINGLE, 1, 0);

    assert_int_equal(number, first_number(SCHEDULER_SEEDED, 1, 0));
    assert_int_not_equal(number, first_number(SCHEDULER_SINGLE, 2, 0));
    assert_int_not_equal(number, first_number(SCHEDULER_SINGLE, 1, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_seeded(timers_come_in_order_and_once),
        on_all(a_timer_is_never_early),
        on_all(a_timer_already_in_the_mailbox_can_be_taken_back),
        on_seeded(many_timers_set_and_cancelled_at_random_stay_sorted),
        on_all(an_alarm_does_not_hide_that_the_run_is_stuck),
        on_all(busy_components_starve_no_timer_alarm_or_signal),
        in_real_time(a_signal_ends_a_sleep),
        on_single(a_full_mailbox_does_not_keep_others_from_their_turn),
        on_seeded(a_full_mailbox_does_not_keep_others_from_their_turn),
        cmocka_unit_test(seeds_give_every_order_that_keeps_each_links_own),
        cmocka_unit_test(delays_are_drawn_up_to_the_limit),
        cmocka_unit_test(each_component_has_numbers_of_its_own_from_the_seed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
