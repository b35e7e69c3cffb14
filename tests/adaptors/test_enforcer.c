/* What the server is asked, and when the client is told. */
#include "tests/adaptors/script.h"

static void lock(Fixture *fixture, int link, const char *request)
{
    client_gets(link, request, "");
    server_answers(link, request, "Granted");
    client_hears(link, "Granted");
}

/* The old value is saved first. */
static void overwrite(Fixture *fixture, const char *get, const char *old, const char *set)
{
    client_says(0, set);
    server_answers(0, get, old);
    server_answers(0, set, "Done");
    client_hears(0, "Done");
}

static void test_nesting_stops_at_the_adaptor(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("wait_flat", NETS("try_nested"), 1);

    lock(fixture, 0, "Lock(1, 2)");
    client_gets(0, "Lock(1, 2)", "Granted");
    client_gets(0, "Unlock(1, 2)", "Released");
    server_hears(0, "");
    assert_int_equal(fixture->reports[REPORT_GRANTED_AGAIN], 1);
    client_gets(0, "Unlock(1, 2)", "");
    server_answers(0, "Unlock(1, 2)", "Released");
    client_hears(0, "Released");
}

static void test_a_refusal_is_passed_on_to_one_who_can_take_it(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("rows", NETS("try_flat"), 1);

    client_says(0, "Lock(1, 2)");
    server_answers(0, "LockRow(2)", "Answer(false)");
    client_hears(0, "Denied");
    fixture_pass_time(fixture, G_USEC_PER_SEC);
    server_hears(0, "");
}

static void test_for_others_it_backs_off_outside_the_gate(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("layered", NETS("wait_flat"), 1);

    client_says(0, "Lock(1, 2)");
    for (int round = 0; round < 3; round++) {
        server_answers(0, "Enter", "Ok");
        server_answers(0, "Lock(1, 2)", "Denied");
        server_answers(0, "Leave", "Ok");
        server_hears(0, "");
        fixture_pass_time(fixture, A_WHILE);
    }
    server_answers(0, "Enter", "Ok");
    server_answers(0, "Lock(1, 2)", "Ok");
    server_answers(0, "Leave", "Ok");
    client_hears(0, "Granted");
}

static void test_a_wide_claim_is_locked_piece_by_piece(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("read_write", NETS("rows"), 1);

    client_gets(0, "LockRow(1)", "Answer(true)");
    client_says(0, "Get(2, 1)");
    server_answers(0, "Lock(2, 1, exclusive)", "Granted");
    server_answers(0, "Get(2, 1)", "Value(5)");
    client_hears(0, "Value(5)");
    server_hears(0, "");
    client_says(0, "UnlockRow(1)");
    server_hears(0, "Unlock(2, 1)");
}

static void test_a_widened_claim_lasts_until_its_last_square_goes(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("rows", NETS("try_flat"), 2);

    client_says(0, "Lock(0, 1)");
    server_answers(0, "LockRow(1)", "Answer(true)");
    client_says(0, "Lock(2, 1)");
    client_hears(0, "Granted Granted");
    client_gets(0, "Unlock(0, 1)", "Released");
    client_says(0, "Unlock(2, 1)");
    client_says(1, "Lock(1, 1)");
    server_hears(1, "");
    server_answers(0, "UnlockRow(1)", "Released");
    server_hears(1, "LockRow(1)");
}

static void test_what_the_server_cannot_release_stays_claimed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("release_all", NETS("wait_flat", "none"), 2);

    lock(fixture, 0, "Lock(0, 0)");
    lock(fixture, 0, "Lock(1, 1)");
    client_gets(0, "Unlock(0, 0)", "Released");
    assert_int_equal(fixture->reports[REPORT_RETAINED], 1);
    client_says(1, "Get(0, 0)");
    server_hears(1, "");
    client_says(0, "Unlock(1, 1)");
    server_answers(0, "UnlockAll", "Ok");
    server_hears(1, "Lock(0, 0)");
}

static void test_a_lone_write_is_committed_before_it_is_confirmed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("transaction", NETS("none"), 1);

    client_says(0, "Set(1, 1, 9)");
    server_answers(0, "Begin", "Begun");
    server_answers(0, "Lock(1, 1)", "Granted");
    server_answers(0, "Set(1, 1, 9)", "Done");
    client_hears(0, "");
    server_answers(0, "Commit", "Closed");
    client_hears(0, "Done");
}

static void test_the_shortest_way_is_not_taken_into_a_trap(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("trap", NETS("wait_flat"), 1);

    client_says(0, "Lock(0, 0)");
    server_hears(0, "Begin Lock(0, 0)");
}

static void test_an_abort_writes_the_first_old_values_back(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("wait_flat", NETS("transaction"), 1);

    client_gets(0, "Begin", "Begun");
    lock(fixture, 0, "Lock(0, 0)");
    overwrite(fixture, "Get(0, 0)", "Value(5)", "Set(0, 0, 6)");
    client_says(0, "Set(0, 0, 7)");
    server_answers(0, "Set(0, 0, 7)", "Done");
    client_hears(0, "Done");
    client_says(0, "Abort");
    server_answers(0, "Set(0, 0, 5)", "Done");
    client_hears(0, "");
    server_answers(0, "Unlock(0, 0)", "Released");
    client_hears(0, "Closed");
}

static void test_an_increment_is_undone_by_a_plain_write(void **state G_GNUC_UNUSED)
{
#define INCREMENT "action Bump(x: Coord, y: Coord) writes (x, y) saved by Get\n"
    g_autoptr(Fixture) fixture =
        script_new("use \"none.l2net\"\n" INCREMENT "Bump(_, _): idle -> writing\n",
                   NETS("use \"implicit.l2net\"\n" INCREMENT "Bump(_, _): inside -> writing\n"), 1);

    client_gets(0, "Begin", "Ok");
    overwrite(fixture, "Get(0, 0)", "Value(100)", "Bump(0, 0)");
    client_says(0, "Abort");
    server_hears(0, "Set(0, 0, 100)");
}

static void test_a_dead_client_is_undone_unless_it_committed(void **state G_GNUC_UNUSED)
{
    for (int committed = 0; committed <= 1; committed++) {
        g_autoptr(Fixture) fixture = script_new("wait_flat", NETS("late_release"), 1);

        client_gets(0, "Begin", "Ok");
        client_says(0, "Lock(0, 0)");
        server_answers(0, "Lock(0, 0)", "Granted");
        client_hears(0, "Ok");
        overwrite(fixture, "Get(0, 0)", "Value(5)", "Set(0, 0, 6)");
        if (committed)
            client_says(0, "Commit");
        fixture_hang_up(fixture, 0, SIDE_CLIENT);
        if (!committed)
            server_answers(0, "Set(0, 0, 5)", "Done");
        server_answers(0, "Unlock(0, 0)", "Released");
        assert_true(fixture->links[0].closed[SIDE_SERVER]);
    }
}

static void test_a_write_back_that_does_not_take_is_fatal(void **state G_GNUC_UNUSED)
{
    static const char server[] = "use \"none.l2net\"\nresult Failed\nFailed: writing -> idle\n";
    static const char client[] =
        "use \"implicit.l2net\"\nresult Failed\nFailed: writing -> inside\n";
    g_autoptr(Fixture) fixture = script_new(server, NETS(client), 2);

    client_gets(0, "Begin", "Ok");
    overwrite(fixture, "Get(0, 0)", "Value(5)", "Set(0, 0, 6)");
    client_says(0, "Abort");
    server_answers(0, "Set(0, 0, 5)", "Failed");
    server_answers(0, "Get(0, 0)", "Value(6)");
    assert_int_equal(fixture->reports[REPORT_UNDO_FAILED], 1);
    assert_int_equal(fixture->n_fatal, 1);
    client_hears(0, "");
    assert_true(fixture->links[1].closed[SIDE_CLIENT]);
}

static void test_a_touched_square_stays_locked_under_a_wider_hold(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("upgrade", NETS("table"), 1);

    client_gets(0, "Share", "Granted");
    client_says(0, "Lock(1, 1)");
    server_answers(0, "Lock(1, 1)", "Granted");
    server_answers(0, "Upgrade(1, 1)", "Granted");
    client_says(0, "Get(1, 1)");
    server_answers(0, "Get(1, 1)", "Value(3)");
    client_hears(0, "Granted Value(3)");
    client_gets(0, "Unlock(1, 1)", "Ok");
    server_hears(0, "");
    client_says(0, "Unshare");
    server_hears(0, "Unlock(1, 1)");
}

static void test_each_side_has_its_own_tickets(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("ticket", NETS("ticket"), 1);

    client_says(0, "Acquire(0, 0)");
    server_answers(0, "Acquire(0, 0)", "Ticket(777)");
    client_hears(0, "Ticket(1)");
    client_says(0, "Set(0, 0, 5, 1)");
    server_answers(0, "Set(0, 0, 5, 777)", "Done");
    client_says(0, "Release(1)");
    server_hears(0, "Release(777)");
}

static void
test_sharing_is_given_up_only_where_an_upgrade_would_be_stuck(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *client, *server;
        bool never_shares;
    } cases[] = {
        {"read_write", "read_write", false}, {"upgrade", "upgrade", false},
        {"implicit", "upgrade", false},      {"upgrade", "read_write", true},
        {"implicit", "read_write", true},    {"read_write", "columns", true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Fixture) fixture = script_new(cases[i].server, NETS(cases[i].client), 0);
        assert_int_equal(adaptor_terms(fixture->joint, 0).never_shares, cases[i].never_shares);
    }
}

static void test_the_finest_lock_that_will_do_is_used(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("one_or_all", NETS("single", "try_flat"), 2);

    lock(fixture, 0, "Lock(1, 1)");
    client_says(0, "Unlock(1, 1)");
    server_answers(0, "Unlock(1, 1)", "Ok");
    client_says(1, "Lock(1, 1)");
    server_hears(1, "LockAll");
}

static void test_a_client_does_not_go_on_when_its_hold_is_taken_away(void **state G_GNUC_UNUSED)
{
    static const char server[] = "use \"wait_flat.l2net\"\nreply Victim\n"
                                 "Victim: asked(_, _), all held(_, _) -> idle\n";
    g_autoptr(Fixture) fixture = script_new(server, NETS("wait_flat"), 2);

    lock(fixture, 0, "Lock(0, 0)");
    client_says(0, "Lock(1, 1)");
    server_answers(0, "Lock(1, 1)", "Victim");
    assert_int_equal(fixture->reports[REPORT_HOLD_LOST], 1);
    assert_true(fixture->links[0].closed[SIDE_SERVER]);
    lock(fixture, 1, "Lock(0, 0)");
}

static void test_a_client_that_can_be_told_so_goes_on(void **state G_GNUC_UNUSED)
{
    static const char net[] =
        "use \"wait_flat.l2net\"\nreply Victim\nVictim: asked(_, _), all held(_, _) -> idle\n";
    g_autoptr(Fixture) fixture = script_new(net, NETS(net), 1);

    lock(fixture, 0, "Lock(0, 0)");
    client_says(0, "Lock(1, 1)");
    server_answers(0, "Lock(1, 1)", "Victim");
    client_hears(0, "Victim");
    lock(fixture, 0, "Lock(0, 0)");
    assert_int_equal(fixture->n_faults, 0);
}

static void
test_a_server_that_only_lets_one_abort_is_aborted_if_nothing_is_lost(void **state G_GNUC_UNUSED)
{
    static const char server[] =
        "use \"transaction.l2net\"\nreply Error\nplace failed\n"
        "Error: asked(_, _), open -> idle, failed\nAbort: idle, failed, !open -> closing\n";
    g_autoptr(Fixture) fixture = script_new(server, NETS("try_flat"), 1);

    client_says(0, "Lock(0, 0)");
    server_answers(0, "Begin", "Begun");
    server_answers(0, "Lock(0, 0)", "Error");
    server_answers(0, "Abort", "Closed");
    client_hears(0, "Denied");
    assert_int_equal(fixture->n_faults, 0);
}

static void
test_a_link_at_a_kept_gate_gives_up_a_claim_that_the_keeper_needs(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("transaction", NETS("wait_flat", "try_flat"), 2);

    client_says(0, "Lock(0, 0)");
    server_answers(0, "Begin", "Begun");
    server_answers(0, "Lock(0, 0)", "Granted");
    client_says(1, "Lock(1, 1)");
    server_hears(1, "Begin");
    client_says(0, "Lock(1, 1)");
    server_answers(0, "Lock(1, 1)", "Granted");
    client_hears(0, "Granted Granted");
}

static void test_running_out_of_locks_is_a_fault_of_that_client_only(void **state G_GNUC_UNUSED)
{
    static const char server[] = "use \"locks.l2net\"\nplace slots = 4\n"
                                 "Lock(x, y): idle, slots, !held(x, y) -> asked(x, y)\n"
                                 "Granted: asked(x, y) -> idle, held(x, y)\n"
                                 "Unlock(x, y): idle, held(x, y) -> leaving, slots\n";
    g_autoptr(Fixture) fixture = script_new(server, NETS("wait_flat"), 1);

    lock(fixture, 0, "Lock(0, 0)");
    lock(fixture, 0, "Lock(0, 1)");
    lock(fixture, 0, "Lock(0, 2)");
    lock(fixture, 0, "Lock(1, 0)");
    client_says(0, "Lock(1, 1)");
    assert_int_equal(fixture->reports[REPORT_NO_WAY], 1);
    assert_int_equal(fixture->n_fatal, 0);
    for (int i = 0; i < 4; i++)
        server_says(0, "Ok");
    assert_true(fixture->links[0].closed[SIDE_SERVER]);
}

static void test_a_lawless_client_is_cleaned_up_after(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("wait_flat", NETS("try_flat"), 2);

    lock(fixture, 0, "Lock(0, 0)");
    client_says(0, "Set(1, 1, 3)");
    assert_int_equal(fixture->reports[REPORT_FORBIDDEN], 1);
    assert_true(fixture->links[0].closed[SIDE_CLIENT]);
    server_answers(0, "Unlock(0, 0)", "Released");
    lock(fixture, 1, "Lock(0, 0)");
    assert_int_equal(fixture->n_fatal, 0);
}

static void test_a_lawless_server_ends_every_link(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("wait_flat", NETS("try_flat"), 2);

    server_says(0, "Granted");
    assert_int_equal(fixture->n_fatal, 1);
    assert_true(fixture->links[0].closed[SIDE_SERVER] && fixture->links[1].closed[SIDE_SERVER]);
}

static void test_winding_down_lets_a_section_finish(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = script_new("none", NETS("try_flat"), 2);

    client_gets(0, "Lock(0, 0)", "Granted");
    fixture->joint->ops->wind_down(fixture->joint);
    assert_true(fixture->links[1].closed[SIDE_SERVER]);
    assert_false(fixture->links[0].closed[SIDE_CLIENT]);
    client_gets(0, "Unlock(0, 0)", "Released");
    assert_true(fixture->links[0].closed[SIDE_SERVER]);
    assert_int_equal(fixture->n_faults, 0);
}

static void test_a_client_that_runs_far_ahead_is_paused(void **state G_GNUC_UNUSED)
{
    static const char client[] =
        "use \"bank.l2net\"\nplace open\nGet(_, _): -> open\nValue(_): open ->\n";
    g_autoptr(Fixture) fixture = script_new("none", NETS(client), 1);

    for (int i = 0; i < 100; i++)
        client_says(0, "Get(0, 0)");
    assert_true(fixture->links[0].throttled);
    for (int i = 0; i < 100; i++) {
        server_answers(0, "Get(0, 0)", "Value(1)");
        client_hears(0, "Value(1)");
    }
    assert_false(fixture->links[0].throttled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_nesting_stops_at_the_adaptor),
        cmocka_unit_test(test_a_refusal_is_passed_on_to_one_who_can_take_it),
        cmocka_unit_test(test_for_others_it_backs_off_outside_the_gate),
        cmocka_unit_test(test_a_wide_claim_is_locked_piece_by_piece),
        cmocka_unit_test(test_a_widened_claim_lasts_until_its_last_square_goes),
        cmocka_unit_test(test_what_the_server_cannot_release_stays_claimed),
        cmocka_unit_test(test_a_lone_write_is_committed_before_it_is_confirmed),
        cmocka_unit_test(test_the_shortest_way_is_not_taken_into_a_trap),
        cmocka_unit_test(test_an_abort_writes_the_first_old_values_back),
        cmocka_unit_test(test_an_increment_is_undone_by_a_plain_write),
        cmocka_unit_test(test_a_dead_client_is_undone_unless_it_committed),
        cmocka_unit_test(test_a_write_back_that_does_not_take_is_fatal),
        cmocka_unit_test(test_a_touched_square_stays_locked_under_a_wider_hold),
        cmocka_unit_test(test_each_side_has_its_own_tickets),
        cmocka_unit_test(test_sharing_is_given_up_only_where_an_upgrade_would_be_stuck),
        cmocka_unit_test(test_the_finest_lock_that_will_do_is_used),
        cmocka_unit_test(test_a_client_does_not_go_on_when_its_hold_is_taken_away),
        cmocka_unit_test(test_a_client_that_can_be_told_so_goes_on),
        cmocka_unit_test(test_a_server_that_only_lets_one_abort_is_aborted_if_nothing_is_lost),
        cmocka_unit_test(test_a_link_at_a_kept_gate_gives_up_a_claim_that_the_keeper_needs),
        cmocka_unit_test(test_running_out_of_locks_is_a_fault_of_that_client_only),
        cmocka_unit_test(test_a_lawless_client_is_cleaned_up_after),
        cmocka_unit_test(test_a_lawless_server_ends_every_link),
        cmocka_unit_test(test_winding_down_lets_a_section_finish),
        cmocka_unit_test(test_a_client_that_runs_far_ahead_is_paused),
    };

    return cmocka_run_group_tests_name("enforcer", tests, NULL, NULL);
}
