/* Every protocol in protocols/ against every other, with parties that act at random.
 * TRUCE_SEEDS says how many runs each pair gets. */
#include "tests/test.h"

#include "adaptors/adaptor.h"
#include "tests/adaptors/world.h"

static const char *const protocols[] = {
    "autocommit", "columns",     "counted",      "field",       "flush",     "grumpy",
    "implicit",   "intent",      "late_release", "layered",     "lease",     "none",
    "notice",     "numbered",    "one_or_all",   "one_shot",    "pairs",     "peeking",
    "pipelined",  "queue",       "read_write",   "release_all", "rollback",  "rows",
    "single",     "stack",       "stock",        "table",       "ticket",    "transaction",
    "trap",       "try_flat",    "try_nested",   "two_phase",   "uncounted", "upgrade",
    "wait_flat",  "wait_nested", NULL,
};

/* The servers that cannot serve everybody, and whom they can. */
static bool is_possible(const char *client, const char *server)
{
    if (g_str_equal(server, "single"))
        return g_strv_contains((const char *[]){"none", "one_shot", "single", NULL}, client);
    if (g_str_equal(server, "one_shot"))
        return g_str_equal(client, "none");
    return !g_str_equal(server, "pairs");
}

static unsigned count_seeds(void)
{
    const char *seeds = g_getenv("TRUCE_SEEDS");

    return seeds ? (unsigned)g_ascii_strtoull(seeds, NULL, 10) : 1;
}

static bool run(guint32 seed, const char *server, const char *const *clients, const unsigned *kinds,
                int n_clients)
{
    g_autoptr(Fixture) fixture = fixture_new(seed, server, clients);
    g_autoptr(GError) error = NULL;
    g_autofree char *names = g_strjoinv(" ", (char **)clients);
    g_autofree char *fault = NULL;

    fixture->whimsical = seed % 2;
    fixture->spec.serial = seed % 7 == 0;

    Joint *adaptor = adaptor_new(&fixture->spec, &error);
    if (adaptor) {
        fixture_start(fixture, adaptor);
        fault = world_run(fixture, kinds, n_clients, seed % 3 == 0);
    }
    if (!adaptor == is_possible(clients[0], server) && !fault)
        fault = g_strdup(adaptor ? "an impossible pair was started" : error->message);
    if (fault)
        g_printerr("FAULT %s on %s, seed %u: %s\n", names, server, seed, fault);
    return !fault;
}

static void test_every_protocol_passes_the_checks(void **state G_GNUC_UNUSED)
{
    for (const char *const *name = protocols; *name; name++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Net) net = fixture_load(*name, &error);
        if (!net)
            fail_msg("%s", error->message);
    }
}

static void test_every_pair_keeps_the_promises(void **state G_GNUC_UNUSED)
{
    unsigned failures = 0;
    guint32 seed = 0;

    for (unsigned round = 0; round < count_seeds(); round++)
        for (const char *const *server = protocols; *server; server++)
            for (const char *const *client = protocols; *client; client++)
                failures +=
                    !run(++seed, *server, (const char *[]){*client, NULL}, (unsigned[3]){0}, 3);
    assert_int_equal(failures, 0);
}

static void test_mixed_company_keeps_the_promises(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned failures = 0;
    guint32 seed = 0;

    for (unsigned round = 0; round < 3 * count_seeds(); round++) {
        for (const char *const *server = protocols; *server; server++) {
            const char *clients[5] = {0};
            for (int i = 0; i < 4; i++)
                clients[i] = protocols[g_rand_int_range(random, 0, G_N_ELEMENTS(protocols) - 1)];
            if (is_possible("field", *server))
                failures += !run(++seed, *server, clients, (unsigned[]){0, 1, 2, 3, 0}, 5);
        }
    }
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_protocol_passes_the_checks),
        cmocka_unit_test(test_every_pair_keeps_the_promises),
        cmocka_unit_test(test_mixed_company_keeps_the_promises),
    };

    return cmocka_run_group_tests_name("pairs", tests, NULL, NULL);
}
