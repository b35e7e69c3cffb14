/* Actors and whiteboards on a direct connection, with the monitor between them. */
#include "tests/components/play.h"
#include "tests/test.h"

enum { SEEDS = 10 };

static void every_locking_works_with_its_own_habit(void **state)
{
    for (unsigned locking = 0; locking < N_LOCKINGS; locking++) {
        if (locking_can_deadlock(locking))
            continue;
        for (unsigned seed = 0; seed < SEEDS * play_rounds(); seed++) {
            Play play = play_of(locking, locking, JOINED_DIRECTLY, seed);

            play_run_well(*state, &play);
        }
    }
}

static void actors_that_wait_while_they_hold_may_deadlock(void **state)
{
    for (unsigned locking = 0; locking < N_LOCKINGS; locking++) {
        unsigned n_deadlocks = 0;

        if (!locking_can_deadlock(locking))
            continue;
        for (unsigned seed = 0; seed < SEEDS * play_rounds(); seed++) {
            Play play = play_of(locking, locking, JOINED_DIRECTLY, seed);
            Finding finding = play_run(*state, &play);
            g_autofree char *account = finding.account;

            if (finding.broken)
                assert_contains(account, "the joint reports a deadlock");
            assert_int_equal(finding.n_tramples, 0);
            n_deadlocks += finding.broken == PROMISE_PROGRESS;
        }
        assert_true(n_deadlocks > 0);
    }
}

static void actors_with_no_locks_trample(void **state)
{
    unsigned none = locking_named("none");
    int64_t n_tramples = 0;

    for (unsigned seed = 0; seed < SEEDS; seed++) {
        Play play = play_of(none, none, JOINED_DIRECTLY, seed);

        n_tramples += play_run_well(*state, &play).n_tramples;
    }
    assert_true(n_tramples > 0);
}

static void nested_actors_break_a_flat_protocol(void **state)
{
    Play play = play_of(locking_named("polling-nested-square"),
                        locking_named("polling-flat-square"), JOINED_DIRECTLY, 1);
    Finding finding = play_run(*state, &play);

    g_free(finding.account);
    assert_int_equal(finding.broken, PROMISE_PROTOCOL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_locking_works_with_its_own_habit),
        cmocka_unit_test(actors_that_wait_while_they_hold_may_deadlock),
        cmocka_unit_test(actors_with_no_locks_trample),
        cmocka_unit_test(nested_actors_break_a_flat_protocol),
    };

    return cmocka_run_group_tests(tests, repertoire_load, repertoire_free);
}
