/* The plays of test_promises.c prove something only if they can fail. Here the linker puts a guard
 * that never sees an obstacle in place of the real one, and the oracle must object. */
#include "adaptors/guard/guard.h"
#include "tests/components/play.h"
#include "tests/test.h"

bool __wrap_guard_obstacle(Guard *guard, int link, const Claim *claim, Hindrance *hindrance);

bool __wrap_guard_obstacle(Guard *guard G_GNUC_UNUSED, int link G_GNUC_UNUSED,
                           const Claim *claim G_GNUC_UNUSED, Hindrance *hindrance G_GNUC_UNUSED)
{
    return false;
}

static void assert_breaks(void **state, unsigned habit, unsigned board, Promise promise)
{
    for (uint32_t seed = 0; seed < 10; seed++) {
        Play play = play_of(habit, board, JOINED_BY_ADAPTOR, seed);
        Finding finding = play_run(*state, &play);

        g_free(finding.account);
        if (finding.broken == promise)
            return;
    }
    fail_msg("%s actors on a %s whiteboard keep promise %d with no guard", locking_names[habit],
             locking_names[board], promise);
}

static void every_habit_races_on_a_whiteboard_with_no_locks(void **state)
{
    for (unsigned habit = 0; habit < N_LOCKINGS; habit++)
        if (lockings[habit].span != SPAN_NOTHING)
            assert_breaks(state, habit, locking_named("none"), PROMISE_NO_RACE);
}

static void wide_holds_race_on_narrow_locks(void **state)
{
    assert_breaks(state, locking_named("polling-flat-row"), locking_named("polling-flat-square"),
                  PROMISE_NO_RACE);
}

static void waiting_actors_deadlock(void **state)
{
    for (unsigned locking = 0; locking < N_LOCKINGS; locking++)
        if (locking_can_deadlock(locking))
            assert_breaks(state, locking, locking, PROMISE_PROGRESS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_habit_races_on_a_whiteboard_with_no_locks),
        cmocka_unit_test(wide_holds_race_on_narrow_locks),
        cmocka_unit_test(waiting_actors_deadlock),
    };

    return cmocka_run_group_tests(tests, repertoire_load, repertoire_free);
}
