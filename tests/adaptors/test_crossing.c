/* Actions and results between vocabularies, and the pairs that no adaptor can join. */
#include "tests/adaptors/script.h"

static const char store[] =
    "net store\n"
    "action Get(key: string) reads (key)\n"
    "action Set(key: string, value: string) writes (key) saved by Get\n"
    "result Value(value: string)\nresult Done\n"
    "request Lock(key: string)\nrequest Unlock(key: string)\nreply Granted\n"
    "place idle = 1\nplace asked(key: string)\nplace held(key: string) holds (key)\n"
    "place reading\nplace writing\n"
    "Lock(k): idle, !held(k) -> asked(k)\nGranted: asked(k) -> idle, held(k)\n"
    "Unlock(k): ?idle, held(k) ->\n"
    "Get(k): idle, ?held(k) -> reading\nValue(_): reading -> idle\n"
    "Set(k, _): idle, ?held(k) -> writing\nDone: writing -> idle\n";

static Fixture *squares_on_store(const char *client, const char *set_prefix)
{
    Fixture *fixture = fixture_new(1, store, NETS(client));
    g_autofree char *set = g_strdup_printf(
        "Set = Set(key = \"%s\" ++ x ++ \":\" ++ y, value = \"\" ++ value)", set_prefix);

    fixture_map(fixture, "Get = Get(key = \"a\" ++ x ++ \":\" ++ y)");
    fixture_map(fixture, set);
    fixture_map(fixture, "Value = Value(value = int(value))");
    return script_start(fixture, 2);
}

static void test_locks_follow_the_map_of_the_actions(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = squares_on_store("try_flat", "a");

    client_says(0, "Lock(1, 2)");
    server_answers(0, "Lock(\"a1:2\")", "Granted");
    client_says(0, "Get(1, 2)");
    server_answers(0, "Get(\"a1:2\")", "Value(\"42\")");
    client_hears(0, "Granted Value(42)");
    client_gets(0, "Unlock(1, 2)", "Released");
    server_hears(0, "Unlock(\"a1:2\")");
}

static void test_a_hold_covers_wherever_its_actions_may_go(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = squares_on_store("try_flat", "b");

    client_says(0, "Lock(1, 2)");
    server_answers(0, "Lock(\"a1:2\")", "Granted");
    server_answers(0, "Lock(\"b1:2\")", "Granted");
    client_hears(0, "Granted");
}

static void test_a_field_that_depends_on_every_is_every(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = squares_on_store("rows", "a");

    client_gets(0, "LockRow(0)", "Answer(true)");
    client_says(1, "LockRow(1)");
    fixture_pass_time(fixture, A_WHILE);
    client_hears(1, "Answer(false)");
}

static void test_an_expression_that_fails_closes_that_link(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = squares_on_store("none", "a");

    client_says(0, "Get(1, 2)");
    server_answers(0, "Lock(\"a1:2\")", "Granted");
    server_answers(0, "Get(\"a1:2\")", "Value(\"many\")");
    assert_int_equal(fixture->reports[REPORT_UNMAPPABLE], 1);
    server_hears(0, "Unlock(\"a1:2\")");
    assert_true(fixture->links[0].closed[SIDE_SERVER]);
    assert_false(fixture->links[1].closed[SIDE_CLIENT]);
}

static void test_a_lock_outside_the_servers_range_closes_that_link(void **state G_GNUC_UNUSED)
{
    g_autoptr(Fixture) fixture = fixture_new(1, "cells", NETS("wait_flat"));

    fixture_map(fixture, "Get = Peek(cell = y * 4 + x)");
    fixture_map(fixture, "Set = Poke(cell = y * 4 + x, amount = value)");
    fixture_map(fixture, "Seen = Value(value = amount)");
    fixture_map(fixture, "Poked = Done");
    script_start(fixture, 2);
    client_says(0, "Lock(2, 2)");
    assert_int_equal(fixture->reports[REPORT_UNMAPPABLE], 1);
    assert_true(fixture->links[0].closed[SIDE_SERVER]);
    client_says(1, "Lock(1, 1)");
    server_hears(1, "Take(5)");
}

static void test_a_table_of_allowed_values_does_not_replace_the_clients(void **state G_GNUC_UNUSED)
{
    static const char server[] =
        "use \"bank.l2net\"\nplace idle = 1\nplace legal(v: int) = (1), (2)\n"
        "place reading\nplace writing\n"
        "Get(_, _): idle -> reading\nValue(_): reading -> idle\n"
        "Set(_, _, v): idle, ?legal(v) -> writing\nDone: writing -> idle\n";
    g_autoptr(Fixture) fixture = script_new(server, NETS("none"), 1);

    client_says(0, "Set(0, 0, 2)");
    server_hears(0, "Set(0, 0, 2)");
}

static void assert_impossible(const char *client, const char *server, const char *map,
                              const char *reason)
{
    g_autoptr(Fixture) fixture = fixture_new(1, server, NETS(client));
    g_autoptr(GError) error = NULL;

    if (map)
        fixture_map(fixture, map);
    assert_null(adaptor_new(&fixture->spec, &error));
    assert_contains(error->message, reason);
    if (!map) {
        assert_contains(error->message, fixture->spec.server->protocol.name);
        assert_contains(error->message, fixture->spec.clients[0]->protocol.name);
    }
}

#define PLAIN_SERVER(set, results)                                                                 \
    "net plain\ntype Coord = 0..2\naction Get(x: Coord, y: Coord) reads (x, y)\n"                  \
    "action Set(x: Coord, y: Coord, " set "\nresult Value(value: int)\nresult Done\n"              \
    "place idle = 1\nplace reading\nplace writing\nGet(_, _): idle -> reading\n"                   \
    "Value(_): reading -> idle\nSet(_, _, _): idle -> writing\nDone: writing -> idle\n" results

static void test_impossible_pairs_are_refused_with_the_reason(void **state G_GNUC_UNUSED)
{
    assert_impossible("wait_flat", "single", NULL, "at once");
    assert_impossible("rows", "single", NULL, "at once");
    assert_impossible("implicit", "single", NULL, "at once");
    assert_impossible("try_flat", "one_shot", NULL, "no exclusive lock");
    assert_impossible("cells", "try_flat", NULL, "'Peek' has no counterpart");
    assert_impossible("transaction", PLAIN_SERVER("value: int) writes (x, y)", ""), NULL,
                      "no way back");
    assert_impossible("none", PLAIN_SERVER("amount: int) writes (x, y)", ""), NULL,
                      "the field 'amount: int'");
    assert_impossible("none", PLAIN_SERVER("value: string) writes (x, y)", ""), NULL,
                      "the field 'value: string'");
    assert_impossible("none", PLAIN_SERVER("value: int)", ""), NULL, "does not say which");
    assert_impossible(
        "none", PLAIN_SERVER("value: int) writes (x, y)", "result Full\nFull: writing -> idle\n"),
        NULL, "'Full' has no counterpart");
    assert_impossible("none", PLAIN_SERVER("value: int) writes (x, y)", "Done: reading -> idle\n"),
                      NULL, "does not take 'Done' as an answer to 'Get'");
}

static void test_wrong_map_lines_are_refused(void **state G_GNUC_UNUSED)
{
    assert_impossible("try_flat", "try_flat", "Gat = Get", "did you mean 'Get'");
    assert_impossible("try_flat", "try_flat", "Get = Sett", "did you mean 'Set'");
    assert_impossible("try_flat", "try_flat", "Lock = Unlock", "stops at the adaptor");
    assert_impossible("try_flat", "try_flat", "Get = Lock", "not the same kind");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_locks_follow_the_map_of_the_actions),
        cmocka_unit_test(test_a_hold_covers_wherever_its_actions_may_go),
        cmocka_unit_test(test_a_field_that_depends_on_every_is_every),
        cmocka_unit_test(test_an_expression_that_fails_closes_that_link),
        cmocka_unit_test(test_a_lock_outside_the_servers_range_closes_that_link),
        cmocka_unit_test(test_a_table_of_allowed_values_does_not_replace_the_clients),
        cmocka_unit_test(test_impossible_pairs_are_refused_with_the_reason),
        cmocka_unit_test(test_wrong_map_lines_are_refused),
    };

    return cmocka_run_group_tests_name("crossing", tests, NULL, NULL);
}
