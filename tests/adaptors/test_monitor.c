/* A direct connection: everything passes, and any fault is the end. */
#include "tests/adaptors/script.h"

#include "adaptors/monitor/monitor.h"

static Fixture *connect_two(const char *client, const char *server)
{
    Fixture *fixture = fixture_new(1, server, NETS(client));

    fixture_start(fixture, monitor_new(&fixture->spec, NULL));
    fixture_open(fixture, 0);
    fixture_open(fixture, 0);
    return fixture;
}

static void exchange(Fixture *fixture, int link, const char *request, const char *reply)
{
    client_says(link, request);
    server_answers(link, request, reply);
    client_hears(link, reply);
}

static void test_it_passes_messages_and_counts_refusals(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = connect_two("try_flat", "try_nested");

    exchange(fixture, 0, "Lock(0, 1)", "Granted");
    fixture_swap_for_copy(fixture);
    exchange(fixture, 1, "Lock(0, 1)", "Denied");
    exchange(fixture, 0, "Unlock(0, 1)", "Released");
    fixture_hang_up(fixture, 0, SIDE_CLIENT);
    assert_true(fixture->links[0].closed[SIDE_SERVER]);
    assert_int_equal(fixture->reports[REPORT_REFUSED], 1);
    assert_int_equal(fixture->n_faults, 0);
}

static void test_what_the_other_net_forbids_is_not_passed_on(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = connect_two("try_nested", "try_flat");

    exchange(fixture, 0, "Lock(0, 1)", "Granted");
    client_says(0, "Lock(0, 1)");
    server_hears(0, "");
    assert_int_equal(fixture->reports[REPORT_FORBIDDEN], 1);
    assert_int_equal(fixture->n_fatal, 1);
}

static void test_an_unknown_message_or_leaving_in_mid_section_is_fatal(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) strangers = connect_two("rows", "try_flat");
    g_autoptr(Fixture) fixture = connect_two("try_flat", "try_flat");

    fixture_say(strangers, 0, SIDE_CLIENT, "LockRow(1)");
    assert_int_equal(strangers->reports[REPORT_UNKNOWN], 1);
    exchange(fixture, 0, "Lock(0, 1)", "Granted");
    fixture_hang_up(fixture, 0, SIDE_CLIENT);
    assert_int_equal(fixture->reports[REPORT_LEFT], 1);
    assert_int_equal(strangers->n_fatal + fixture->n_fatal, 2);
}

static void test_a_cycle_is_a_deadlock_and_a_long_wait_is_not(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = connect_two("wait_flat", "wait_flat");

    exchange(fixture, 0, "Lock(0, 0)", "Granted");
    exchange(fixture, 1, "Lock(1, 1)", "Granted");
    client_says(0, "Lock(1, 1)");
    fixture_pass_time(fixture, 60 * G_USEC_PER_SEC);
    assert_int_equal(fixture->n_faults, 0);
    assert_int_equal(script_describe_wait(fixture, 0).other, 1);
    assert_int_equal(script_describe_wait(fixture, 1).kind, REPORT_GRANTED);
    client_says(1, "Lock(0, 0)");
    fixture_pass_time(fixture, G_USEC_PER_SEC);
    assert_int_equal(fixture->reports[REPORT_DEADLOCK], 1);
}

static void
test_a_cycle_through_a_gate_is_a_deadlock_after_a_long_silence(void **state G_GNUC_UNUSED)
{
    static const char gated[] =
        "use \"locks.l2net\"\nrequest Enter\nrequest Leave\nplace entering\nplace gate\n"
        "Enter: idle, !gate -> entering\nOk: entering -> idle, gate\nLeave: idle, gate -> leaving\n"
        "Lock(x, y): idle, ?gate, !held(x, y) -> asked(x, y)\nGranted: asked(x, y) -> idle, "
        "held(x, y)\n"
        "Unlock(x, y): idle, held(x, y) -> leaving\n";
    g_autoptr(Fixture) fixture = connect_two(gated, gated);

    exchange(fixture, 0, "Enter", "Ok");
    exchange(fixture, 0, "Lock(0, 0)", "Granted");
    exchange(fixture, 0, "Leave", "Ok");
    exchange(fixture, 1, "Enter", "Ok");
    client_says(1, "Lock(0, 0)");
    client_says(0, "Enter");
    fixture_pass_time(fixture, G_USEC_PER_SEC);
    assert_int_equal(fixture->n_faults, 0);
    fixture_pass_time(fixture, 5 * G_USEC_PER_SEC);
    assert_int_equal(fixture->reports[REPORT_DEADLOCK], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_it_passes_messages_and_counts_refusals),
        cmocka_unit_test(test_what_the_other_net_forbids_is_not_passed_on),
        cmocka_unit_test(test_an_unknown_message_or_leaving_in_mid_section_is_fatal),
        cmocka_unit_test(test_a_cycle_is_a_deadlock_and_a_long_wait_is_not),
        cmocka_unit_test(test_a_cycle_through_a_gate_is_a_deadlock_after_a_long_silence),
    };

    return cmocka_run_group_tests_name("monitor", tests, NULL, NULL);
}
