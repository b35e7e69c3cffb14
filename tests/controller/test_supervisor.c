/* Restarts, on virtual time. */
#include "tests/controller/host.h"

#include <malloc.h>

#define ON_FAILURE "restart = on-failure\n"
#define BRISKLY "restart = always\nrestart_delay = 1ms\nrestart_reset = 1ms\n"
#define CONNECTION(clients) "[connection middle]\nserver = board\nclients = " clients "\n"

/* A server between the joint `fore` and the board. */
#define RELAY(script)                                                                              \
    "[component relay]\ntype = player\nrelays = yes\nscript = " script "\n"                        \
    "provides.front = " NET "requires.back = " NET
#define FORE(kind, clients) "[" kind " fore]\nserver = relay.front\nclients = " clients "\n"

static void a_client_comes_back_to_a_clean_link(void **state)
{
    Host *host = host_play(
        state, SEEDED BOARD PLAYER("p", MOVE " Lock:1:1 fail | " MOVE) ON_FAILURE ADAPTOR("p"),
        TRUCE_FAULT);
    truce_summary summary = host_summary(host, 0);

    assert_string_equal(host->warnings->str, "p will be restarted in 100 ms (1 of 5)\n");
    assert_true(summary.restarts == 1 && summary.checkpoints == 2 && !summary.failed);
}

static void leaving_in_mid_section_is_a_failure(void **state)
{
    Host *host = host_play(
        state, SEEDED BOARD PLAYER("p", "Lock:1:1 | " MOVE) ON_FAILURE ADAPTOR("p"), TRUCE_FAULT);

    assert_int_equal(host_summary(host, 0).restarts, 1);
}

static void the_pause_doubles_up_to_the_limit(void **state)
{
    Host *host = host_play(state,
                           SEEDED BOARD PLAYER("p", "fail") ON_FAILURE
                           "restart_delay = 20s\nrestart_limit = 4\n" ADAPTOR("p"),
                           TRUCE_FAULT);

    assert_string_equal(host->warnings->str,
                        "p will be restarted in 20.0 s (1 of 4)\n"
                        "p will be restarted in 40.0 s (2 of 4)\n"
                        "p will be restarted in 60.0 s (3 of 4)\n"
                        "p will be restarted in 60.0 s (4 of 4)\n"
                        "p is not restarted again, after 5 failures in a row\n");
    assert_true(host_summary(host, 0).restarts == 4 && host_summary(host, 0).failed);
}

static void good_health_clears_the_count(void **state)
{
    Host *host = host_play(state,
                           SEEDED BOARD PLAYER("p", "fail | nap:31 fail | nap:29 fail") ON_FAILURE
                           "restart_limit = 1\n" ADAPTOR("p"),
                           TRUCE_FAULT);

    assert_int_equal(host_summary(host, 0).restarts, 2);
}

static void always_goes_on_until_the_run_is_stopped(void **state)
{
    truce_system_stop_after(((Host *)*state)->system, 2050 * 1000);

    Host *host = host_play(state, SEEDED BOARD PLAYER("p", MOVE) "restart = always\n" ADAPTOR("p"),
                           TRUCE_WELL);
    assert_int_equal(host_summary(host, 0).restarts, 20);
    assert_int_equal(host_summary(host, 0).checkpoints, 21);
    assert_string_equal(host->warnings->str, "");
}

static void a_direct_connection_takes_back_one_that_failed_at_rest(void **state)
{
    Host *host = host_play(state,
                           SEEDED BOARD PLAYER("p", MOVE " fail | Lock:1:1 fail | " MOVE)
                               ON_FAILURE CONNECTION("p"),
                           TRUCE_FAULT);

    assert_int_equal(host_summary(host, 0).restarts, 1);
    assert_contains(host->faults->str, "No one can clean up");
}

#define HOLDER PLAYER("p", "Lock:1:1 nap:2 Unlock:1:1 point")

static void check_server_restart(void **state, const char *text)
{
    Host *host = host_play(state, text, TRUCE_FAULT);
    truce_summary kept = host_summary(host, 1);
    truce_summary dropped = host_summary(host, 2);

    assert_contains(host->faults->str, "server relay ended before its clients");
    assert_true(host_summary(host, 0).restarts == 2 && !host_summary(host, 0).failed);
    assert_true(kept.restarts == 2 && kept.checkpoints == 1 && !kept.cut_off);
    assert_true(dropped.restarts == 0 && dropped.checkpoints == 0 && dropped.cut_off);
}

#define SHAKY                                                                                      \
    SEEDED BOARD RELAY("nap:1 fail | nap:1 | hang") ON_FAILURE HOLDER ON_FAILURE                   \
        "restart_limit = 1\n" PLAYER("q", "nap:5 point") ADAPTOR("relay.back")

static void a_server_comes_back_with_the_clients_that_may(void **state)
{
    check_server_restart(state, SHAKY FORE("adaptor", "p, q"));
}

static void so_it_does_on_a_direct_connection(void **state)
{
    check_server_restart(state, SHAKY FORE("connection", "p, q"));
}

static void a_fallen_chain_comes_back(void **state)
{
    static const char text[] = SEEDED BOARD RELAY("nap:1 fail | hang") ON_FAILURE HOLDER ON_FAILURE
        "[component proxy]\ntype = player\nrelays = yes\n" ON_FAILURE "provides.front = " NET
        "requires.back = " NET ADAPTOR("relay.back")
            FORE("adaptor", "proxy.back") "[adaptor door]\nserver = proxy.front\nclients = p\n";
    Host *host = host_play(state, text, TRUCE_FAULT);

    for (size_t client = 0; client < 3; client++)
        assert_int_equal(host_summary(host, client).restarts, 1);
    assert_int_equal(host_summary(host, 1).checkpoints, 1);
}

static void a_server_that_is_given_up_ends_the_run(void **state)
{
    Host *host = host_play(state,
                           SEEDED BOARD RELAY("fail") ON_FAILURE HOLDER
                           "restart = always\n" PLAYER("other", "nap:9999 point")
                               ADAPTOR("relay.back, other") FORE("adaptor", "p"),
                           TRUCE_FAULT);

    assert_contains(host->warnings->str, "relay is not restarted again, after 6 failures");
    assert_int_equal(host_summary(host, 2).checkpoints, 0);
    assert_null(strstr(host->faults->str, "deadlock"));
}

static void a_server_is_not_restarted_for_nobody(void **state)
{
    Host *host = host_play(
        state,
        SEEDED BOARD RELAY("nap:1 fail") "restart = always\n" HOLDER PLAYER("other", "nap:9 point")
            ADAPTOR("relay.back, other") FORE("adaptor", "p"),
        TRUCE_FAULT);

    assert_int_equal(host_summary(host, 0).restarts, 0);
    assert_int_equal(host_summary(host, 2).checkpoints, 1);
}

static void a_policy_changes_nothing_when_all_goes_well(void **state)
{
    Host *host = host_play(state,
                           SEEDED BOARD "restart = always\n" RELAY(
                               "hang") "restart = always\n" HOLDER ON_FAILURE ADAPTOR("relay.back")
                               FORE("adaptor", "p"),
                           TRUCE_WELL);

    assert_true(host_summary(host, 0).restarts == 0 && host_summary(host, 1).restarts == 0);
}

/* The heap in use when `p` has stopped the run in its life of that number. */
static size_t heap_after(const char *system, unsigned lives)
{
    g_autoptr(GString) text = g_string_new(system);
    Stage stage = {0};
    truce_system *run = truce_system_new(&stage);

    g_string_append(text, "script = ");
    for (unsigned life = 1; life < lives; life++)
        g_string_append(text, "point doze | ");
    g_string_append(text, "stop\n");
    truce_system_add_type(run, &truce_plugin);
    assert_true(truce_system_load_text(run, "test.ini", text->str));
    truce_system_run(run);
    assert_int_equal(stage.lives, lives);

    size_t bytes = mallinfo2().uordblks;
    truce_system_free(run);
    return bytes;
}

/* Every life of the relay is short too, so the joint in front of it is renewed again and again. */
static void past_lives_take_no_memory(G_GNUC_UNUSED void **state)
{
    enum { FEW = 20, MANY = 120, SLACK = 300 }; /* Bytes a life, which cover its script. */
    static const char *const systems[] = {
        BOARD ADAPTOR("p"),
        BOARD ADAPTOR("relay.back") FORE("adaptor", "p") RELAY("doze fail") BRISKLY,
    };
    static const char *const schedulers[] = {"single", "seeded", "threads\nthreads = 2"};

    for (unsigned i = 0; i < G_N_ELEMENTS(systems) * G_N_ELEMENTS(schedulers); i++) {
        g_autofree char *system =
            g_strconcat("[system]\nscheduler = ", schedulers[i / 2], "\n", systems[i % 2],
                        "[component p]\ntype = player\nrequires = " NET BRISKLY, NULL);
        size_t few = heap_after(system, FEW);

        assert_in_range(heap_after(system, MANY), 0, few + (size_t)(MANY - FEW) * SLACK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        host_test(a_client_comes_back_to_a_clean_link),
        host_test(leaving_in_mid_section_is_a_failure),
        host_test(the_pause_doubles_up_to_the_limit),
        host_test(good_health_clears_the_count),
        host_test(always_goes_on_until_the_run_is_stopped),
        host_test(a_direct_connection_takes_back_one_that_failed_at_rest),
        host_test(a_server_comes_back_with_the_clients_that_may),
        host_test(so_it_does_on_a_direct_connection),
        host_test(a_fallen_chain_comes_back),
        host_test(a_server_that_is_given_up_ends_the_run),
        host_test(a_server_is_not_restarted_for_nobody),
        host_test(a_policy_changes_nothing_when_all_goes_well),
        cmocka_unit_test(past_lives_take_no_memory),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
